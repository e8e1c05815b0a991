"""Writes a run's report."""

from pathlib import Path
from typing import TYPE_CHECKING

from seqsim.report.page import write_page
from seqsim.report.run_page import run_page
from seqsim.stats.folding import sound_inventory
from seqsim.stats.survey import survey_run
from seqsim.tournament.folder import RunFolder, locked

if TYPE_CHECKING:
    from seqsim.api.run import Run


def write_report(run: "Run") -> Path:
    """Writes report.html, report.md and their charts into a run's folder, and returns the first."""
    with locked(run.path):
        folder = RunFolder.open(run.path)  # It may have been resumed since `run` was opened.
        survey = survey_run(folder.plan, sound_inventory(folder))
        return write_page(run_page(survey), run.path)
