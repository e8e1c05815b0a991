"""The commands that ask about a game and its rules."""

import io
import re
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from seqsim.cli import options
from seqsim.cli.output import console, print_json, show
from seqsim.cli.panel import Panel
from seqsim.errors import InputError
from seqsim.wording import listed

panel = Panel("Ask a question")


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
    """Check often-quoted figures, and the engine's shuffle, against the exact odds."""
    from seqsim.api.verify import verify_claims

    verified = verify_claims(games=games, out=out, **options.read(seed, **shared))
    show(verified, as_json)
    if not verified.holds:
        raise typer.Exit(1)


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
    """Work out the exact chance that some cards meet every condition."""
    from seqsim.api.odds import odds_of, plot_file, write_plot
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
    """Measure what each of six common tips is worth, to a beginner and an expert."""
    from seqsim.api.studies import measure_tips

    show(measure_tips(games=games, out=out, **options.read(seed, **shared)), as_json)


@panel.command(
    "seqsim sweep --vary hand=3,5,7",
    "seqsim sweep blocking --vary players=2,3,4,6 --vary locks=true,false",
    "seqsim sweep expert beginner --vary expert:handicap.hand=2,3,5,7",
    "seqsim sweep blocking --against greedy --vary rules=classic,kids",
    shared=options.GAME | options.RUNNING,
)
def sweep(
    vary: Annotated[
        list[str],
        typer.Option(
            metavar="KEY=A,B,C",
            help="Any rule, or players, sides, rules, board or ENTRANT:PARAMETER, with 2 to 24 "
            "values. Repeat it for every combination.",
            show_default=False,
        ),
    ],
    entrants: options.Entrants = None,
    games: Annotated[str, options.games_option("Games for each pairing and value")] = "20k",
    seed: options.Seed = "0",
    against: options.Against = None,
    out: options.Out = None,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Play the same deals under each value of a rule, and say what changes."""
    from seqsim.api.studies import play_sweep

    shared = options.read(seed, **shared)
    study = play_sweep(
        entrants or (), vary=vary, games=games, against=against or (), out=out, **shared
    )
    show(study, as_json)


@panel.command(
    "seqsim rules",
    "seqsim rules classic > mine.toml",
    "seqsim rules mine.toml --board mine.csv --set hand=5",
)
def rules(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="NAME|FILE", help="An edition, a game or a rules file.", show_default=False
        ),
    ] = None,
    board: options.Board = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """List the editions and games, or check one and print it as a file to start from."""
    from seqsim.api.rules import check_rules
    from seqsim.games.rulebook import describe
    from seqsim.rules.toml_file import to_toml

    if source is None and not (board or settings):
        _list_editions(as_json)
        return
    checked = check_rules(source, board, settings or [])
    if as_json:
        print_json(checked.model_dump(mode="json"))
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A rules file is UTF-8, whatever the locale.
    print(to_toml(checked), end="", flush=True)
    # Last, so that it stays in sight below a long file, and apart, so that it is not saved with it.
    print(f"\nUnderstood as {describe(checked)}", file=sys.stderr)


def _list_editions(as_json: bool) -> None:
    from seqsim.api.rules import edition_summary, list_editions
    from seqsim.report.render.terminal import add_row, new_table

    editions = list_editions()
    if as_json:
        print_json({"editions": [edition_summary(rules) for rules in editions]})
        return
    notices = list(dict.fromkeys(notice for rules in editions for notice in rules.notices()))
    table = new_table("Name", "Players", "About", left=(0, 1, 2))
    for rules in editions:
        stars = "".join(f" {'*' * (notices.index(notice) + 1)}" for notice in rules.notices())
        add_row(table, rules.name + stars, " ".join(map(str, rules.player_counts)), rules.about)
    screen = console()
    screen.print(table)
    for number, notice in enumerate(notices, start=1):
        screen.print(f"{'*' * number} {notice}", style="dim")
    screen.print(
        "\nPlay one with --rules NAME, or start your own: seqsim rules classic > mine.toml"
    )
