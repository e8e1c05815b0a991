"""Writes a run's report."""

from pathlib import Path

from seqsim.report.page import write_page
from seqsim.report.run.page import run_page
from seqsim.runs.folder import RunFolder, locked
from seqsim.stats.run_analysis import analyse_run
from seqsim.tournament.reading import sound_inventory


def write_report(path: Path) -> Path:
    """Writes report.html, report.md and their charts into a run's folder, and returns the first."""
    with locked(path):
        folder = RunFolder.open(path)
        analysis = analyse_run(folder.plan, sound_inventory(folder))
        return write_page(run_page(analysis), path)
