"""`seqsim resume`."""

from typing import Annotated

from seqsim.cli import options
from seqsim.cli.output import (
    examples,
    print_run,
    print_study,
)

EXAMPLES = examples("seqsim resume runs/class", "seqsim resume runs/class --games 1M")


def command(
    run: options.RunOrStudyPath,
    games: Annotated[str | None, options.games_option("Extend to so many games a pairing")] = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    on_error: options.OtherOnError = None,
    time_limit: options.OtherTimeLimit = None,
    as_json: options.Json = False,
) -> None:
    """Finish an interrupted run or study, or extend one."""
    from seqsim.api.studies import Study, resume

    finished = resume(
        run, games=games, workers=workers, cluster=cluster, on_error=on_error, time_limit=time_limit
    )
    if isinstance(finished, Study):
        print_study(finished, as_json)
    else:
        print_run(finished, as_json)
