"""The commands for someone at a game of Sequence."""

from pathlib import Path
from typing import Annotated, Any

import typer

from seqsim.cli import options
from seqsim.cli.options import Panel
from seqsim.cli.output import console, print_json

panel = Panel("Play and get advice")


@panel.command(
    "seqsim play",
    "seqsim play greedy --colour red",
    "seqsim play blocking ./mine.py --players 3 --set corners=claimed",
    shared=options.GAME,
)
def play(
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
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Save the finished game in this new folder, to replay or review."
        ),
    ] = None,
    trust: options.Trust = None,
    **shared: Any,
) -> None:
    """Play Sequence at the terminal against strategies."""
    from seqsim.cli.conversation import play_at_terminal
    from seqsim.games.rulebook import parse_settings
    from seqsim.studies.advise.asking import read_colour
    from seqsim.studies.play import line_up

    chosen = None if colour is None else read_colour(colour)
    shared["settings"] = parse_settings(shared["settings"] or [])
    lineup = line_up(entrants or [], seed=seed, out=out, trust=trust, **shared)
    play_at_terminal(lineup, chosen, console())


@panel.command("seqsim serve", "seqsim serve runs ./mine.py", "seqsim serve --lan")
def serve(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="A run, a league, a folder of them, a bot or a rules file; else the folder runs.",
            show_default=False,
        ),
    ] = None,
    port: Annotated[int, typer.Option(metavar="N", help="0 takes a free one.")] = 0,
    lan: Annotated[
        bool, typer.Option("--lan", help="Let a phone on this network in, by a QR code.")
    ] = False,
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the address.")] = False,
    trust: options.Trust = None,
) -> None:
    """Play, get advice at a real table, and browse runs, in a browser."""
    from seqsim.web.server import serve

    serve(paths or (), port=port, lan=lan, open_browser=not no_open, trust=trust)


def _part(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel="The position")


@panel.command(
    'seqsim advise --hand "7H JD 2S 9C KD 8S AC" --mine "C5 D5" --theirs "B2 B3"',
    'seqsim advise --hand "7H JD 2S 9C KD 8S" --position board.txt --players 4',
    shared=options.GAME,
)
def advise(
    context: typer.Context,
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
    face_up: Annotated[str, _part("CARDS", "In a draft, the cards that lie face up.")] = "",
    known: Annotated[
        str, _part("CARDS", "In a draft, those that the next player took and holds.")
    ] = "",
    top: Annotated[int, typer.Option(metavar="N", help="How many moves to show.")] = 5,
    games: Annotated[
        str,
        typer.Option(
            metavar="N",
            show_default=False,
            help="Play so many games out, such as 50k; else the model is asked.",
        ),
    ] = "50k",
    seed: options.Seed = "0",
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Rank the best moves in a position of Sequence."""
    from seqsim.cli.screen import position_with_advice
    from seqsim.studies.advise.asking import full_advice, rank_moves

    source = context.get_parameter_source("games")
    advised = rank_moves(
        hand,
        games=games if source and source.name == "COMMANDLINE" else None,
        top=top,
        chips=(mine, theirs, third),
        locked=locked,
        discards=discards,
        position=position,
        colour=colour,
        face_up=face_up,
        known=known,
        **options.read(seed, **shared),
    )
    for caution in advised.cautions:
        typer.echo(caution, err=True)
    if as_json:
        print_json(advised.advice.summary())
        return
    screen = console()
    screen.print(advised.setup.describe(), soft_wrap=True)
    table = position_with_advice(advised.stepper, advised.colours, advised.advice, screen.width)
    for part in (*table, *full_advice(advised.advice)):
        screen.print(part)
