"""`seqsim tournament`."""

from typing import Any

from seqsim.cli import options
from seqsim.cli.output import (
    examples,
    print_run,
)

EXAMPLES = examples(
    "seqsim tournament",
    "seqsim tournament greedy blocking ./mine.py --games 20k",
    "seqsim tournament calm=line-value:attack=0.2 --against greedy --players 4",
)


@options.taking(options.GAME | options.RUNNING)
def command(
    entrants: options.Entrants = None,
    games: options.Games = "100k",
    seed: options.Seed = "0",
    against: options.Against = None,
    out: options.Out = None,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Play a round robin, print the standings and write a run folder."""
    from seqsim.api.tournaments import play_tournament

    shared = options.read(seed, **shared)
    run = play_tournament(entrants or (), games=games, against=against or (), out=out, **shared)
    print_run(run, as_json)
