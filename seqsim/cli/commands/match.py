"""`seqsim match`."""

from typing import Annotated, Any

import typer

from seqsim.cli import options
from seqsim.cli.output import console, examples, print_json

EXAMPLES = examples(
    "seqsim match ./mine.py greedy", "seqsim match new.py old.py --margin 0.005 --games 2M"
)


@options.taking(options.GAME | options.RUNNING)
def command(
    a: Annotated[str, options.entrant_argument("One entrant.", "A")],
    b: Annotated[str, options.entrant_argument("The other.", "B")],
    games: Annotated[str, options.games_option("The most games to play")] = "1M",
    margin: Annotated[
        float, typer.Option(metavar="SHARE", help="A score this close to 0.5 counts as equal.")
    ] = 0.01,
    seed: options.Seed = "0",
    out: options.Out = None,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Play two entrants until the games say which is stronger."""
    from seqsim.api.improving import play_match
    from seqsim.studies.match.text import print_match

    match = play_match(a, b, games=games, margin=margin, out=out, **options.read(seed, **shared))
    if as_json:
        print_json(match.summary())
    else:
        print_match(console(), match)
