"""`seqsim tips`."""

from typing import Annotated

from seqsim.cli import options
from seqsim.cli.commands.resume import print_study
from seqsim.cli.output import examples

EXAMPLES = examples(
    "seqsim tips", "seqsim tips --players 3", "seqsim tips --rules kids --games 10k"
)


def command(
    games: Annotated[str, options.games_option("Games for each comparison")] = "30k",
    seed: options.Seed = "0",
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
    """Measure what each of six common tips is worth, to a beginner and an expert."""
    from seqsim.api.studies import play_tips
    from seqsim.runs.options import Conditions, parse_count
    from seqsim.tournament.progress import Progress
    from seqsim.workers.pool import WorkerPool

    count = parse_count(games)
    setup = options.read_setup(options.read_rules(rules, board, settings), players, sides, seed)
    with WorkerPool(Conditions(workers, cluster, on_error, time_limit), Progress()) as pool:
        study = play_tips(pool, setup, count, out)
    print_study(study, as_json)
