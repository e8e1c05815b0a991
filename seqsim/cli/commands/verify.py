"""`seqsim verify`."""

from typing import Annotated

import typer

from seqsim.cli import options
from seqsim.cli.output import console, examples, print_json

EXAMPLES = examples(
    "seqsim verify",
    "seqsim verify --set deck.JD=4 --players 6",
    "seqsim verify --rules dice --out dice-odds",
)


def command(
    games: Annotated[str, options.games_option("Hands to deal, or rolls to make")] = "1M",
    seed: options.Seed = "0",
    players: options.Players = None,
    sides: options.Sides = None,
    rules: options.Rules = "classic",
    board: options.Board = None,
    settings: options.Settings = None,
    out: options.Out = None,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Check often-quoted figures, and the engine's shuffle, against the exact odds."""
    from seqsim.runs.folder import check_unused, new_folder
    from seqsim.runs.options import Conditions, parse_count
    from seqsim.tournament.progress import Progress

    setup = options.read_setup(options.read_rules(rules, board, settings), players, sides, seed)
    count, conditions = parse_count(games), Conditions(workers)
    check_unused(out)

    from seqsim.studies.verify.output import print_page, verification_page, write_verification
    from seqsim.studies.verify.verification import verify

    verification = verify(setup, count, conditions.workers, Progress())
    page = verification_page(verification)
    with new_folder(out, "verify") as folder:
        write_verification(verification, page, folder)
    if as_json:
        print_json({"folder": str(folder), "seed": setup.seed, **verification.summary()})
    else:
        screen = console()
        print_page(screen, page)
        screen.print(f"\nThe report, its charts and CSV files are in {folder}", soft_wrap=True)
    if verification.failures:
        raise typer.Exit(1)
