"""`seqsim play`."""

from typing import Annotated, Any

import typer

from seqsim.cli import options
from seqsim.cli.output import (
    console,
    examples,
)

EXAMPLES = examples(
    "seqsim play",
    "seqsim play greedy --colour red",
    "seqsim play blocking ./mine.py --players 3 --set corners=claimed",
)


@options.taking(options.GAME)
def command(
    entrants: Annotated[
        list[str] | None,
        options.entrant_argument(
            "Who else plays: one strategy for all, or one for each other seat, starting on your "
            "left. With none, expert does.",
        ),
    ] = None,
    colour: Annotated[
        str | None,
        typer.Option("--colour", "--color", metavar="COLOUR", help="Your chips; else it asks."),
    ] = None,
    seed: options.Seed = "random",
    **shared: Any,
) -> None:
    """Play Sequence at the terminal against strategies."""
    from seqsim.api.advise import read_colour
    from seqsim.api.interactive import line_up
    from seqsim.cli.interactive.conversation import play_at_terminal

    chosen = None if colour is None else read_colour(colour)
    shared["settings"] = options.read_settings(shared["settings"])
    lineup = line_up(entrants or [], seed=seed, **shared)
    options.tell_seed(seed, lineup.setup.seed)
    play_at_terminal(lineup, chosen, console())
