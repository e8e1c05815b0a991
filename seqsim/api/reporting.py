"""Writes the report of a run or a study."""

from pathlib import Path
from typing import NamedTuple

from seqsim.api.studies import is_study, open_study
from seqsim.report.render.files import write_page
from seqsim.report.run.analysis import analyse_run
from seqsim.report.run.page import missing_files, run_page
from seqsim.runs.folder import RunFolder, locked
from seqsim.tournament.reading import sound_inventory


class Report(NamedTuple):
    """The HTML file, and what to tell whoever asked for it if the run is unfinished."""

    page: Path
    cautions: list[str]


def write_report(path: Path) -> Report:
    """Writes report.html, report.md and their charts into the folder."""
    if is_study(path):
        return Report(open_study(path).write_report(), [])
    RunFolder.open(path)  # What is not a run is refused before a lock is left in it.
    with locked(path):
        folder = RunFolder.open(path)
        page = write_page(run_page(analyse_run(folder.plan, sound_inventory(folder))), path)
    cautions = [
        f"{path} is unfinished, and its report says so.",
        *missing_files(folder.inventory.missing),
        f"To play the rest: {folder.resume_command()}",
    ]
    return Report(page, cautions if folder.inventory.missing else [])
