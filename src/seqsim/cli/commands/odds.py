"""The commands that check odds and tips."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

from seqsim.cli import options
from seqsim.cli.options import Panel
from seqsim.cli.output import console, show
from seqsim.errors import InputError
from seqsim.wording import listed

panel = Panel("Check odds and tips")


@panel.command(
    'seqsim odds "two-eyed>=1" "one-eyed>=1"',
    'seqsim odds "7H,two-eyed>=1" --cards 5 --seen "7H JD" --plot gap.png',
    'seqsim odds "jack>=1" --claim 44%',
    shared=options.GAME,
)
def odds(
    conditions: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="CONDITION",
            help="In quotes: a group, one of >= <= = > <, and a count. A group is a card, a rank, "
            "a suit, jack, two-eyed or one-eyed, or several with commas between.",
            show_default=False,
        ),
    ] = None,
    cards: Annotated[
        int | None, typer.Option(metavar="N", help="Cards to draw; else an opening hand.")
    ] = None,
    seen: Annotated[
        list[str] | None,
        typer.Option(metavar="CARDS", help="Cards that are out of the deck. Repeatable."),
    ] = None,
    claim: Annotated[
        str | None, typer.Option(metavar="P", help="Exit 1 unless the chance rounds to this.")
    ] = None,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw the chance against the number of cards, as PNG."),
    ] = None,
    games: Annotated[str, options.games_option("Shuffles to check the answer on")] = "100k",
    seed: options.Seed = "0",
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Give the exact chance that some cards meet every condition."""
    from seqsim.studies.odds.answer import odds_of, plot_file, write_plot
    from seqsim.studies.odds.question import BareGroupError

    picture, shared = plot and plot_file(plot), options.read(seed, **shared)
    try:
        found = odds_of(
            conditions or (), cards=cards, seen=seen, claim=claim, games=games, **shared
        )
    except BareGroupError as error:
        raise InputError(f"{error} {_about_quotes()}") from None
    if picture:
        write_plot(found, picture)
    show(found, as_json)
    if picture and not as_json:
        console().print(f"\nThe chart is {picture}", soft_wrap=True)
    if found.holds is False or not found.summary()["agrees"]:
        raise typer.Exit(1)


def _about_quotes() -> str:
    """A shell reads jack>=1 as `jack`, with its output sent to a new file named `=1`."""
    advice = "Keep the quotes: without them, the shell takes > and < to mean files."
    left = [
        path.name
        for path in sorted(Path().glob("[=0-9]*"))
        if re.fullmatch(r"=?[0-9]{0,4}", path.name) and path.is_file() and not path.stat().st_size
    ]
    names = listed(f"'{name}'" for name in left)
    return f"{advice} It may be the shell that left {names} here, empty." if left else advice


@panel.command(
    "seqsim verify",
    "seqsim verify --set deck.JD=4 --players 6",
    "seqsim verify --rules dice --out dice-odds",
    shared=options.GAME | {"workers": options.RUNNING["workers"]},
)
def verify(
    games: Annotated[str, options.games_option("Hands to deal, or rolls to make")] = "1M",
    seed: options.Seed = "0",
    out: options.Out = None,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Check often-quoted figures and the shuffle against exact odds."""
    from seqsim.studies.verify.claims import verify_claims

    verified = verify_claims(games=games, out=out, **options.read(seed, **shared))
    show(verified, as_json)
    if not verified.holds:
        raise typer.Exit(1)


@panel.command(
    "seqsim tips",
    "seqsim tips --players 3",
    "seqsim tips --rules kids --games 10k",
    shared=options.GAME | options.RUNNING,
)
def tips(
    games: Annotated[str, options.games_option("Games for each comparison")] = "30k",
    seed: options.Seed = "0",
    out: options.Out = None,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Measure what six common tips gain a beginner and an expert."""
    from seqsim.studies.tips.playing import measure_tips

    show(measure_tips(games=games, out=out, **options.read(seed, **shared)), as_json)
