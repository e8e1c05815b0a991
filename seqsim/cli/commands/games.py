"""The commands that look into the games of a run."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from seqsim.cli import options
from seqsim.cli.output import console, print_json, show
from seqsim.cli.panel import Panel
from seqsim.shell import command

panel = Panel("Look into games")

HtmlFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Write a new web page that steps through the game."),
]


@panel.command(
    "seqsim replay runs/class 17",
    "seqsim replay runs/class 17 --html game.html",
    "seqsim replay runs/class 0-999 --json",
)
def replay(
    run: options.RunPath,
    games: Annotated[
        list[str],
        typer.Argument(metavar="GAME", help="An id, or a range such as 0-999.", show_default=False),
    ],
    html: HtmlFile = None,
    boards: Annotated[
        bool,
        typer.Option(
            "--boards", help="Draw the table after every move; --html is easier to follow."
        ),
    ] = False,
    time_limit: options.OtherTimeLimit = None,
    as_json: options.Json = False,
) -> None:
    """Show games of a run, move by move."""
    from seqsim.api.replay import replay_games, write_game_page

    if html is not None:
        page, transcript = write_game_page(run, games, html, time_limit)
        if as_json:
            print_json(transcript)
        _point_to_page(page, as_json)
        return
    screen = console()
    echo = as_json or not sys.stdout.isatty()  # A terminal would show each print twice.
    with closing(replay_games(run, games, time_limit, echo)) as replays:
        for game in replays:
            if as_json:
                print_json(game.transcript)
                continue
            for picture in game.pictures(every_move=boards):
                screen.print(picture)
    if not echo:
        again = command("replay", run, game.transcript["game"], "--html", "game.html")
        screen.print(f"To step through it in a browser: {again}", soft_wrap=True)


@panel.command("seqsim review runs/class 17", "seqsim review runs/class 17 --html review.html")
def review(
    run: options.RunPath,
    game: Annotated[int, typer.Argument(metavar="GAME", help="A game's id.", show_default=False)],
    html: HtmlFile = None,
    as_json: options.Json = False,
) -> None:
    """Show where a game of Sequence turned, and how much was luck."""
    from seqsim.workers.head_start import head_start

    with head_start():
        from seqsim.api.new_file import new_file
        from seqsim.api.replay import run_folder
        from seqsim.api.run import Run

        folder = run_folder(run)
        if html is not None:
            new_file(html, "--html", folder)  # A bad path is refused before the work.
        reviewed = Run(folder).review(game)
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
    as_json: options.Json = False,
) -> None:
    """List a run's worst moves, and winning positions that were lost."""
    from seqsim.api.run import open_run

    show(open_run(run).mistakes(entrant, games or None, top=top, winning=winning), as_json)


@panel.command(
    "seqsim moves runs/class --out moves.parquet", "seqsim moves runs/class 0-999 --out moves.csv"
)
def moves(
    run: options.RunPath,
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="A new .parquet or .csv file.", show_default=False)
    ],
    games: options.SomeGames = None,
    workers: options.Workers = None,
    time_limit: options.OtherTimeLimit = None,
) -> None:
    """Write a table with a row for every move of a run's games."""
    from seqsim.workers.head_start import head_start

    with head_start():
        from seqsim.api.moves import write_moves
        from seqsim.wording import counted

        written = write_moves(run, games or None, out, workers, time_limit)
    rows, played = counted(written.rows, "row"), counted(written.games, "game")
    console().print(f"Wrote {rows} for {played} to {written.path}", soft_wrap=True)


def _point_to_page(page: Path, as_json: bool) -> None:
    """Says where the page is, and keeps that out of any JSON."""
    print(f"To step through the game, open {page}", file=sys.stderr if as_json else sys.stdout)
