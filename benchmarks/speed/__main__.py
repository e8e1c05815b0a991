"""Times the cases in rounds. Two installs run at once on one core, so drift touches both."""

import random
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from typing import Annotated

import typer

from benchmarks.speed.baseline import PlainGame
from benchmarks.speed.cases import CASES, WAITS, Case
from benchmarks.speed.timing import Install, install_commit, working_tree
from seqsim.cli.output import console
from seqsim.errors import suggest
from seqsim.games.rulebook import load_rules
from seqsim.games.sequence.rules import SequenceRules
from seqsim.report.page import Page, Section, TextTable
from seqsim.report.render.terminal import print_page
from seqsim.wording import counted

BASELINE_GAMES = 400


def baseline_rate() -> float:
    """Random games per CPU-second in plain Python."""
    rules, generator = load_rules(), random.Random(0)
    assert isinstance(rules, SequenceRules)
    start = time.process_time()
    for _ in range(BASELINE_GAMES):
        PlainGame(rules, generator).play()
    return BASELINE_GAMES / (time.process_time() - start)


def rate_row(case: Case, ours: Install, theirs: Install | None, rounds: int) -> list[str]:
    """The round with the median ratio, so that the rates shown give the ratio shown."""
    print(f"Timing {case.name}", file=sys.stderr)
    pairs, installs = [], [ours, *filter(None, [theirs])]
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda it: it.get_ready(case), installs))
        played = [list(threads.map(lambda it: it.play(case), installs)) for _ in range(rounds)]
    for own, *others in played:
        other = others[0] if others else None
        if other and other.traces != own.traces:
            sys.exit(f"In {case.name}, the two play different games.")
        pairs.append((own.rate, other.rate if other else baseline_rate()))
    pairs.sort(key=lambda pair: pair[0] / pair[1])
    ratios, (rate, other_rate) = [own / other for own, other in pairs], pairs[rounds // 2]
    spread = f"{ratios[0]:.3g} to {ratios[-1]:.3g}"
    return [case.name, f"{rate:,.0f}", f"{other_rate:,.0f}", f"{rate / other_rate:.3g}", spread]


def wait_rows(installs: Sequence[Install], rounds: int) -> list[list[str]]:
    """The median seconds of each install, on the clock and of the processors."""
    print("Timing the waits", file=sys.stderr)
    timings = list(zip(*([each.waits() for each in installs] for _ in range(rounds)), strict=True))
    return [
        [
            title,
            *(
                f"{median(each[title].clock for each in own):.2f} "
                f"({median(each[title].cpu for each in own):.1f})"
                for own in timings
            ),
        ]
        for title in WAITS
    ]


def main(
    names: Annotated[
        list[str] | None, typer.Argument(help="Cases to time, or 'waits'; else all.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="COMMIT", help="Compare with this, not plain Python.")
    ] = None,
    rounds: Annotated[int, typer.Option(min=1)] = 3,
) -> None:
    """Measure games per CPU-second, and what a user waits for."""
    known = [*(case.name for case in CASES), "waits"]
    wanted = names or known
    for name in set(wanted).difference(known):
        raise typer.BadParameter(f"There is no case '{name}'. {suggest(name, known)}")
    try:
        ours, theirs = working_tree(), install_commit(against) if against else None
    except subprocess.CalledProcessError:
        raise typer.BadParameter(f"'{against}' is not a commit that can be installed.") from None
    sections = []
    cases = [case for case in CASES if case.name in wanted]
    if rows := [rate_row(case, ours, theirs, rounds) for case in cases]:
        other = against or "Plain Python"
        headings = ["Case", "This tree", other, "Times as fast", "All rounds"]
        sections.append(Section("Games per CPU-second", [TextTable(headings, rows)]))
    if "waits" in wanted:
        installs = {"Seconds (CPU)": ours} | ({str(against): theirs} if theirs else {})
        rows = wait_rows(list(installs.values()), rounds)
        sections.append(Section("Waits", [TextTable(["Command", *installs], rows)]))
    print_page(console(), Page("Speed", [], sections, f"The median of {counted(rounds, 'round')}."))


if __name__ == "__main__":
    typer.run(main)
