"""How commands print."""

import json
import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

    from seqsim.api.run import Run
    from seqsim.api.studies import Study
    from seqsim.report.page import Page

_PIPED_WIDTH = 80


def console() -> "Console":
    """Standard output, on which nothing is read as markup."""
    from rich.console import Console

    width = None if sys.stdout.isatty() or "COLUMNS" in os.environ else _PIPED_WIDTH
    return Console(markup=False, highlight=False, emoji=False, width=width)


def print_json(value: object) -> None:
    """One value on one line."""
    print(json.dumps(value, allow_nan=False))


def print_run(run: "Run", as_json: bool) -> None:
    """A run's results, and where to find more."""
    if as_json:
        print_json(run.summary())
        return
    from seqsim.api.run import results_page
    from seqsim.shell import command

    more = f"For the whole story: {command('report', run.path)}"
    print_page(results_page(run), f"Rows, standings and charts are in {run.path}\n{more}")


def print_study(study: "Study", as_json: bool) -> None:
    """A study's findings, and where to find more."""
    if as_json:
        print_json(study.summary())
        return
    print_page(study.screen(), f"The report, with charts, is {study.path / 'report.html'}")


def print_page(page: "Page", footer: str) -> None:
    """A page, and where to find more."""
    from seqsim.report.render import terminal

    screen = console()
    terminal.print_page(screen, page)
    screen.print(f"\n{footer}", soft_wrap=True)
