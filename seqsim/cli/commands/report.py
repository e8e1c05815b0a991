"""`seqsim report`."""

import sys
from pathlib import Path

from seqsim.cli import options
from seqsim.cli.output import console, examples

EXAMPLES = examples("seqsim report runs/class")


def command(run: options.RunOrStudyPath) -> None:
    """Write the report of a run or a study, as HTML and Markdown with charts."""
    from seqsim.api.studies import is_study, write_study_report

    page = write_study_report(run) if is_study(run) else _report_run(run)
    screen = console()
    screen.print(f"To read or share: {page}", soft_wrap=True)
    screen.print(
        f"As Markdown, with its charts beside it: {page.with_suffix('.md')}", soft_wrap=True
    )


def _report_run(path: Path) -> Path:
    from seqsim.api.run import open_run
    from seqsim.report.run.page import missing_files
    from seqsim.runs.folder import command

    run = open_run(path)
    page = run.write_report()
    if not run.finished:
        print(f"{path} is unfinished, and its report says so.", file=sys.stderr)
        print(*missing_files(run._inventory.missing), sep="\n", file=sys.stderr)
        print(f"To play the rest: {command('resume', path)}", file=sys.stderr)
    return page
