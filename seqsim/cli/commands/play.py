"""`seqsim play`."""

from typing import Annotated

import typer

from seqsim.cli import options
from seqsim.cli.output import console, examples

EXAMPLES = examples(
    "seqsim play",
    "seqsim play greedy --colour red",
    "seqsim play blocking ./mine.py --players 3 --set corners=claimed",
)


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
    players: options.Players = None,
    sides: options.Sides = None,
    rules: options.Rules = "classic",
    board: options.Board = None,
    settings: options.Settings = None,
) -> None:
    """Play Sequence at the terminal against strategies."""
    from seqsim.cli.interactive.conversation import Conversation, ask_colour
    from seqsim.cli.interactive.setup import explaining_the_wait, read_colour, sequence_rules
    from seqsim.cli.interactive.sitting import Sitting, entrants_by_place, players_for

    game_rules = sequence_rules("play", rules, board, settings)
    chosen = None if colour is None else read_colour(colour)
    if players is None:
        players = players_for(entrants or [], game_rules, sides)
    setup = options.read_setup(game_rules, players, sides, seed)
    others, screen = entrants_by_place(entrants or [], setup), console()
    with explaining_the_wait():
        if chosen := chosen or ask_colour(screen):
            Conversation(Sitting(setup, game_rules, others, chosen), screen).run()
