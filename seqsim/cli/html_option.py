"""The option by which a game is written as a web page."""

import sys
from pathlib import Path
from typing import Annotated

import typer

HtmlFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Write a new web page that steps through the game."),
]


def point_to_page(page: Path, as_json: bool) -> None:
    """Says where the page is, and keeps that out of any JSON."""
    print(f"To step through the game, open {page}", file=sys.stderr if as_json else sys.stdout)
