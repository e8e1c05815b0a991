"""`seqsim tune`."""

from typing import Annotated, Any

import typer

from seqsim.cli import options
from seqsim.cli.output import console, examples, print_json

EXAMPLES = examples(
    "seqsim tune line-value:attack=1,defend=0 --against blocking",
    "seqsim tune ./mine.py --against expert --param caution=0:2 --games 1M",
)


@options.taking(options.GAME | options.RUNNING)
def command(
    entrant: Annotated[
        str, options.entrant_argument("The strategy, with the values to start from.")
    ],
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="ENTRANT", help="Whom to do well against; else greedy. Repeatable."),
    ] = None,
    params: Annotated[
        list[str] | None,
        typer.Option(
            "--param",
            metavar="NAME[=LOW:HIGH]",
            help="Search only this, within any range given; else every number. Repeatable.",
        ),
    ] = None,
    games: Annotated[str, options.games_option("The most games to play")] = "500k",
    seed: options.Seed = "0",
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Search a strategy's parameters, and print the best as an entrant."""
    from seqsim.api.improving import tune_strategy
    from seqsim.studies.tune.text import print_tuned

    shared = options.read(seed, **shared)
    tuned = tune_strategy(
        entrant, games=games, against=against or (), params=params or (), **shared
    )
    if as_json:
        print_json(tuned.summary())
    else:
        print_tuned(console(), tuned)
