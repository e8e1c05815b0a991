"""`seqsim rules`."""

import io
import sys
from typing import Annotated

import typer

from seqsim.cli import options
from seqsim.cli.output import console, examples, print_json

EXAMPLES = examples(
    "seqsim rules",
    "seqsim rules classic > mine.toml",
    "seqsim rules mine.toml --board mine.csv --set hand=5",
)


def command(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="NAME|FILE", help="An edition, a game or a rules file.", show_default=False
        ),
    ] = None,
    board: options.Board = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """List the editions and games, or check one and print it as a file to start from."""
    from seqsim.api.rules import check_rules

    if source is None and not (board or settings):
        _list_editions(as_json)
        return
    checked = check_rules(source, board, options.read_settings(settings))
    if as_json:
        print_json(checked.summary())
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A rules file is UTF-8, whatever the locale.
    print(checked.toml, end="", flush=True)
    # Last, so that it stays in sight below a long file, and apart, so that it is not saved with it.
    print(f"\nUnderstood as {checked.description}", file=sys.stderr)


def _list_editions(as_json: bool) -> None:
    from seqsim.api.rules import list_editions
    from seqsim.report.render.terminal import add_row, new_table

    editions = list_editions()
    if as_json:
        print_json(editions.summary())
        return
    notices = list(dict.fromkeys(notice for rules in editions.rules for notice in rules.notices()))
    table = new_table("Name", "Players", "About", left=(0, 1, 2))
    for rules in editions.rules:
        stars = "".join(f" {'*' * (notices.index(notice) + 1)}" for notice in rules.notices())
        add_row(table, rules.name + stars, " ".join(map(str, rules.player_counts)), rules.about)
    screen = console()
    screen.print(table)
    for number, notice in enumerate(notices, start=1):
        screen.print(f"{'*' * number} {notice}", style="dim")
    screen.print(
        "\nPlay one with --rules NAME, or start your own: seqsim rules classic > mine.toml"
    )
