"""How commands print."""

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

    from seqsim.api.run import Run
    from seqsim.api.studies import Study
    from seqsim.stats.intervals import Interval
    from seqsim.studies.verify.verification import Verification

# Piped output is read by programs and pagers, for which a wrapped line is a broken one.
_PIPED_WIDTH = 160


def console() -> "Console":
    """Standard output, on which nothing is read as markup."""
    from rich.console import Console

    width = None if sys.stdout.isatty() or "COLUMNS" in os.environ else _PIPED_WIDTH
    return Console(markup=False, highlight=False, emoji=False, width=width)


def print_json(value: object) -> None:
    """One value on one line."""
    print(json.dumps(value, allow_nan=False))


def with_bounds(key: str, interval: "Interval | None") -> dict[str, float | None]:
    """An estimate as JSON has it: under `key`, with `low` and `high`."""
    return dict(zip((key, "low", "high"), interval or (None, None, None), strict=True))


def examples(*commands: str) -> str:
    """The end of a command's help."""
    return "Examples:\n\n" + "\n".join(f"  {command}" for command in commands)


def print_run(run: "Run", as_json: bool) -> None:
    """A run's results, and where to find more."""
    if as_json:
        print_json(run.summary())
        return
    from seqsim.report.run.terminal import print_results
    from seqsim.runs.folder import command

    screen, plan = console(), run._folder.plan
    screen.print(plan.setup.describe(), soft_wrap=True)
    print_results(screen, run._results, plan.withdrawal_reasons)
    screen.print(f"\nRows, standings and charts are in {run.path}", soft_wrap=True)
    screen.print(f"For the whole story: {command('report', run.path)}", soft_wrap=True)


def print_study(study: "Study", as_json: bool) -> None:
    """A study's findings, and where to find more."""
    if as_json:
        print_json(study.summary())
        return
    from seqsim.studies.sweep.findings import SweepFindings
    from seqsim.studies.sweep.text import print_sweep
    from seqsim.studies.tips.text import print_tips

    screen = console()
    if isinstance(study.findings, SweepFindings):
        print_sweep(screen, study.findings)
    else:
        print_tips(screen, study.findings)
    screen.print(f"\nThe report, with charts, is {study.path / 'report.html'}", soft_wrap=True)


def print_verification(verification: "Verification", folder: Path) -> None:
    """A verification's tables and verdict, and where to find more."""
    from seqsim.studies.verify.output import print_page, verification_page

    screen = console()
    print_page(screen, verification_page(verification))
    screen.print(f"\nThe report, its charts and CSV files are in {folder}", soft_wrap=True)
