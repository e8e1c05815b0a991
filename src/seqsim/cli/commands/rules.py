"""The commands for someone who changes the rules."""

import sys
from typing import Annotated, Any

import typer

from seqsim.cli import options
from seqsim.cli.options import Panel
from seqsim.cli.output import print_json, show

panel = Panel("Try a rule change")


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
    """List the editions, or check one and print it as a file to edit."""
    from seqsim.games.rulebook import describe
    from seqsim.rules.toml_file import to_toml
    from seqsim.studies.editions import Editions, check_rules

    if source is None and not (board or settings):
        show(Editions(), as_json)
        return
    checked = check_rules(source, board, settings or [])
    if as_json:
        print_json(checked.model_dump(mode="json"))
        return
    print(to_toml(checked), end="", flush=True)
    # Last, so that it stays in sight below a long file, and apart, so that it is not saved with it.
    print(f"\nUnderstood as {describe(checked)}", file=sys.stderr)


@panel.command(
    "seqsim sweep --vary hand=3,5,7",
    "seqsim sweep blocking --vary players=2,3,4,6 --vary locks=true,false",
    "seqsim sweep expert beginner --vary expert:handicap.hand=2,3,5,7",
    "seqsim sweep blocking --against greedy --vary rules=classic,kids",
    shared=options.GAME | options.RUNNING | options.BOTS,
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
    seed: options.BotSeed = None,
    against: options.Against = None,
    out: options.Out = None,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Play the same deals under each value of a rule, and compare."""
    from seqsim.studies.sweep.playing import play_sweep

    shared = options.read_for_bots(seed, **shared)
    study = play_sweep(
        entrants or (), vary=vary, games=games, against=against or (), out=out, **shared
    )
    show(study, as_json)
