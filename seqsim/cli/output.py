"""How commands print."""

import json
import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

    from seqsim.api.result import Result
    from seqsim.api.run import Run
    from seqsim.api.studies import Study
    from seqsim.report.page import Page


def console() -> "Console":
    """Standard output, on which nothing is read as markup."""
    from seqsim.api.result import TEXT_WIDTH
    from seqsim.report.render.terminal import new_console

    return new_console(None if sys.stdout.isatty() or "COLUMNS" in os.environ else TEXT_WIDTH)


def print_json(value: object) -> None:
    """One value on one line."""
    print(json.dumps(value, allow_nan=False))


def show(result: "Result", as_json: bool) -> None:
    """Any result, as text or as JSON."""
    from seqsim.api.result import print_result

    if as_json:
        print_json(result.summary())
    else:
        print_result(console(), result)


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
    show(study, as_json)


def print_page(page: "Page", footer: str) -> None:
    """A page, and where to find more."""
    from seqsim.report.render import terminal

    terminal.print_page(console(), page, footer)
