"""Plays a study (a sweep, or the tips), finishes one, or opens one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from seqsim.api.life_cycle import play, read_options, resumed, started
from seqsim.api.run import Report, write_run_report
from seqsim.api.tournaments import Resumed, resume_folder
from seqsim.errors import InputError
from seqsim.files import PathLike
from seqsim.games.rulebook import load_rules
from seqsim.games.spec import find_game
from seqsim.paths import out_folder, user_path
from seqsim.plugins.entrant_text import Entrants, entrant_texts
from seqsim.plugins.teams import parse_team
from seqsim.report.page import Page
from seqsim.report.render.csv_file import write_csv
from seqsim.runs.folder import check_unused
from seqsim.runs.options import parse_count
from seqsim.runs.plan import PlannedRun
from seqsim.shell import command
from seqsim.studies.folder import RESULTS_FILE, STUDY_FILE, AnyPlan, StudyFolder
from seqsim.studies.sweep.findings import SweepFindings, sweep_findings
from seqsim.studies.sweep.planning import blaming, plan_sweep, swept_tables
from seqsim.studies.tips.findings import TipsFindings, tips_findings
from seqsim.studies.tips.readings import plan_tips
from seqsim.tournament.entering import read_entrant
from seqsim.tournament.planning import plan_run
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


@dataclass(frozen=True)
class Study:
    """A finished study: its folder, and what it found."""

    path: Path
    kind: str
    findings: SweepFindings | TipsFindings

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {"study": str(self.path), **self.findings.to_json()}

    def write_report(self) -> Path:
        """Writes the report and its charts into the folder, and returns the HTML file."""
        from seqsim.report.render.files import write_page  # It needs matplotlib.

        return write_page(self._page(_KINDS[self.kind].page_at), self.path)

    def screen(self) -> Page:
        """What the terminal shows of it."""
        return self._page(_KINDS[self.kind].screen_at)

    def _page(self, maker_at: str) -> Page:
        page: Page = resolve_name(f"seqsim.studies.{maker_at}")(self.findings)
        return page


def is_study(path: PathLike) -> bool:
    """Whether a folder is a study's, rather than one run's."""
    return (user_path(path, "path") / STUDY_FILE).is_file()


def open_study(path: PathLike) -> Study:
    """Measures a finished study. None of the entrants' code is run."""
    return _measured(StudyFolder.open(user_path(path, "path")))


def play_sweep(
    vary: str | Sequence[str],
    entrants: Entrants = (),
    *,
    games: int | str,
    against: Entrants = (),
    out: PathLike | None = None,
    **options: Any,
) -> Study:
    """Plays a tournament under each value of each `KEY=A,B,C`, as `seqsim sweep` does."""
    table, workers = read_options(**options)
    field, opponents = entrant_texts(entrants), entrant_texts(against)
    varied = [vary] if isinstance(vary, str) else vary
    named = field or find_game(load_rules(table.rules).game).default_field
    plan = plan_sweep(varied, parse_count(games), [parse_team(it) for it in (*named, *opponents)])
    out = out_folder(out)
    _check_unused(out)
    with workers as pool:
        tables = swept_tables(plan, table, field, opponents, partial(read_entrant, pool))
        runs = []
        for comparison, swept in zip(plan.comparisons, tables, strict=True):
            with blaming(plan.settings(comparison)):
                runs.append(plan_run(pool, *swept, plan.games))
        return _start(pool, plan, runs, out)


def measure_tips(*, games: int | str, out: PathLike | None = None, **options: Any) -> Study:
    """Plays each reading of each tip against its control, as `seqsim tips` does."""
    table, workers = read_options(**options)
    count, setup = parse_count(games), table.setup()
    plan, readings = plan_tips(setup.rules, count)
    out = out_folder(out)
    _check_unused(out)
    pairs = [reading.entrants() for reading in readings]
    with workers as pool:
        runs = [plan_run(pool, setup, [changed], [others], count) for changed, others in pairs]
        return _start(pool, plan, runs, out)


def resume(path: PathLike, *, games: int | str | None = None, **changes: Any) -> Resumed | Study:
    """Plays what a run or a study lacks. The options are those of `resume_run`."""
    if not is_study(path):
        return resume_folder(path, games, **changes)
    with resumed(StudyFolder.open(user_path(path, "path")), games, **changes) as (pool, folder):
        return _finish(pool, folder)


def write_report(path: Path) -> Report:
    """Writes the report of a run or a study into its folder."""
    path = user_path(path, "path")
    return Report(open_study(path).write_report(), []) if is_study(path) else write_run_report(path)


def _check_unused(out: PathLike | None) -> None:
    if out and is_study(out):
        raise InputError(
            f"{out} already holds a study. Give --out a new or empty folder, or go on with it: "
            f"{command('resume', out)}"
        )
    check_unused(out)


def _start(
    pool: WorkerPool, plan: AnyPlan, runs: Sequence[PlannedRun], out: PathLike | None
) -> Study:
    with started(pool, out, plan.kind, lambda path: StudyFolder.create(path, plan, runs)) as folder:
        return _finish(pool, folder)


def _finish(pool: WorkerPool, folder: StudyFolder) -> Study:
    play(pool, folder)
    study = _measured(folder)
    study.write_report()
    from seqsim.report.charts.fonts import font_cautions  # It needs matplotlib.

    for caution in font_cautions(name for run in folder.runs for name in run.plan.names):
        pool.progress.notice(caution)
    write_csv(study.findings.table(), folder.path / RESULTS_FILE)
    return study


def _measured(folder: StudyFolder) -> Study:
    kind = folder.plan.kind
    return Study(folder.path, kind, _KINDS[kind].measure(folder.plan, folder.runs))
