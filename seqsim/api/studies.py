"""Plays a study (a sweep, or the tips), finishes one, or opens one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

import polars as pl

from seqsim.api.arguments import entrant_list, varied_list
from seqsim.api.life_cycle import play, resumed, started
from seqsim.api.report import Report, check_replay, write_run_report
from seqsim.api.result import Result
from seqsim.api.seeds import settle_seed
from seqsim.api.tournaments import Resumed, resume_folder
from seqsim.errors import InputError
from seqsim.files import PathLike
from seqsim.games.rulebook import BoardSource, RulesSource, Settings, load_rules
from seqsim.games.spec import find_game
from seqsim.paths import out_folder, user_path
from seqsim.plugins.entrant_text import Entrants
from seqsim.plugins.teams import parse_team
from seqsim.report.page import Page
from seqsim.report.render.csv_file import write_csv
from seqsim.runs.folder import PLAN_FILE, check_unused
from seqsim.runs.options import (
    DEFAULT_TIME_LIMIT,
    Conditions,
    TableOptions,
    TableSetup,
    parse_count,
)
from seqsim.runs.plan import PlannedRun
from seqsim.shell import command
from seqsim.studies.folder import RESULTS_FILE, STUDY_FILE, AnyPlan, StudyFolder
from seqsim.studies.sweep.findings import SweepFindings, sweep_findings
from seqsim.studies.sweep.planning import blaming, plan_sweep, swept_tables
from seqsim.studies.tips.findings import TipsFindings, tips_findings
from seqsim.studies.tips.readings import plan_tips
from seqsim.tournament.entering import read_entrant
from seqsim.tournament.planning import plan_run
from seqsim.wording import counted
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


def play_sweep(
    entrants: Entrants | Mapping[str, PathLike] = (),
    *,
    vary: str | Sequence[str] | Mapping[str, Iterable[object]],
    games: int | str = 20_000,
    seed: int | str | None = None,
    against: Entrants | Mapping[str, PathLike] = (),
    players: int | None = None,
    sides: int | None = None,
    rules: RulesSource = "classic",
    board: BoardSource | None = None,
    settings: Settings | None = None,
    out: PathLike | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    on_error: str = "stop",
    time_limit: float = DEFAULT_TIME_LIMIT,
    start_limit: float | None = None,
    memory_limit: int | str = "2G",
    warnings: int = 1,
    trust: bool | None = None,
    quiet: bool = False,
) -> Study:
    """Plays a tournament under each value of a rule, as `seqsim sweep` does.

    `vary` is "hand=3,5,7" or {"hand": [3, 5, 7]}. With several keys, every combination is played.
    """
    conditions = Conditions(
        workers, cluster, on_error, time_limit, quiet, start_limit, memory_limit, warnings, trust
    )
    field, opponents = entrant_list(entrants, "entrants"), entrant_list(against, "against")
    seed = settle_seed(seed, [*field, *opponents], conditions.trust, quiet)
    table = TableOptions(seed, players, sides, rules, board, settings)
    with WorkerPool(conditions) as pool:
        return sweep_on(pool, table, varied_list(vary), field, opponents, parse_count(games), out)


def sweep_on(
    pool: WorkerPool,
    table: TableOptions,
    varied: Sequence[str],
    field: Sequence[str],
    opponents: Sequence[str],
    games: int,
    out: PathLike | None,
) -> Study:
    """A sweep, on workers that outlive it."""
    named = field or find_game(load_rules(table.rules).game).default_field
    plan = plan_sweep(varied, games, [parse_team(it) for it in (*named, *opponents)])
    out = _unused_folder(out)
    tables, runs = swept_tables(plan, table, field, opponents, partial(read_entrant, pool)), []
    for comparison, swept in zip(plan.comparisons, tables, strict=True):
        with blaming(plan.settings(comparison)):
            runs.append(plan_run(pool, *swept, plan.games))
    return _start(pool, plan, runs, out)


def measure_tips(
    *,
    games: int | str = 30_000,
    seed: int | str = 0,
    players: int | None = None,
    sides: int | None = None,
    rules: RulesSource = "classic",
    board: BoardSource | None = None,
    settings: Settings | None = None,
    out: PathLike | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    on_error: str = "stop",
    time_limit: float = DEFAULT_TIME_LIMIT,
    quiet: bool = False,
) -> Study:
    """Plays each reading of each tip against its control, as `seqsim tips` does."""
    conditions = Conditions(workers, cluster, on_error, time_limit, quiet)
    setup = TableOptions(seed, players, sides, rules, board, settings).setup()
    count = parse_count(games)
    with WorkerPool(conditions) as pool:
        return tips_on(pool, setup, count, out)


def tips_on(pool: WorkerPool, setup: TableSetup, games: int, out: PathLike | None) -> Study:
    """A study of the tips, on workers that outlive it."""
    plan, readings = plan_tips(setup.rules, games)
    out = _unused_folder(out)
    pairs = [reading.entrants() for reading in readings]
    runs = [plan_run(pool, setup, [changed], [others], games) for changed, others in pairs]
    return _start(pool, plan, runs, out)


def resume(path: PathLike, *, games: int | str | None = None, **changes: Any) -> Resumed | Study:
    """Plays what a run or a study lacks. The options are those of `resume_run`."""
    if not is_study(path):
        return resume_folder(path, games, **changes)
    with resumed(StudyFolder.open(user_path(path, "path")), games, **changes) as (pool, folder):
        return _finish(pool, folder)


def write_report(path: Path, replay: str = "bundled", trust: bool | None = None) -> Report:
    """Writes the report of a run or a study into its folder."""
    path = user_path(path, "path")
    if not is_study(path):
        return write_run_report(path, replay, trust)
    check_replay(replay)
    return Report(open_study(path).write_report(), [])


def _unused_folder(given: PathLike | None) -> Path | None:
    out = out_folder(given)
    if out and is_study(out):
        raise InputError(
            f"{out} already holds a study. Give --out a new or empty folder, or go on with it: "
            f"{command('resume', out)}"
        )
    check_unused(out)
    return out


def _start(
    pool: WorkerPool, plan: AnyPlan, runs: Sequence[PlannedRun], out: PathLike | None
) -> Study:
    with started(pool, out, plan.kind, lambda path: StudyFolder.create(path, plan, runs)) as folder:
        return _finish(pool, folder)


def _finish(pool: WorkerPool, folder: StudyFolder) -> Study:
    play(pool, folder)
    study = Study(folder)
    study.write_report()
    from seqsim.report.charts.fonts import font_cautions  # It needs matplotlib.

    for caution in font_cautions(name for run in folder.runs for name in run.plan.names):
        pool.progress.notice(caution)
    write_csv(study.table, folder.path / RESULTS_FILE)
    return study
