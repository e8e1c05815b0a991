"""What runs and studies both go through: a folder is started or resumed, then played.

A study is a folder of several runs, and a run is a folder of one.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from seqsim.errors import InputError, RunError
from seqsim.files import PathLike, remove
from seqsim.interrupts import interrupts_held
from seqsim.plans.options import PLANNED_CONDITIONS, Conditions, parse_count
from seqsim.plans.plan import shown_names
from seqsim.report.render.csv_file import write_standings
from seqsim.runs.folder import LOG_FILE, RunFolder, locked, new_folder
from seqsim.runs.playing import clear_damage, mention_edited, play_missing
from seqsim.studies.folder import RESULTS_FILE, StudyFolder
from seqsim.studies.run import STANDINGS_FILE, Run, run_results
from seqsim.wording import command
from seqsim.workers.pool import WorkerPool

Folder = TypeVar("Folder", RunFolder, StudyFolder)


@contextmanager
def started(
    pool: WorkerPool, out: PathLike | None, kind: str, fill: Callable[[Path], Folder]
) -> Iterator[Folder]:
    """A new folder, filled and locked. Without `out`, it is named for the time and the `kind`."""
    with new_folder(out, kind) as path, ExitStack() as held:
        with interrupts_held():  # Once there is a folder, Ctrl-C says how to go on with it.
            folder = fill(path)
            held.enter_context(_resumable(pool, path))
        _lock_runs(held, folder)
        yield folder


@contextmanager
def resumed(
    folder: Folder, games: int | str | None, trust: bool | None = None, **changes: Any
) -> Iterator[tuple[WorkerPool, Folder]]:
    """A folder, locked and reopened, with workers under its own conditions but for `changes`."""
    plan = _runs(folder)[0].plan
    if plan.league:
        raise InputError(f"{folder.path} is a league. To go on: {command('league', folder.path)}")
    own = {key: getattr(plan, key) for key in PLANNED_CONDITIONS}
    given = {key: value for key, value in changes.items() if value is not None}
    conditions = Conditions(**own | given, trusts=trust)
    count = None if games is None else parse_count(games)
    with locked(folder.path), ExitStack() as held:
        _lock_runs(held, folder)
        with WorkerPool(conditions) as pool, _resumable(pool, folder.path):
            folder = folder.open(folder.path)  # It may have changed before it was locked.
            reopen(pool, folder, count)
            for run in _runs(folder):
                mention_edited(run, pool.progress.notice)
            yield pool, folder


def reopen(pool: WorkerPool, folder: Folder, games: int | None) -> None:
    """Readies a locked folder for so many games a pairing, under the pool's conditions."""
    games = _grown(folder, games)
    # What any run would refuse is refused before anything is changed.
    plans = [run.plan.with_games(max(games, run.plan.games_per_pairing)) for run in _runs(folder)]
    for run, plan in zip(_runs(folder), plans, strict=True):
        if run.store.games < plan.games:
            run.planned(pool.conditions.trust)
    if isinstance(folder, StudyFolder) and games > folder.plan.games:
        # Saved first, so that an extension which is cut short is taken up again.
        folder.save(folder.plan.model_copy(update={"games": games}))
        remove_results(folder.path)
    for run, plan in zip(_runs(folder), plans, strict=True):
        # A run that its study never came to has lost no files, so none are named.
        if not run.study or (run.path / LOG_FILE).exists() or any(run.games.glob("[!.]*.parquet*")):
            clear_damage(run, pool.progress.notice)
        if run.store.games < plan.games:
            remove_results(run.path)
        run.save(plan.model_copy(update=pool.conditions.planned))


def remove_results(path: Path) -> None:
    """More games will outdate them."""
    for name in (STANDINGS_FILE, RESULTS_FILE, "report.html", "report.md"):
        remove(path / name)
    for made in (*path.glob("charts/*.png"), *path.glob("feedback/*.html")):
        remove(made)


def play(pool: WorkerPool, folder: Folder) -> list[Run]:
    """Plays each run of a locked folder to its end, and writes its standings."""
    runs, finished = _runs(folder), []
    stored = sum(run.store.games for run in runs)
    with pool.progress.counting(sum(run.plan.games for run in runs), done=stored):
        for run in runs:
            play_missing(pool, run)
            finished.append(Run(run, pool.conditions.trust))
            results, withdrawn = run_results(finished[-1]), run.plan.withdrawal_reasons
            write_standings(results, withdrawn, run.path / STANDINGS_FILE)
    return finished


def _runs(folder: Folder) -> list[RunFolder]:
    return folder.runs if isinstance(folder, StudyFolder) else [folder]


def _lock_runs(held: ExitStack, folder: Folder) -> None:
    """A study's runs have locks of their own, since each can also be resumed by itself."""
    for run in _runs(folder):
        if run.study:
            held.enter_context(locked(run.path))


def _grown(folder: Folder, games: int | None) -> int:
    """The games a pairing that a folder is to have."""
    if isinstance(folder, StudyFolder):
        kind, planned = "study", folder.plan.games
    else:
        kind, planned = "run", folder.plan.games_per_pairing
        games = games and folder.plan.with_games(games).games_per_pairing
    if games and games < planned:
        raise InputError(
            f"{folder.path} already plans {planned:,} games a pairing, and a {kind} can only grow. "
            "Give more with --games, or leave it out."
        )
    return games or planned


@contextmanager
def _resumable(pool: WorkerPool, path: Path) -> Iterator[None]:
    """Says how to go on with a folder if its games are interrupted, or the disk fails."""
    try:
        yield
    except KeyboardInterrupt:
        pool.progress.say(f"Interrupted. To go on: {_resume(pool, path)}")
        raise
    except OSError as error:
        raise RunError(
            f"{path} could not be written: {error.strerror or error}. The games stored so far "
            f"are kept. Mend that, then go on: {_resume(pool, path)}"
        ) from None


def _resume(pool: WorkerPool, path: Path) -> str:
    return command("resume", path, *["--trust"] * pool.conditions.needs_flag)


def finish_run(pool: WorkerPool, folder: RunFolder) -> Run:
    """Plays a locked run to its end, and writes its standings and charts."""
    [run] = play(pool, folder)
    # Imported only now, since matplotlib would hold up the first game.
    from seqsim.report.charts.scores import write_charts
    from seqsim.report.charts.style import font_cautions

    write_charts(run_results(run).renamed(shown_names(folder.plan)), folder.path / "charts")
    for caution in font_cautions(folder.plan.names):
        pool.progress.notice(caution)
    return run
