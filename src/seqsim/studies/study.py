"""What sweeps and the tips share: several runs in one folder, with one result."""

from collections.abc import Callable, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

import polars as pl

from seqsim.errors import InputError
from seqsim.files import PathLike, out_folder, user_path
from seqsim.plans.plan import Plan
from seqsim.report.page import Page
from seqsim.report.render.csv_file import write_csv
from seqsim.runs.folder import PLAN_FILE, check_unused
from seqsim.studies.folder import RESULTS_FILE, STUDY_FILE, AnyPlan, StudyFolder
from seqsim.studies.life_cycle import play, started
from seqsim.studies.report import Report, check_replay, write_run_report
from seqsim.studies.result import Result
from seqsim.studies.sweep.findings import SweepFindings, sweep_findings
from seqsim.studies.tips.findings import TipsFindings, tips_findings
from seqsim.wording import command, counted
from seqsim.workers.pool import WorkerPool


class _Kind(NamedTuple):
    """Pages are named and not imported, since matplotlib would hold up the first game."""

    measure: Callable[..., SweepFindings | TipsFindings]
    page_at: str
    screen_at: str


_KINDS = {
    "sweep": _Kind(sweep_findings, "sweep.page:sweep_page", "sweep.page:sweep_screen"),
    "tips": _Kind(tips_findings, "tips.page:tips_page", "tips.page:tips_screen"),
}


class Study(Result):
    """A finished sweep, or study of the tips."""

    def __init__(self, folder: StudyFolder) -> None:
        self._path, self._kind = folder.path, folder.plan.kind
        self._findings = _KINDS[self._kind].measure(folder.plan, folder.runs)

    @property
    def path(self) -> Path:
        """The study's folder."""
        return self._path

    @property
    def table(self) -> pl.DataFrame:
        """A row for each comparison. Its `run` names the folder of its games, within `path`."""
        return self._findings.table()

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim sweep --json` or `seqsim tips --json` prints."""
        return {"study": str(self.path), **self._findings.to_json()}

    def write_report(self) -> Path:
        """Writes the report and its charts into the folder, and returns the HTML file."""
        from seqsim.report.render.files import write_page  # It needs matplotlib.

        return write_page(self._page(), self.path)

    def _page(self) -> Page:
        return self._made_by(_KINDS[self._kind].page_at)

    def _screen(self) -> Page:
        return self._made_by(_KINDS[self._kind].screen_at)

    def _made_by(self, maker_at: str) -> Page:
        page: Page = resolve_name(f"seqsim.studies.{maker_at}")(self._findings)
        return page

    def _footer(self) -> str:
        return f"The report, with charts, is {self.path / 'report.html'}"

    def _brief(self) -> str:
        return f"{self.path}: {self._kind}, {counted(self.summary()['games'], 'game')}"


def findings_of(study: Study) -> SweepFindings | TipsFindings:
    """All that a study found, for seqsim's own use: it is no part of the public API."""
    return study._findings  # noqa: SLF001


def is_study(path: PathLike) -> bool:
    """Whether a folder is a study's, rather than one run's."""
    return (user_path(path, "path") / STUDY_FILE).is_file()


def open_study(path: PathLike) -> Study:
    """Opens the folder of a finished sweep, or of the tips. None of the entrants' code is run."""
    path = user_path(path, "path")
    if not is_study(path):
        is_run = (path / PLAN_FILE).is_file()
        fix = (
            "It is a run, so use open_run." if is_run else "Give the folder of a sweep or of tips."
        )
        raise InputError(f"{path} is not a study: it has no {STUDY_FILE}. {fix}")
    return Study(StudyFolder.open(path))


def write_report(path: Path, replay: str = "bundled", trust: bool | None = None) -> Report:
    """Writes the report of a run or a study into its folder."""
    path = user_path(path, "path")
    if not is_study(path):
        return write_run_report(path, replay, trust)
    check_replay(replay)
    return Report(open_study(path).write_report(), [])


def unused_folder(given: PathLike | None) -> Path | None:
    """The folder that `out` names, unless it holds anything."""
    out = out_folder(given)
    if out and is_study(out):
        raise InputError(
            f"{out} already holds a study. Give --out a new or empty folder, or go on with it: "
            f"{command('resume', out)}"
        )
    check_unused(out)
    return out


def start_study(
    pool: WorkerPool, plan: AnyPlan, runs: Sequence[Plan], out: PathLike | None
) -> Study:
    """Makes a study's folder, and plays it."""
    with started(pool, out, plan.kind, lambda path: StudyFolder.create(path, plan, runs)) as folder:
        return finish_study(pool, folder)


def finish_study(pool: WorkerPool, folder: StudyFolder) -> Study:
    """Plays a locked study to its end, and writes its results."""
    play(pool, folder)
    study = Study(folder)
    study.write_report()
    from seqsim.report.charts.style import font_cautions  # It needs matplotlib.

    for caution in font_cautions(name for run in folder.runs for name in run.plan.names):
        pool.progress.notice(caution)
    write_csv(study.table, folder.path / RESULTS_FILE)
    return study
