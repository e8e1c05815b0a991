"""`seqsim sweep`."""

from typing import Annotated

import typer

from seqsim.cli import options
from seqsim.cli.commands.resume import print_study
from seqsim.cli.output import examples
from seqsim.errors import InputError

EXAMPLES = examples(
    "seqsim sweep --vary hand=3,5,7",
    "seqsim sweep blocking --vary players=2,3,4,6",
    "seqsim sweep blocking --against greedy --vary rules=classic,kids",
)


def command(
    vary: Annotated[
        list[str],
        typer.Option(
            metavar="KEY=A,B,C",
            help="Any rule, or players, sides, rules or board, with 2 to 24 values.",
            show_default=False,
        ),
    ],
    entrants: options.Entrants = None,
    games: Annotated[str, options.games_option("Games for each pairing and value")] = "20k",
    seed: options.Seed = "0",
    against: options.Against = None,
    players: options.Players = None,
    sides: options.Sides = None,
    rules: options.Rules = "classic",
    board: options.Board = None,
    settings: options.Settings = None,
    out: options.Out = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    on_error: options.OnError = "stop",
    time_limit: options.TimeLimit = 10,
    as_json: options.Json = False,
) -> None:
    """Play the same deals under each value of a rule, and say what changes."""
    from seqsim.api.studies import play_sweep
    from seqsim.games.rulebook import parse_settings
    from seqsim.runs.options import Conditions, parse_count
    from seqsim.studies.sweep.planning import GameOptions
    from seqsim.tournament.progress import Progress
    from seqsim.workers.pool import WorkerPool

    if len(vary) > 1:
        raise InputError("A sweep varies one key. Give --vary once, and fix others with --set.")
    count, changes = parse_count(games), parse_settings(settings or [])
    fixed = GameOptions(options.read_seed(seed), players, sides, rules, board, changes)
    with WorkerPool(Conditions(workers, cluster, on_error, time_limit), Progress()) as pool:
        study = play_sweep(pool, vary[0], fixed, count, entrants or (), against or (), out)
    print_study(study, as_json)
