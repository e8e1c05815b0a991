"""Writes a run's report."""

from pathlib import Path

from seqsim.report.page import write_page
from seqsim.report.run_page import run_page
from seqsim.stats.folding import sound_inventory
from seqsim.stats.survey import survey_run
from seqsim.tournament.folder import RunFolder, locked


def write_report(path: Path) -> Path:
    """Writes report.html, report.md and their charts into a run's folder, and returns the first."""
    with locked(path):
        folder = RunFolder.open(path)
        survey = survey_run(folder.plan, sound_inventory(folder))
        return write_page(run_page(survey), path)
