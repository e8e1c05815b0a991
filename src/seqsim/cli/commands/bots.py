"""The commands that compare bots and tune them."""

from typing import Annotated, Any

import typer

from seqsim.cli import options
from seqsim.cli.options import Panel
from seqsim.cli.output import show

panel = Panel("Write a bot")


@panel.command(
    "seqsim match ./mine.py greedy",
    "seqsim match new.py old.py --margin 0.005 --games 2M",
    shared=options.GAME | options.RUNNING | options.BOTS,
)
def match(
    a: Annotated[str, options.entrant_argument("One entrant.", "A")],
    b: Annotated[str, options.entrant_argument("The other.", "B")],
    games: Annotated[str, options.games_option("The most games to play")] = "1M",
    margin: Annotated[
        float, typer.Option(metavar="SHARE", help="A score this close to 0.5 counts as equal.")
    ] = 0.01,
    seed: options.BotSeed = None,
    out: options.Out = None,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Play two entrants until the games say which is stronger."""
    from seqsim.studies.match import play_match

    shared = options.read_for_bots(seed, **shared)
    show(play_match(a, b, games=games, margin=margin, out=out, **shared), as_json)


@panel.command(
    "seqsim tune line-value:attack=1,defend=0 --against blocking",
    "seqsim tune ./mine.py --against expert --param caution=0:2 --games 1M",
    shared=options.GAME | options.RUNNING | options.BOTS,
)
def tune(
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
    seed: options.BotSeed = None,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Search for the best values of a strategy's parameters."""
    from seqsim.studies.tune import tune_strategy

    shared = options.read_for_bots(seed, **shared)
    tuned = tune_strategy(
        entrant, games=games, against=against or (), params=params or (), **shared
    )
    show(tuned, as_json)
