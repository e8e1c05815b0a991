"""`seqsim advise`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from seqsim.cli import options
from seqsim.cli.output import console, examples, print_json
from seqsim.errors import InputError

EXAMPLES = examples(
    'seqsim advise --hand "7H JD 2S 9C KD 8S AC" --mine "C5 D5" --theirs "B2 B3"',
    'seqsim advise --hand "7H JD 2S 9C KD 8S" --position board.txt --players 4',
)
DEFAULT_GAMES = "50k"
MAX_GAMES = 10_000_000


def _part(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel="The position")


def command(
    hand: Annotated[str, _part("CARDS", 'Your cards, as in "7H 10S JD".')],
    mine: Annotated[str, _part("CELLS", 'Your side\'s chips, as in "C5 D5".')] = "",
    theirs: Annotated[str, _part("CELLS", "The chips of the side that moves next.")] = "",
    third: Annotated[str, _part("CELLS", "The chips of a third side.")] = "",
    position: Annotated[
        Path | None,
        _part("FILE", "The chips: a board that seqsim printed, or rows of . b g and r."),
    ] = None,
    colour: Annotated[
        str | None,
        _part("COLOUR", "Your colour; else a pasted screen's, or blue.", "--colour", "--color"),
    ] = None,
    locked: Annotated[
        str, _part("CELLS", "Which chips of a longer run are its Sequence; else the first.")
    ] = "",
    discards: Annotated[
        str | None, _part("CARDS", "All the discards; else they are guessed from the chips.")
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", help="How many moves to show.")] = 5,
    games: Annotated[str, options.games_option("Games to play out in all")] = DEFAULT_GAMES,
    seed: options.Seed = "0",
    players: options.Players = None,
    sides: options.Sides = None,
    rules: options.Rules = "classic",
    board: options.Board = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Rank the best moves in a position of Sequence."""
    from seqsim.cli.interactive.setup import explaining_the_wait, read_colour, sequence_rules
    from seqsim.games.sequence.position.setup import arrange
    from seqsim.games.sequence.stepper import SequenceStepper
    from seqsim.runs.options import parse_count
    from seqsim.studies.advise.adviser import Adviser
    from seqsim.studies.advise.typed_position import TypedPosition, read_position

    budget = parse_count(games)
    if budget > MAX_GAMES:
        raise InputError(f"--games {games} is past advise's limit of {MAX_GAMES:,}. Ask for fewer.")
    if top < 1:
        raise InputError(f"--top must be 1 or more, not {top}.")
    game_rules = sequence_rules("advise", rules, board, settings)
    chips = mine, theirs, third
    own = None if colour is None else read_colour(colour)
    typed = TypedPosition(hand, chips, locked, discards, position, own)
    spec, players = read_position(typed, game_rules, players, sides)
    setup = options.read_setup(game_rules, players, len(spec.colours), seed)
    with explaining_the_wait():
        stepper = SequenceStepper(game_rules, setup.players, setup.sides, setup.seed)
        arrange(stepper, spec)
        advice = Adviser(stepper, spec.colours).advise(budget, top)
    for notice in game_rules.notices():
        typer.echo(notice, err=True)
    if len(spec.hand) < stepper.layout.hand:
        typer.echo(
            f"The chances are for a hand that stays at {len(spec.hand)} of {stepper.layout.hand} "
            "cards all game. If you hold more, give them all.",
            err=True,
        )
    if as_json:
        print_json(advice.summary())
        return
    from seqsim.cli.interactive.advice_text import full_advice
    from seqsim.cli.interactive.screen import position_with_advice

    screen = console()
    screen.print(setup.describe(), soft_wrap=True)
    table = position_with_advice(stepper, spec.colours, advice, screen.width)
    for part in (*table, *full_advice(advice)):
        screen.print(part)
