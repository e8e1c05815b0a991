"""`seqsim replay`."""

from contextlib import closing
from typing import Annotated

import typer

from seqsim.cli import options
from seqsim.cli.output import (
    console,
    examples,
    print_json,
)

EXAMPLES = examples("seqsim replay runs/class 17", "seqsim replay runs/class 0-999 --json")


def command(
    run: options.RunPath,
    games: Annotated[
        list[str],
        typer.Argument(metavar="GAME", help="An id, or a range such as 0-999.", show_default=False),
    ],
    boards: Annotated[
        bool,
        typer.Option("--boards", metavar=options.NO_VALUE, help="Draw the table after every move."),
    ] = False,
    time_limit: options.OtherTimeLimit = None,
    as_json: options.Json = False,
) -> None:
    """Show games of a run, move by move."""
    from seqsim.api.replay import replay_games

    screen = console()
    with closing(replay_games(run, games, time_limit)) as replays:
        for replay in replays:
            if as_json:
                print_json(replay.summary())
                continue
            for picture in replay.pictures(every_move=boards):
                screen.print(picture)
