"""The commands that look into the games of a run."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from seqsim.cli import options
from seqsim.cli.options import Panel
from seqsim.cli.output import console, print_json, show
from seqsim.errors import InputError
from seqsim.wording import command

panel = Panel("Look into games")

HtmlFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Write a new web page that steps through the game."),
]


@panel.command(
    "seqsim replay runs/class 17",
    "seqsim replay runs/class 17 --html game.html",
    "seqsim replay runs/class 0-999 --json",
    "seqsim replay runs/class --entrant ada --lost",
)
def replay(
    run: options.RunPath,
    games: Annotated[
        list[str] | None,
        typer.Argument(metavar="GAME", help="An id, or a range such as 0-999.", show_default=False),
    ] = None,
    entrant: Annotated[
        str | None, typer.Option(metavar="NAME", help="List this entrant's games, with their ids.")
    ] = None,
    lost: Annotated[bool, typer.Option("--lost", help="List only those that it lost.")] = False,
    forfeited: Annotated[
        bool, typer.Option("--forfeited", help="List only those that it forfeited.")
    ] = False,
    html: HtmlFile = None,
    boards: Annotated[
        bool,
        typer.Option(
            "--boards", help="Draw the table after every move; --html is easier to follow."
        ),
    ] = False,
    trust: options.OldTrust = None,
    time_limit: options.OldTimeLimit = None,
    as_json: options.Json = False,
) -> None:
    """Show games of a run move by move, or list an entrant's."""
    from seqsim.studies.replay import GameReader

    if entrant is not None and not (games or html or boards):
        return _list_games(run, entrant, lost, forfeited, as_json)
    if not games or entrant is not None or lost or forfeited:
        raise InputError(
            "Give a game's id to see it, or --entrant NAME to list games, but not both. "
            "--lost and --forfeited go with --entrant."
        )
    reader, screen = GameReader(run, trust, time_limit), console()
    if html is not None:
        page, transcript = reader.write_page(games, html)
        if as_json:
            print_json(transcript)
        return _point_to_page(page, as_json)
    with closing(reader.replays(games)) as replays:
        for game in replays:
            if as_json:
                print_json(game.transcript)
                continue
            for picture in game.pictures(every_move=boards):
                screen.print(picture)
    if sys.stdout.isatty() and not as_json:
        again = command("replay", run, game.transcript["game"], "--html", "game.html")
        screen.print(f"To step through it in a browser: {again}", soft_wrap=True)
    return None


def _list_games(run: Path, entrant: str, lost: bool, forfeited: bool, as_json: bool) -> None:
    from seqsim.report.render.terminal import print_page
    from seqsim.studies.replay import game_list_page, games_of, run_folder

    games = games_of(folder := run_folder(run), entrant, lost, forfeited)
    if as_json:
        return print_json({"entrant": entrant, "games": games.to_dicts()})
    did = "forfeited" if forfeited else "lost" if lost else "played"
    print_page(screen := console(), game_list_page(folder.plan, f"{entrant} {did}", games))
    if not games.is_empty():
        screen.print(f"\nTo see one: {command('replay', run, games['game'][0])}", soft_wrap=True)
    return None


@panel.command("seqsim review runs/class 17", "seqsim review runs/class 17 --html review.html")
def review(
    run: options.RunPath,
    game: Annotated[int, typer.Argument(metavar="GAME", help="A game's id.", show_default=False)],
    html: HtmlFile = None,
    trust: options.OldTrust = None,
    as_json: options.Json = False,
) -> None:
    """Show where a game of Sequence turned, and how much was luck."""
    from seqsim.files import new_file
    from seqsim.studies.replay import run_folder
    from seqsim.studies.run import Run

    folder = run_folder(run)
    if html is not None:
        new_file(html, "--html", folder)  # A bad path is refused before the work.
    reviewed = Run(folder, trust).review(game)
    page = None if html is None else reviewed.write_html(html)
    show(reviewed, as_json)
    if page:
        _point_to_page(page, as_json)


@panel.command("seqsim mistakes runs/class --entrant mine", "seqsim mistakes runs/class 0-999")
def mistakes(
    run: options.RunPath,
    games: options.SomeGames = None,
    entrant: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose moves to judge; else everyone's.")
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", help="How many moves and games to show.")] = 5,
    winning: Annotated[
        float, typer.Option(metavar="CHANCE", help="The chance at which a position is winning.")
    ] = 0.8,
    trust: options.OldTrust = None,
    as_json: options.Json = False,
) -> None:
    """List a run's worst moves, and winning positions that were lost."""
    from seqsim.studies.run import open_run

    opened = open_run(run, trust=trust)
    show(opened.mistakes(entrant, games or None, top=top, winning=winning), as_json)


@panel.command(
    "seqsim moves runs/class --out moves.parquet", "seqsim moves runs/class 0-999 --out moves.csv"
)
def moves(
    run: options.RunPath,
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="A new .parquet or .csv file.", show_default=False)
    ],
    games: options.SomeGames = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Cores to use; else all.")
    ] = None,
    trust: options.OldTrust = None,
    time_limit: options.OldTimeLimit = None,
) -> None:
    """Write a table with a row for every move of a run's games."""
    from seqsim.studies.moves import write_moves
    from seqsim.studies.replay import GameReader
    from seqsim.wording import counted

    written = write_moves(GameReader(run, trust, time_limit), games or None, out, workers)
    rows, played = counted(written.rows, "row"), counted(written.games, "game")
    console().print(f"Wrote {rows} for {played} to {written.path}", soft_wrap=True)


def _point_to_page(page: Path, as_json: bool) -> None:
    """Says where the page is, and keeps that out of any JSON."""
    print(f"To step through the game, open {page}", file=sys.stderr if as_json else sys.stdout)
