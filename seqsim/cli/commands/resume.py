"""`seqsim resume`."""

from typing import TYPE_CHECKING, Annotated

from seqsim.cli import options
from seqsim.cli.output import console, examples, print_json, print_run

if TYPE_CHECKING:
    from seqsim.api.studies import Study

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
    from seqsim.api.studies import Study, is_study, resume_study
    from seqsim.api.tournaments import resume_run

    resume = resume_study if is_study(run) else resume_run
    finished = resume(
        run, games=games, workers=workers, cluster=cluster, on_error=on_error, time_limit=time_limit
    )
    if isinstance(finished, Study):
        print_study(finished, as_json)
    else:
        print_run(finished, as_json)


def print_study(study: "Study", as_json: bool) -> None:
    """A study's findings, and where to find more."""
    if as_json:
        print_json(study.summary())
        return
    from seqsim.studies.sweep.findings import SweepFindings
    from seqsim.studies.sweep.text import print_sweep
    from seqsim.studies.tips.text import print_tips

    screen = console()
    if isinstance(study.findings, SweepFindings):
        print_sweep(screen, study.findings)
    else:
        print_tips(screen, study.findings)
    screen.print(f"\nThe report, with charts, is {study.path / 'report.html'}", soft_wrap=True)
