"""`seqsim replay`."""

from typing import Annotated

import typer

from seqsim.cli import options
from seqsim.cli.output import console, examples, print_json

EXAMPLES = examples("seqsim replay runs/class 17", "seqsim replay runs/class 0-999 --json")


def command(
    run: options.RunPath,
    games: Annotated[
        list[str],
        typer.Argument(metavar="GAME", help="An id, or a range such as 0-999.", show_default=False),
    ],
    boards: Annotated[
        bool,
        typer.Option("--boards", metavar=options.NO_VALUE, help="Draw the table after every move."),
    ] = False,
    time_limit: options.OtherTimeLimit = None,
    as_json: options.Json = False,
) -> None:
    """Show games of a run, move by move."""
    from seqsim.runs.folder import RunFolder
    from seqsim.runs.options import Conditions
    from seqsim.tournament.progress import Progress
    from seqsim.tournament.replaying import parse_game_ids, replay
    from seqsim.workers.pool import WorkerPool

    folder = RunFolder.open(run)
    plan, screen = folder.plan, console()
    ids = parse_game_ids(games, plan.games)
    limit = plan.time_limit if time_limit is None else time_limit
    with WorkerPool(Conditions(workers=1, time_limit=limit), Progress()) as pool:
        pool.log.on_printed = pool.progress.say
        for transcript in replay(pool, folder, ids):
            if as_json:
                print_json(transcript)
                continue
            for picture in plan.game.draw(plan.rules, transcript, every_move=boards):
                screen.print(picture)
