"""The commands that play a run, and that go back to one."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer

from seqsim.cli import options
from seqsim.cli.html_option import HtmlFile, point_to_page
from seqsim.cli.output import console, print_json, show
from seqsim.cli.panel import Panel
from seqsim.shell import command

panel = Panel("Play many games")


@panel.command(
    "seqsim tournament",
    "seqsim tournament greedy blocking ./mine.py --games 20k",
    "seqsim tournament calm=line-value:attack=0.2 --against greedy --players 4",
    "seqsim tournament expert+beginner greedy --players 4",
    shared=options.GAME | options.RUNNING,
)
def tournament(
    entrants: options.Entrants = None,
    games: options.Games = "100k",
    seed: options.Seed = "0",
    against: options.Against = None,
    out: options.Out = None,
    reuse: Annotated[
        Path | None,
        typer.Option(
            metavar="RUN", help="Take from an earlier run every game that would be the same."
        ),
    ] = None,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Play a round robin, print the standings and write a run folder."""
    from seqsim.workers.head_start import head_start

    with head_start():
        from seqsim.api.tournaments import play_tournament

        shared = options.read(seed, **shared)
        run = play_tournament(
            entrants or (), games=games, against=against or (), out=out, reuse=reuse, **shared
        )
    show(run, as_json)


@panel.command("seqsim resume runs/class", "seqsim resume runs/class --games 1M")
def resume(
    run: options.RunOrStudyPath,
    games: Annotated[str | None, options.games_option("Extend to so many games a pairing")] = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    on_error: options.OtherOnError = None,
    time_limit: options.OtherTimeLimit = None,
    as_json: options.Json = False,
) -> None:
    """Finish an interrupted run, match or study, or extend one."""
    from seqsim.api.studies import Study, resume
    from seqsim.studies.match.text import print_match

    finished = resume(
        run, games=games, workers=workers, cluster=cluster, on_error=on_error, time_limit=time_limit
    )
    if isinstance(finished, Study):
        show(finished, as_json)
    elif as_json:
        print_json(finished.summary())
    else:
        show(finished.run, as_json)
        if finished.match:
            print()
            print_match(console(), finished.match)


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
        point_to_page(page, as_json)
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
    """Write a row for every move of a run's games, to ask your own questions."""
    from seqsim.workers.head_start import head_start

    with head_start():
        from seqsim.api.moves import write_moves
        from seqsim.wording import counted

        written = write_moves(run, games or None, out, workers, time_limit)
    rows, played = counted(written.rows, "row"), counted(written.games, "game")
    console().print(f"Wrote {rows} for {played} to {written.path}", soft_wrap=True)


@panel.command("seqsim report runs/class", "seqsim report runs/mine --replay all")
def report(
    run: options.RunOrStudyPath,
    replay: Annotated[
        str,
        typer.Option(
            metavar="WHICH",
            help="Which runs get pages for a few games: bundled (those of bundled strategies), "
            "all (this runs the folder's code) or none.",
        ),
    ] = "bundled",
) -> None:
    """Write the report of a run or a study, as HTML and Markdown with charts."""
    from seqsim.api.studies import write_report

    (page, cautions), screen = write_report(run, replay), console()
    for caution in cautions:
        print(caution, file=sys.stderr)
    screen.print(f"To read or share: {page}", soft_wrap=True)
    screen.print(
        f"As Markdown, with its charts beside it: {page.with_suffix('.md')}", soft_wrap=True
    )
