"""Inside a Dask worker: hands each request to a supervised process, like those of a local run.

So a hang or a crash is caught and blamed in the same way, and costs Dask nothing.
"""

import json
import logging
import pickle
import threading
from collections import deque
from dataclasses import dataclass, field, replace
from typing import Literal

from seqsim.bots.entrants import installed
from seqsim.bots.processes.sandbox import sandbox_notice
from seqsim.bots.source import Source, plugin_folder, read_copy
from seqsim.errors import RunError
from seqsim.plans.plan import Entrant
from seqsim.plans.played import Fault, Played
from seqsim.workers.messages import Chunk, Job, WillNotPlayError, WorkerLostError
from seqsim.workers.supervisor import Worker

IDLE_SECONDS = 60.0  # After which a process ends: its command may have been killed.


@dataclass(frozen=True)
class Request:
    """What a slot asks for. Asking twice does no harm."""

    command: str
    slot: str
    action: Literal["prepare", "play"]
    job: Job
    chunk: Chunk
    sources: dict[str, Source] = field(default_factory=dict)


@dataclass(frozen=True)
class Reply:
    """What came of a request."""

    played: Played | None = None
    fault: Fault | None = None  # Of an entrant that will not load.
    loss: WorkerLostError | None = None
    lacks: frozenset[str] = frozenset()  # The hashes of plug-ins that must be sent first.
    trouble: str = ""  # What is wrong with this machine.
    records: list[logging.LogRecord] = field(default_factory=list)


class _SlotProcess(logging.Handler):
    """A slot's process, and the log records that have yet to go back."""

    def __init__(self) -> None:
        super().__init__()
        self.worker = Worker(self)
        self.idle_timer: threading.Timer | None = None
        self._records: deque[logging.LogRecord] = deque()
        self._present: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        self._records.append(record)

    def take_records(self) -> list[logging.LogRecord]:
        with _lock:
            return [self._records.popleft() for _ in range(len(self._records))]

    def answer(self, request: Request) -> Reply:
        try:
            self.worker.unpack(request.sources)
            self._present |= request.sources.keys()
            if lacks := {each.hash for each in request.job.members if not self._has(each)}:
                return Reply(lacks=frozenset(lacks))
            if request.action == "prepare":
                self._check_machine(request.job)
            return Reply(played=getattr(self.worker, request.action)(request.job, request.chunk))
        except WillNotPlayError as failure:
            return Reply(fault=failure.fault)
        except WorkerLostError as loss:
            return Reply(loss=loss)
        except (OSError, RunError) as error:
            return Reply(trouble=str(error))

    def _check_machine(self, job: Job) -> None:
        if job.outside and not job.limits.trust and (notice := sandbox_notice()):
            raise RunError(f"{notice} If the bots are your own, give --trust.")
        game = json.loads(job.rules)["game"]
        for member in job.members:
            own = installed(member.file, game)
            if member.hash not in job.outside and not (own and own.digest == member.hash):
                raise RunError(f"its {member.file} is not this machine's. Install the same there.")

    def _has(self, entrant: Entrant) -> bool:
        digest = entrant.hash
        if digest not in self._present and (
            source := read_copy(plugin_folder(digest), entrant.file, digest)
        ):
            self.worker.unpack({digest: source})
            self._present.add(digest)
        return digest in self._present


_processes: dict[tuple[str, str], _SlotProcess] = {}
_lock = threading.Lock()


def serve(pickled: bytes) -> bytes:
    """The Dask task. It takes and gives bytes, which the scheduler need not understand."""
    request: Request = pickle.loads(pickled)
    key = request.command, request.slot
    with _lock:
        process = _processes[key] = _processes.get(key) or _SlotProcess()
        if process.idle_timer:
            process.idle_timer.cancel()
    try:
        reply = process.answer(request)
    finally:
        process.idle_timer = threading.Timer(IDLE_SECONDS, _end_process, [key])
        process.idle_timer.daemon = True
        process.idle_timer.start()
    return pickle.dumps(replace(reply, records=process.take_records()))


def release(command: str) -> list[logging.LogRecord]:
    """Ends a command's processes, and gives their last log records."""
    return [record for key in list(_processes) if key[0] == command for record in _end_process(key)]


def _end_process(key: tuple[str, str]) -> list[logging.LogRecord]:
    with _lock:
        process = _processes.pop(key, None)
    if process is None:
        return []
    process.worker.close()
    return process.take_records()
