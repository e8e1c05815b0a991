"""`seqsim tips`."""

from typing import Annotated, Any

from seqsim.cli import options
from seqsim.cli.output import (
    examples,
    print_study,
)

EXAMPLES = examples(
    "seqsim tips", "seqsim tips --players 3", "seqsim tips --rules kids --games 10k"
)


@options.taking(options.GAME | options.RUNNING)
def command(
    games: Annotated[str, options.games_option("Games for each comparison")] = "30k",
    seed: options.Seed = "0",
    out: options.Out = None,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Measure what each of six common tips is worth, to a beginner and an expert."""
    from seqsim.api.studies import measure_tips

    print_study(measure_tips(games=games, out=out, **options.read(seed, **shared)), as_json)
