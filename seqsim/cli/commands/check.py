"""`seqsim strategies check`."""

from functools import partial
from typing import Annotated

import typer

from seqsim.cli import options
from seqsim.cli.output import console, print_json


def check(
    entrants: Annotated[list[str], options.entrant_argument("What to test.")],
    games: Annotated[
        str | None, options.games_option("Games against random", "as many as take two seconds")
    ] = None,
    seed: options.Seed = "0",
    rules: Annotated[str | None, options.rules_option("each entrant's own game")] = None,
    board: options.Board = None,
    settings: options.Settings = None,
    time_limit: options.TimeLimit = 10,
    as_json: options.Json = False,
) -> None:
    """Test that entrants load, play legally and repeat, and measure them against random."""
    from seqsim.api.improving import check_strategies
    from seqsim.studies.check.text import print_checkup

    shared = options.read(seed, settings, rules=rules, board=board, time_limit=time_limit)
    on_checked = None if as_json else partial(print_checkup, console())
    checkups = check_strategies(entrants, games=games, on_checked=on_checked, **shared)
    passed = sum(checkup.passed for checkup in checkups.entrants)
    if as_json:
        print_json(checkups.summary())
    elif len(entrants) > 1:
        console().print(f"\n{passed} of {len(entrants)} passed.", style="bold")
    if passed < len(entrants):
        raise typer.Exit(1)
