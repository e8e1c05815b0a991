"""`seqsim tune`."""

import shlex
from typing import TYPE_CHECKING, Annotated

import typer

from seqsim.cli import options
from seqsim.cli.output import console, examples, print_json, with_bounds

if TYPE_CHECKING:
    from seqsim.studies.tune.tuner import Tuned

EXAMPLES = examples(
    "seqsim tune line-value:attack=1,defend=0 --against blocking",
    "seqsim tune ./mine.py --against expert --param caution=0:2 --games 1M",
)


def command(
    entrant: Annotated[
        str, options.entrant_argument("The strategy, with the values to start from.")
    ],
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="ENTRANT", help="Whom to do well against; else greedy. Repeatable."),
    ] = None,
    params: Annotated[
        list[str] | None,
        typer.Option(
            "--param",
            metavar="NAME[=LOW:HIGH]",
            help="Search only this, within any range given; else every number. Repeatable.",
        ),
    ] = None,
    games: Annotated[str, options.games_option("The most games to play")] = "500k",
    seed: options.Seed = "0",
    players: options.Players = None,
    sides: options.Sides = None,
    rules: options.Rules = "classic",
    board: options.Board = None,
    settings: options.Settings = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    on_error: options.OnError = "stop",
    time_limit: options.TimeLimit = 10,
    as_json: options.Json = False,
) -> None:
    """Search a strategy's parameters, and print the best as an entrant."""
    from seqsim.runs.options import Conditions, parse_count
    from seqsim.studies.tune.tuner import Tuner
    from seqsim.tournament.progress import Progress
    from seqsim.workers.pool import WorkerPool

    setup = options.read_setup(options.read_rules(rules, board, settings), players, sides, seed)
    most_games, opponents = parse_count(games), against or ["greedy"]
    with WorkerPool(Conditions(workers, cluster, on_error, time_limit), Progress()) as pool:
        tuned = Tuner(pool, setup, entrant, opponents, params or []).tune(most_games)
    if not as_json:
        _print_tuned(tuned, opponents)
        return
    print_json(
        {
            "seed": setup.seed,
            "entrant": tuned.entrant,
            "parameters": {name: float(value) for name, value in tuned.values.items()},
            **with_bounds("gain", tuned.gain),
            "games": tuned.fresh_games,
            "search_games": tuned.search_games,
            "before": with_bounds("score", tuned.before),
            "after": with_bounds("score", tuned.after),
        }
    )


def _print_tuned(tuned: "Tuned", opponents: list[str]) -> None:
    from seqsim.plugins.definition import value_text
    from seqsim.report.formats import interval
    from seqsim.report.render.terminal import add_row, heading, new_table
    from seqsim.wording import counted, listed

    screen = console()
    heading(screen, f"Tuned on {counted(tuned.search_games, 'game')} against {listed(opponents)}")
    table = new_table("", "Before", "After")
    for knob in tuned.knobs:
        add_row(table, knob.name, value_text(knob.start), tuned.values[knob.name])
    add_row(table, "Score (95% interval)", interval(tuned.before), interval(tuned.after))
    screen.print(table)
    gain, low, high = (f"{100 * each:+.1f}" for each in tuned.gain)
    verdict = "too small to tell from none"
    if tuned.gain.excludes(0):
        verdict = "a real gain" if tuned.gain.value > 0 else "a loss, so keep the old values"
    screen.print(
        f"On {counted(tuned.fresh_games, 'fresh game')} each, the change is {gain} points "
        f"({low} to {high}): {verdict}.\n"
    )
    screen.print(shlex.quote(tuned.entrant), style="bold", soft_wrap=True)
