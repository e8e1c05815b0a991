"""The life of a worker's process, which `process.py` starts."""

import ctypes
import gc
import mmap
import pickle
import signal
import sys
import traceback
from multiprocessing import current_process
from pathlib import Path

from seqsim.engine.heartbeat import HEARTBEAT_FIELDS
from seqsim.workers import OBJECTS_BETWEEN_COLLECTIONS
from seqsim.workers.logs import LogChannel, log_from_worker

if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection as Connection
else:
    from multiprocessing.connection import Connection

HEARTBEAT_BYTES = 8 * HEARTBEAT_FIELDS
_SET_PARENT_DEATH_SIGNAL = 1


def open_heartbeat(path: Path) -> memoryview:
    """The numbers that a worker and its parent share."""
    if sys.platform == "win32":  # It cannot remove a mapped file, but shares memory by name.
        return memoryview(mmap.mmap(-1, HEARTBEAT_BYTES, tagname=path.parent.name)).cast("q")
    with path.open("r+b") as file:
        return memoryview(mmap.mmap(file.fileno(), 0)).cast("q")


def serve(name: str, heartbeat_file: str, requests_handle: str, log_handle: str) -> None:
    """Answers requests until it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    if sys.platform == "linux":  # Even if the group's guard is killed first.
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    current_process().name, pipe = name, Connection(int(requests_handle))
    log_from_worker(LogChannel(Connection(int(log_handle), readable=False)))
    heartbeat = open_heartbeat(Path(heartbeat_file))  # If the parent has died, this has gone too.
    from seqsim.workers import playing  # Only here, so that the parent needs no compiler.

    playing.start_up(heartbeat)
    while True:
        request, *arguments = pipe.recv()
        try:
            # The pipe's own protocol would copy each array twice more.
            pipe.send_bytes(pickle.dumps((getattr(playing, request)(*arguments), None), protocol=5))
        except BaseException as error:
            error.add_note(traceback.format_exc())
            pipe.send((None, error))
