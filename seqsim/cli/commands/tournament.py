"""`seqsim tournament`."""

from seqsim.cli import options
from seqsim.cli.output import examples, print_run

EXAMPLES = examples(
    "seqsim tournament",
    "seqsim tournament greedy blocking ./mine.py --games 20k",
    "seqsim tournament calm=line-value:attack=0.2 --against greedy --players 4",
)


def command(
    entrants: options.Entrants = None,
    games: options.Games = "100k",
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
    """Play a round robin, print the standings and write a run folder."""
    from seqsim.api.tournaments import play_tournament
    from seqsim.games.rulebook import parse_settings

    run = play_tournament(
        entrants or (),
        games=games,
        seed=options.read_seed(seed),
        against=against or (),
        players=players,
        sides=sides,
        rules=rules,
        board=board,
        settings=parse_settings(settings or []),
        out=out,
        workers=workers,
        cluster=cluster,
        on_error=on_error,
        time_limit=time_limit,
    )
    print_run(run, as_json)
