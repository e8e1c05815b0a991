"""The commands that judge the moves of a run's games."""

from typing import Annotated

import typer

from seqsim.cli import options
from seqsim.cli.html_option import HtmlFile, point_to_page
from seqsim.cli.output import show
from seqsim.cli.panel import Panel

panel = Panel("Look into games")


@panel.command("seqsim review runs/class 17", "seqsim review runs/class 17 --html review.html")
def review(
    run: options.RunPath,
    game: Annotated[int, typer.Argument(metavar="GAME", help="A game's id.", show_default=False)],
    html: HtmlFile = None,
    as_json: options.Json = False,
) -> None:
    """Show where a game of Sequence was won and lost, and how much was luck."""
    from seqsim.workers.head_start import head_start

    with head_start():
        from seqsim.api.run import open_run

        reviewed = open_run(run).review(game)
    page = None if html is None else reviewed.write_html(html)
    show(reviewed, as_json)
    if page:
        point_to_page(page, as_json)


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
    """List a run's worst moves, and the games lost from a winning position."""
    from seqsim.api.run import open_run

    show(open_run(run).mistakes(entrant, games or None, top=top, winning=winning), as_json)
