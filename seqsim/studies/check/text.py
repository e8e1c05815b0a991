"""An entrant's checkup in words."""

from rich.console import Console

from seqsim.report.formats import interval
from seqsim.report.render.terminal import heading
from seqsim.studies.check.checkup import Checkup
from seqsim.wording import counted


def print_checkup(screen: Console, checkup: Checkup) -> None:
    """A line for each test, then each problem."""
    finding = checkup.summary()
    answers = {True: "yes", False: "NO", None: "not tested"}
    tables = f", at {counted(checkup.tables, 'table size')}" if checkup.tables else ""
    lines = {
        "Loads": answers[finding["loads"]],
        "Plays legally": answers[finding["legal"]] + tables,
        "Repeats": answers[finding["repeats"]],
    }
    if checkup.score:
        lines["Against random"] = f"{interval(checkup.score)} in {counted(checkup.games, 'game')}"
        lines["Speed"] = f"{checkup.games_per_second:,.0f} of those games a second, on one core"
    heading(screen, f"{checkup.entrant}: {'passed' if checkup.passed else 'FAILED'}")
    for test, answer in lines.items():
        screen.print(f"  {test:<15} {answer}", style="red" if answer == "NO" else None)
    for problem in finding["problems"]:
        screen.print("  " + problem.replace("\n", "\n  "), soft_wrap=True)
