"""`seqsim advise`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from seqsim.cli import options
from seqsim.cli.output import (
    console,
    examples,
    print_json,
)

EXAMPLES = examples(
    'seqsim advise --hand "7H JD 2S 9C KD 8S AC" --mine "C5 D5" --theirs "B2 B3"',
    'seqsim advise --hand "7H JD 2S 9C KD 8S" --position board.txt --players 4',
)


def _part(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel="The position")


@options.taking(options.GAME)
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
    games: Annotated[str, options.games_option("Games to play out in all")] = "50k",
    seed: options.Seed = "0",
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Rank the best moves in a position of Sequence."""
    from seqsim.api.advise import advise
    from seqsim.cli.interactive.screen import position_with_advice
    from seqsim.studies.advise.text import full_advice

    advised = advise(
        hand,
        games=games,
        top=top,
        chips=(mine, theirs, third),
        locked=locked,
        discards=discards,
        position=position,
        colour=colour,
        **options.read(seed, **shared),
    )
    for caution in advised.cautions:
        typer.echo(caution, err=True)
    if as_json:
        print_json(advised.summary())
        return
    screen = console()
    screen.print(advised.setup.describe(), soft_wrap=True)
    table = position_with_advice(advised.stepper, advised.colours, advised.advice, screen.width)
    for part in (*table, *full_advice(advised.advice)):
        screen.print(part)
