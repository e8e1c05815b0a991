"""How many games each starter plays against a compiled opponent.

    python -m benchmarks.programs [--games N] [--rules NAME] [LANGUAGE]...

Each plays on one worker, and then on one for each core, as a command does. A CPU-second is of the
latter, and counts the workers and the programs together. Building and starting are left out.
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

import psutil

from seqsim.bots.programs.manifest import read_program
from seqsim.plans.options import Conditions, TableOptions
from seqsim.runs.planning import plan_run
from seqsim.runs.playing import play_rows
from seqsim.studies.strategies import languages, starter
from seqsim.workers.pool import WorkerPool

OPPONENT = "greedy"
_WARM_UP_DEALS = 100


def cpu_seconds() -> float:
    """Of this process and all its descendants, living or ended."""
    me = psutil.Process()
    return float(sum(sum(each.cpu_times()[:4]) for each in [me, *me.children(recursive=True)]))


def measure(folder: Path, rules: str, games: int, workers: int | None) -> tuple[float, float]:
    """Games a second, and games a CPU-second."""
    with WorkerPool(Conditions(workers=workers, quiet=True)) as pool:
        setup = TableOptions(rules=rules).setup()
        planned = plan_run(pool, setup, [str(folder)], [OPPONENT], games)
        play_rows(pool, planned, range(_WARM_UP_DEALS))
        began, cpu_before = time.perf_counter(), cpu_seconds()
        rows, faults = play_rows(pool, planned, range(planned.deals))
        seconds, cpu = time.perf_counter() - began, cpu_seconds() - cpu_before
    if faults:
        raise SystemExit(f"{folder.name} failed: {faults[0].detail}")
    return len(rows) / seconds, len(rows) / cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("languages", nargs="*", default=languages())
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--rules", default="classic")
    options = parser.parse_args()
    print(f"{options.games:,} games of {options.rules} against {OPPONENT}")
    print(f"{'Starter':<12}{'A second, one worker':>22}{'On all cores':>14}{'A CPU-second':>14}")
    with tempfile.TemporaryDirectory() as scratch:
        for language in options.languages:
            folder = Path(scratch, language)
            starter(language).write_to(folder)
            program = read_program(folder)
            if not shutil.which(tool := (program.build or program.command)[0]):
                print(f"{language:<12}{tool} is not installed")
                continue
            alone, _ = measure(folder, options.rules, options.games, workers=1)
            by_clock, by_cpu = measure(folder, options.rules, options.games, workers=None)
            print(f"{language:<12}{alone:>22,.0f}{by_clock:>14,.0f}{by_cpu:>14,.0f}", flush=True)


if __name__ == "__main__":
    main()
