"""Runs and times the commands of one installed seqsim."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.cases import FILES, WAITS, Case
from seqsim import open_run
from seqsim.bots.limits import TRUST_VARIABLE
from seqsim.kernels.cache import CACHE_VARIABLE
from seqsim.studies.strategies import starter

_CHECKOUT = Path(__file__).parents[2]
_ONE_CORE = ["taskset", "--cpu-list", "0"] if shutil.which("taskset") else []


class Cost(NamedTuple):
    """What a command took, in seconds."""

    cpu: float
    clock: float


class Round(NamedTuple):
    """One timed run of a case."""

    rate: float  # Games per CPU-second, less the cost of a two-game run.
    traces: list[int]  # Which games were played.


class Install:
    """A seqsim in some environment."""

    def __init__(self, python: Path) -> None:
        self._python = python

    def get_ready(self, case: Case) -> None:
        """Compiles a case."""
        self._run(case, min(case.games // 8, 512))

    def play(self, case: Case) -> Round:
        """Times a whole command on one core: rows, files and all."""
        (start_up, _), (cpu, traces) = self._run(case, 2), self._run(case, case.games)
        return Round(case.games / (cpu - start_up), traces)

    def waits(self) -> dict[str, Cost]:
        """What a user waits for, on all the cores."""
        with _scratch() as folder:
            own_cache = {CACHE_VARIABLE: str(folder / "cache")}
            return {title: self._cost(folder, line, own_cache) for title, line in WAITS.items()}

    def _run(self, case: Case, games: int) -> tuple[float, list[int]]:
        with _scratch() as folder:
            if case.is_script:
                line = f"{case.arguments} {games}"
                return self._cost(folder, line, {}, _ONE_CORE, program=()).cpu, []
            line = f"tournament {case.arguments} --games {games} --seed 0 --workers 1 --out run"
            cost = self._cost(folder, line, {TRUST_VARIABLE: str(int(case.trust))}, _ONE_CORE)
            if case.lists_moves:
                cost = self._cost(
                    folder, "moves run --workers 1 --out moves.parquet", {}, _ONE_CORE
                )
            return cost.cpu, open_run(folder / "run").games["trace"].to_list()

    def _cost(
        self,
        folder: Path,
        line: str,
        variables: dict[str, str],
        prefix: Sequence[str] = (),
        program: Sequence[str] = ("-m", "seqsim"),
    ) -> Cost:
        command = [*prefix, str(self._python), *program, *line.split()]
        began, quiet = time.perf_counter(), subprocess.DEVNULL
        child = subprocess.Popen(
            command, cwd=folder, env=os.environ | variables, stdout=quiet, stderr=quiet
        )
        _, child.returncode, used = os.wait4(child.pid, 0)
        if child.returncode:
            sys.exit(f"This failed: {' '.join(command)}")
        return Cost(used.ru_utime + used.ru_stime, time.perf_counter() - began)


def working_tree() -> Install:
    """The seqsim that is running."""
    return Install(Path(sys.executable))


def install_commit(name: str) -> Install:
    """A commit with its own pinned libraries. It is kept under `build/`, for next time."""
    commit = subprocess.check_output(
        ["git", "rev-parse", "--verify", "--quiet", f"{name}^{{commit}}"], cwd=_CHECKOUT, text=True
    ).strip()
    folder = _CHECKOUT / "build" / "bench" / commit
    python, mark = folder / "bin" / "python", folder / ".installed"
    if not mark.exists():
        print(f"Installing {name} into {folder}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as source:
            for command in (
                ["git", "clone", "--quiet", "--no-checkout", str(_CHECKOUT), "."],
                ["git", "checkout", "--quiet", commit],
                [sys.executable, "-m", "venv", "--clear", str(folder)],
                [str(python), "-m", "pip", "install", "--quiet", "-c", "constraints.txt", ".[rl]"],
            ):
                subprocess.run(command, cwd=source, check=True)
        mark.touch()
    return Install(python)


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        for file, code in FILES.items():
            Path(name, file).write_text(code)
        starter("python").write_to(Path(name, "program"))
        yield Path(name)
