"""`seqsim sweep`."""

from typing import Annotated, Any

import typer

from seqsim.cli import options
from seqsim.cli.output import (
    examples,
    print_study,
)
from seqsim.errors import InputError

EXAMPLES = examples(
    "seqsim sweep --vary hand=3,5,7",
    "seqsim sweep blocking --vary players=2,3,4,6",
    "seqsim sweep blocking --against greedy --vary rules=classic,kids",
)


@options.taking(options.GAME | options.RUNNING)
def command(
    vary: Annotated[
        list[str],
        typer.Option(
            metavar="KEY=A,B,C",
            help="Any rule, or players, sides, rules or board, with 2 to 24 values.",
            show_default=False,
        ),
    ],
    entrants: options.Entrants = None,
    games: Annotated[str, options.games_option("Games for each pairing and value")] = "20k",
    seed: options.Seed = "0",
    against: options.Against = None,
    out: options.Out = None,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Play the same deals under each value of a rule, and say what changes."""
    from seqsim.api.studies import play_sweep

    if len(vary) > 1:
        raise InputError("A sweep varies one key. Give --vary once, and fix others with --set.")
    shared = options.read(seed, **shared)
    study = play_sweep(
        vary[0], entrants or (), games=games, against=against or (), out=out, **shared
    )
    print_study(study, as_json)
