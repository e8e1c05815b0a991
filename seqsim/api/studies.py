"""Plays a study (a sweep, or the tips), finishes one, or reports on one."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seqsim.api.run import Run
from seqsim.api.tournaments import STANDINGS_FILE, reopen, resumed_conditions, under
from seqsim.errors import InputError, RunError
from seqsim.files import PathLike
from seqsim.report.render.csv_file import write_csv, write_standings
from seqsim.runs.folder import LOG_FILE, RunFolder, check_unused, command, locked, new_folder
from seqsim.runs.options import TableSetup, parse_count
from seqsim.runs.store import take_inventory
from seqsim.studies.folder import STUDY_FILE, StudyFolder, StudyPlan, SweepPlan
from seqsim.studies.sweep.findings import SweepFindings, sweep_findings
from seqsim.studies.sweep.planning import GameOptions, blaming, plan_sweep, swept_setups
from seqsim.studies.tips.findings import TipsFindings, tips_findings
from seqsim.studies.tips.readings import plan_tips
from seqsim.tournament.planning import Draft
from seqsim.tournament.progress import Progress
from seqsim.tournament.running import play_missing, resumable
from seqsim.workers.pool import WorkerPool

RESULTS_FILE = "results.csv"


@dataclass(frozen=True)
class Study:
    """A finished study: its folder, and what it found."""

    path: Path
    findings: SweepFindings | TipsFindings

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {"study": str(self.path), **self.findings.to_json()}


def is_study(path: PathLike) -> bool:
    """Whether a folder is a study's, rather than one run's."""
    return (Path(path) / STUDY_FILE).is_file()


def open_study(path: PathLike) -> Study:
    """Measures a finished study. None of the entrants' code is run."""
    folder = StudyFolder.open(Path(path))
    if isinstance(folder.plan, SweepPlan):
        return Study(folder.path, sweep_findings(folder.plan, folder.runs()))
    return Study(folder.path, tips_findings(folder.plan, folder.runs()))


def write_study_report(path: PathLike) -> Path:
    """Writes a finished study's report and charts, and returns the HTML file."""
    return _write_report(open_study(path))


def play_sweep(
    pool: WorkerPool,
    vary: str,
    options: GameOptions,
    games: int,
    entrants: Sequence[str] = (),
    against: Sequence[str] = (),
    out: Path | None = None,
) -> Study:
    """Plays a tournament under each value of `KEY=A,B,C`, as `seqsim sweep` does."""
    plan = plan_sweep(vary, games)
    settings = swept_setups(plan, options)
    _check_unused(out)
    drafts = []
    for comparison, setup in zip(plan.comparisons, settings, strict=True):
        with blaming(plan.key, comparison.value):
            drafts.append(pool.draft(setup, entrants, against, games))
    return _start(pool, plan, drafts, out)


def play_tips(pool: WorkerPool, setup: TableSetup, games: int, out: Path | None = None) -> Study:
    """Plays each reading of each tip against its control, as `seqsim tips` does."""
    plan, readings = plan_tips(setup.rules, games)
    _check_unused(out)
    pairs = [reading.entrants() for reading in readings]
    drafts = [pool.draft(setup, [changed], [others], games) for changed, others in pairs]
    return _start(pool, plan, drafts, out)


def resume_study(
    path: Path,
    *,
    games: int | str | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    on_error: str | None = None,
    time_limit: float | None = None,
) -> Study:
    """Plays what a study lacks; `games` extends every comparison. Other options default to its."""
    count = None if games is None else parse_count(games)
    first = StudyFolder.open(path).runs()[0].plan
    conditions = resumed_conditions(first, workers, cluster, on_error, time_limit)
    with locked(path), WorkerPool(conditions, Progress()) as pool:
        folder = StudyFolder.open(path)
        with resumable(pool, path):
            return _finish(pool, folder, count or folder.plan.games)


def _check_unused(out: Path | None) -> None:
    if out and is_study(out):
        raise InputError(
            f"{out} already holds a study. Give --out a new or empty folder, or go on with it: "
            f"{command('resume', out)}"
        )
    check_unused(out)


def _start(pool: WorkerPool, plan: StudyPlan, drafts: Sequence[Draft], out: Path | None) -> Study:
    with new_folder(out, plan.kind) as path:
        folder = StudyFolder.create(path, plan, drafts)
        with resumable(pool, path), _locking(folder):
            return _play(pool, folder, folder.runs())


def _finish(pool: WorkerPool, folder: StudyFolder, games: int) -> Study:
    if games < folder.plan.games:
        raise InputError(
            f"{folder.path} already plans {folder.plan.games:,} games a pairing, and a study can "
            "only grow. Give more with --games, or leave it out."
        )
    with _locking(folder):
        runs = folder.runs()
        for run in runs:  # What any run would refuse is refused before one of them is changed.
            run.sources()
            run.plan.with_games(games)
        if games > folder.plan.games:
            # Saved first, so that an extension which is cut short is taken up again.
            folder = StudyFolder(folder.path, folder.plan.model_copy(update={"games": games}))
            folder.save()
            (folder.path / RESULTS_FILE).unlink(missing_ok=True)  # Only a finished study has one.
        return _play(pool, folder, [_reopen(pool, run, games) for run in runs])


def _reopen(pool: WorkerPool, run: RunFolder, games: int) -> RunFolder:
    """Readies one run. One that was never begun has lost no files, so none are named."""
    games = max(games, run.plan.games_per_pairing)
    if (run.path / LOG_FILE).exists() or any(run.games.glob("*")):
        return reopen(pool, run.path, games)
    run.save(under(pool.conditions, run.plan.with_games(games)))
    return run


def _locking(folder: StudyFolder) -> ExitStack:
    """Locks every run, since each can also be resumed by itself."""
    with ExitStack() as locks:
        for run in folder.runs():
            locks.enter_context(locked(run.path))
        return locks.pop_all()


def _play(pool: WorkerPool, folder: StudyFolder, runs: Sequence[RunFolder]) -> Study:
    with pool.progress.counting(sum(map(_games_missing, runs))):
        for run in runs:
            try:
                play_missing(pool, run)
            except RunError as error:
                part, whole = command("resume", run.path), command("resume", folder.path)
                raise RunError(str(error).replace(part, whole)) from None
            withdrawn = run.plan.withdrawal_reasons
            write_standings(Run(run)._results, withdrawn, run.path / STANDINGS_FILE)
    study = open_study(folder.path)
    _write_report(study)
    write_csv(study.findings.table(), folder.path / RESULTS_FILE)
    return study


def _games_missing(run: RunFolder) -> int:
    return run.plan.games - take_inventory(run.games, run.plan).deals * len(run.plan.seatings)


def _write_report(study: Study) -> Path:
    # Imported only now, since matplotlib would hold up the first game.
    from seqsim.report.page import write_page
    from seqsim.studies.sweep.page import sweep_page
    from seqsim.studies.tips.page import tips_page

    found = study.findings
    page = sweep_page(found) if isinstance(found, SweepFindings) else tips_page(found)
    return write_page(page, study.path)
