"""`seqsim verify`."""

from typing import Annotated, Any

import typer

from seqsim.cli import options
from seqsim.cli.output import (
    examples,
    print_json,
    print_verification,
)

EXAMPLES = examples(
    "seqsim verify",
    "seqsim verify --set deck.JD=4 --players 6",
    "seqsim verify --rules dice --out dice-odds",
)


@options.taking(options.GAME | {"workers": options.RUNNING["workers"]})
def command(
    games: Annotated[str, options.games_option("Hands to deal, or rolls to make")] = "1M",
    seed: options.Seed = "0",
    out: options.Out = None,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Check often-quoted figures, and the engine's shuffle, against the exact odds."""
    from seqsim.api.verify import verify_claims

    verified = verify_claims(games=games, out=out, **options.read(seed, **shared))
    if as_json:
        print_json(verified.summary())
    else:
        print_verification(verified.verification, verified.path)
    if verified.verification.failures:
        raise typer.Exit(1)
