"""`seqsim report`."""

import sys

from seqsim.cli import options
from seqsim.cli.output import (
    console,
    examples,
)

EXAMPLES = examples("seqsim report runs/class")


def command(run: options.RunOrStudyPath) -> None:
    """Write the report of a run or a study, as HTML and Markdown with charts."""
    from seqsim.api.reporting import write_report

    (page, cautions), screen = write_report(run), console()
    for caution in cautions:
        print(caution, file=sys.stderr)
    screen.print(f"To read or share: {page}", soft_wrap=True)
    screen.print(
        f"As Markdown, with its charts beside it: {page.with_suffix('.md')}", soft_wrap=True
    )
