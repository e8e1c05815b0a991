"""`make bench`: games per CPU-second, each beside plain Python timed just before and after.

A rate is that of a whole `seqsim tournament` of self-play with one worker, rows, statistics and
all, less the cost of a two-game run.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from benchmarks.baseline import PlainGame
from seqsim.cli.output import console
from seqsim.games.rulebook import load_rules
from seqsim.games.sequence.rules import SequenceRules
from seqsim.kernels.cache import CACHE_VARIABLE
from seqsim.report.render.terminal import add_row, heading, new_table

ROUNDS = 3
BASELINE_GAMES = 300
SCORER = """\
from seqsim import gain, lines_through, strategy

@strategy(compiled={compiled})
def middle(view, move, pull=2.0):
    return gain(view, move) + pull * lines_through(view, move.cell)
"""


class Case(NamedTuple):
    """Something to time."""

    title: str
    entrant: str
    games: int
    rules: str = "classic"


CASES = (
    Case("random", "random", 600_000),
    Case("greedy", "greedy", 300_000),
    Case("line-value, saving Jacks", "line-value:save_jacks=true", 200_000),
    Case("expert", "expert", 30_000),
    Case("search", "search", 200),
    Case("a short plug-in, compiled", "compiled.py", 300_000),
    Case("the same, in plain Python", "plain.py", 5_000),
    Case("Sequence Dice, random", "random", 1_000_000, "dice"),
    Case("ten-card, random", "random", 100_000, "ten-card"),
)


class Cost(NamedTuple):
    """What a command took."""

    cpu: float
    clock: float


def cost(folder: Path, *arguments: object, cache: Path | None = None) -> Cost:
    """Runs seqsim in a folder."""
    environment = os.environ | ({CACHE_VARIABLE: str(cache)} if cache else {})
    command = [sys.executable, "-m", "seqsim", *map(str, arguments)]
    before = os.times()
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    after = os.times()
    cpu = (after.children_user + after.children_system) - (
        before.children_user + before.children_system
    )
    return Cost(cpu, after.elapsed - before.elapsed)


def baseline_rate() -> float:
    """Random games per CPU-second in plain Python."""
    rules, generator = load_rules(), random.Random(0)
    assert isinstance(rules, SequenceRules)
    start = time.process_time()
    for _ in range(BASELINE_GAMES):
        PlainGame(rules, generator).play()
    return BASELINE_GAMES / (time.process_time() - start)


def measure(case: Case, folder: Path) -> tuple[float, float]:
    """A case's rate, and how many times the baseline's that is."""

    def cpu(games: int) -> float:
        options = "--rules", case.rules, "--games", games, "--workers", 1
        return cost(folder, "tournament", case.entrant, *options).cpu

    start_up = min(cpu(2) for _ in range(2))  # The first may compile.
    rates, ratios = [], []
    for _ in range(ROUNDS):
        before = baseline_rate()
        rates.append(case.games / (cpu(case.games) - start_up))
        ratios.append(rates[-1] / mean([before, baseline_rate()]))
    return median(rates), median(ratios)


def waits(folder: Path) -> dict[str, Cost]:
    """What a user waits for, starting from an empty cache."""
    small, cache = ("tournament", "--games", 100), folder / "cache"
    plug_in = "tournament", "compiled.py", "--games", 1000
    return {
        "seqsim --help": min(cost(folder, "--help") for _ in range(ROUNDS)),
        "1,000 games of the default field, compiling it all": cost(folder, *small, cache=cache),
        "The same again": cost(folder, *small, cache=cache),
        "1,000 games of a new plug-in": cost(folder, *plug_in, cache=cache),
        "The default million games": cost(folder, "tournament", "--out", "million", cache=cache),
        "Their report": cost(folder, "report", "million"),
    }


def main(wanted: list[str]) -> None:
    """Measures the cases whose titles hold one of the words; with none, everything."""
    screen = console()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, compiled in (("compiled.py", True), ("plain.py", False)):
            (folder / file).write_text(SCORER.format(compiled=compiled))
        table = new_table("Self-play, two players", "Games per CPU-second", "Times the baseline")
        add_row(table, "Baseline: random, all in plain Python", f"{baseline_rate():,.0f}", "1")
        for case in CASES:
            if not wanted or any(word in case.title for word in wanted):
                print(f"Timing {case.title}", file=sys.stderr)
                rate, ratio = measure(case, folder)
                add_row(table, case.title, f"{rate:,.0f}", f"{ratio:,.{0 if ratio > 20 else 2}f}")
        heading(screen, f"Rates: the median of {ROUNDS} rounds")
        screen.print(table)
        if not wanted:
            table = new_table("Command", "Seconds", "CPU-seconds")
            for title, taken in waits(folder).items():
                add_row(table, title, f"{taken.clock:.2f}", f"{taken.cpu:.2f}")
            heading(screen, "Waits")
            screen.print(table)


if __name__ == "__main__":
    main(sys.argv[1:])
