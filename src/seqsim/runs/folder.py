"""A run's folder: its plan, its copies of the entrants, and the lock on it."""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, Self, TypeVar

import filelock
from pydantic import BaseModel, ValidationError

from seqsim.bots.entrants import installed
from seqsim.bots.processes.sandbox import why_no_sandbox
from seqsim.bots.source import Source, is_litter, read_copy
from seqsim.errors import InputError, RunError
from seqsim.files import PathLike, clear_partials, write_whole
from seqsim.interrupts import interrupts_held
from seqsim.plans.plan import FORMAT, Plan, upgraded
from seqsim.plans.played import Clock
from seqsim.rules.toml_file import to_toml
from seqsim.runs.league_store import LeagueStore
from seqsim.runs.store import MOVES, ROWS, Store
from seqsim.wording import command

PLAN_FILE = "run.json"
RULES_FILE = "rules.toml"
LOG_FILE = "run.log"
LOGS = "logs"
_CLOCKS_FILE = "clocks.json"
_LOCK_FILE = ".lock"
_RUNS = Path("runs")
_INNERMOST_LIST = re.compile(r"\[\n[^\[\]{}]*?\n *\]")

Record = TypeVar("Record", bound=BaseModel)


class RunFolder:
    """A folder with a plan in it. `study` is the folder of the study that it is part of, if any."""

    def __init__(self, path: Path, plan: Plan, study: Path | None = None) -> None:
        self.path, self.plan, self.study = path, plan, study
        self.games = path / ROWS

    @classmethod
    def create(cls, path: Path, planned: Plan, fill: Callable[[Self], None] | None = None) -> Self:
        """Fills an empty folder. The plan goes in last, so a folder that has one is whole."""
        folder, plan = cls(path, planned), planned
        with interrupts_held():
            try:
                folder.games.mkdir(parents=True, exist_ok=True)
                folder.save_code(planned)
                write_whole(path / RULES_FILE, to_toml(plan.rules).encode())
                if fill:
                    fill(folder)
                folder.save(folder.plan)
            except InputError:
                folder._remove_contents()
                raise
            except OSError as error:
                folder._remove_contents()
                raise RunError(
                    f"{path} could not be written: {error.strerror}. No game was played. "
                    "Mend that, then give the same command again."
                ) from None
        return folder

    def save_code(self, planned: Plan) -> None:
        """Keeps a copy of each of its entrants."""
        for digest, source in planned.sources.items():
            source.write_to(self.path / "entrants" / digest)

    def _remove_contents(self) -> None:
        """Half a folder could be neither resumed nor given to --out again."""
        for part in ("entrants", ROWS, MOVES):
            shutil.rmtree(self.path / part, ignore_errors=True)
        for name in (RULES_FILE, _CLOCKS_FILE):
            with suppress(OSError):
                (self.path / name).unlink(missing_ok=True)

    @classmethod
    def open(cls, path: Path, study: Path | None = None) -> Self:
        """Reads a folder's plan. None of its code is run."""
        if not (path / PLAN_FILE).is_file():
            what = f"has no {PLAN_FILE}" if path.is_dir() else "is not a folder"
            raise InputError(f"{path} {what}, so it is not a run. Give the folder of a run.")
        check_contained(path)
        plan = read_record(path / PLAN_FILE, FORMAT, lambda it: Plan.model_validate(upgraded(it)))
        return cls(path, plan, study)

    def save(self, plan: Plan) -> None:
        """Replaces the plan."""
        write_record(self.path / PLAN_FILE, plan)
        self.plan = plan

    @property
    def store(self) -> Store:
        """Its games. Their files are checked once."""
        self._store.plan = self.plan
        return self._store

    @cached_property
    def _store(self) -> Store:
        return (LeagueStore if self.plan.league else Store)(self.path, self.plan)

    def clocks(self) -> dict[str, Clock]:
        """The time that each entrant with a process has taken."""
        with suppress(InputError):  # No result rests on them.
            return read_record(self.path / _CLOCKS_FILE, 1, _Clocks.model_validate).entrants
        return {}

    def save_clocks(self, clocks: dict[str, Clock]) -> None:
        """Replaces those."""
        if clocks or (self.path / _CLOCKS_FILE).exists():
            write_record(self.path / _CLOCKS_FILE, _Clocks(entrants=clocks))

    def resume_command(self, *options: str) -> str:
        """The command that goes on with this run, or with the whole of its study."""
        return command(
            "league" if self.plan.league else "resume", self.study or self.path, *options
        )

    def check_engine(self) -> None:
        """Refuses to play, or to look into, the games of another engine."""
        game = self.plan.game
        if self.plan.engine != game.engine:
            raise InputError(
                f"{self.path} was played by engine {self.plan.engine} of {game.title}, and this "
                f"is engine {game.engine}, which would play other games. Its rows and reports "
                f"still open; to replay or resume it, install seqsim {self.plan.version}."
            )

    def planned(self, trust: bool) -> Plan:
        """The plan with the folder's copies of the entrants, for playing its games."""
        self.check_engine()
        if self.plan.outside and not trust and (why := why_no_sandbox()):
            raise InputError(
                f"This would run the code in {self.path}, and there is no sandbox here, since "
                f"{why}. If you trust that code, give --trust."
            )
        return self.plan.with_code(self.sources)

    @cached_property
    def sources(self) -> dict[str, Source]:
        """Each member's code, by its hash."""
        sources = {}
        for entrant in self.plan.members:
            copy = self.path / "entrants" / entrant.hash
            source = installed(entrant.file, self.plan.rules.game)
            if entrant.hash in self.plan.outside:
                source = read_copy(copy, entrant.file, entrant.hash)
            if source is None:
                raise InputError(
                    f"The run's copy of {entrant.name} in {copy} is missing or has been changed. "
                    "Put the original files back there."
                )
            sources[entrant.hash] = source
        return sources


