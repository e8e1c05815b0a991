"""How commands print."""

import json
import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

    from seqsim.studies.result import Result


def console() -> "Console":
    """Standard output, on which nothing is read as markup."""
    from seqsim.report.render.terminal import new_console
    from seqsim.studies.result import TEXT_WIDTH

    return new_console(None if sys.stdout.isatty() or "COLUMNS" in os.environ else TEXT_WIDTH)


def print_json(value: object) -> None:
    """One value on one line."""
    print(json.dumps(value, allow_nan=False))


def show(result: "Result", as_json: bool) -> None:
    """Any result, as text or as JSON."""
    from seqsim.studies.result import print_result

    if as_json:
        print_json(result.summary())
    else:
        print_result(console(), result)
