"""`seqsim resume`."""

from typing import Annotated

from seqsim.cli import options
from seqsim.cli.output import examples, print_run

EXAMPLES = examples("seqsim resume runs/class", "seqsim resume runs/class --games 1M")


def command(
    run: options.RunPath,
    games: Annotated[str | None, options.games_option("Extend to so many games a pairing")] = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    on_error: options.OtherOnError = None,
    time_limit: options.OtherTimeLimit = None,
    as_json: options.Json = False,
) -> None:
    """Finish an interrupted run or study, or extend one."""
    from seqsim.api.tournaments import resume_run

    finished = resume_run(
        run, games=games, workers=workers, cluster=cluster, on_error=on_error, time_limit=time_limit
    )
    print_run(finished, as_json)