class _Clocks(BaseModel):
    format: int = 1
    entrants: dict[str, Clock]


def check_contained(folder: Path) -> None:
    """Refuses a folder through which something outside it could be read or written."""
    inside = folder.resolve()
    for root, folders, names in os.walk(folder):
        for path in (Path(root, name) for name in (*folders, *names)):
            is_astray = path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(
                inside
            )
            if is_astray or path.is_fifo():
                raise InputError(
                    f"{path} leads outside the run's folder, which nothing in a run may do. "
                    "Remove it, or put a copy in its place."
                )


def read_record(path: Path, newest_format: int, validate: Callable[[Any], Record]) -> Record:
    """A JSON file of ours, unless it is damaged or from a later release."""
    try:
        record = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise _damaged(path, str(error)) from None
    if not isinstance(record, dict) or not isinstance(record.get("format"), int):
        raise _damaged(path, "it has no format number")
    if record["format"] > newest_format:
        raise InputError(
            f"{path} has format {record['format']}, and this seqsim reads up to "
            f"{newest_format}. Upgrade seqsim to open it."
        )
    try:
        return validate(record)
    except ValidationError as error:
        first = error.errors()[0]
        problem = ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
        raise _damaged(path, problem.rstrip(".")) from None


def write_record(path: Path, record: BaseModel) -> None:
    """Writes a JSON file for people to read too, with a board's rows on one line each."""
    text = json.dumps(record.model_dump(mode="json"), indent=2)
    text = _INNERMOST_LIST.sub(lambda found: json.dumps(json.loads(found[0])), text)
    write_whole(path, f"{text}\n".encode())


def _damaged(path: Path, problem: str) -> InputError:
    advice = "Restore it from a copy, or play the games again."
    return InputError(f"{path} is damaged ({problem}). {advice}")


def check_unused(out: PathLike | None) -> None:
    """Refuses a folder that holds anything."""
    if out is None:
        return
    out = Path(out)
    try:
        if not out.exists():
            return
        if not out.is_dir():
            raise InputError(f"{out} is a file. Give --out a new or empty folder.")
        if any(path.name != _LOCK_FILE and not is_litter(path) for path in out.iterdir()):
            is_run = (out / PLAN_FILE).exists()
            resume = f", or go on with it: {command('resume', out)}" if is_run else "."
            raise InputError(
                f"{out} already holds {'a run' if is_run else 'something'}. "
                f"Give --out a new or empty folder{resume}"
            )
    except OSError as error:
        raise _unwritable(out, error) from None


@contextmanager
def new_folder(out: PathLike | None, kind: str = "") -> Iterator[Path]:
    """Makes and locks `out`, or a folder under `runs/` that is named for the time."""
    check_unused(out)
    try:
        path = _dated_folder(kind) if out is None else Path(out)
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(out or _RUNS, error) from None
    with locked(path):
        check_unused(path)  # Another process may have been quicker.
        yield path


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other processes from writing a folder. The system lifts the lock if this one dies."""
    try:
        lock = filelock.FileLock(path / _LOCK_FILE, blocking=False).acquire()
    except filelock.Timeout:
        raise InputError(
            f"Another seqsim is writing {path}. Wait for it to finish, or stop it."
        ) from None
    except OSError as error:
        raise _unwritable(path, error) from None
    with lock:
        for folder in (path, *filter(Path.is_dir, path.iterdir())):
            clear_partials(folder)
        yield


def _dated_folder(kind: str) -> Path:
    name = "-".join(filter(None, [datetime.now().strftime("%Y%m%d-%H%M%S"), kind]))
    _RUNS.mkdir(exist_ok=True)
    for attempt in count(1):
        path = _RUNS / (name if attempt == 1 else f"{name}-{attempt}")
        with suppress(FileExistsError):
            path.mkdir()
            break
    return path


def _unwritable(path: PathLike, error: OSError) -> InputError:
    return InputError(f"{path} cannot be written: {error.strerror}. Choose another folder.")
