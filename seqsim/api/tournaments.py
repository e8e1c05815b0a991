"""Plays a tournament, or finishes one."""

from collections.abc import Mapping
from pathlib import Path

from seqsim.api.run import Run
from seqsim.errors import InputError
from seqsim.files import PathLike
from seqsim.games.rulebook import load_rules
from seqsim.plugins.entrant_text import Entrants, entrant_texts
from seqsim.runs.folder import RunFolder, check_unused, locked, new_folder
from seqsim.runs.options import (
    DEFAULT_GAMES,
    DEFAULT_TIME_LIMIT,
    Conditions,
    make_setup,
    parse_count,
)
from seqsim.runs.plan import Plan
from seqsim.tournament.progress import Progress
from seqsim.tournament.running import clear_damage, play_missing, resumable
from seqsim.workers.pool import WorkerPool

STANDINGS_FILE = "standings.csv"


def play_tournament(
    entrants: Entrants = (),
    *,
    games: int | str = DEFAULT_GAMES,
    seed: int | str = 0,
    against: Entrants = (),
    players: int | None = None,
    sides: int | None = None,
    rules: PathLike = "classic",
    board: PathLike | None = None,
    settings: Mapping[str, object] | None = None,
    out: PathLike | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    on_error: str = "stop",
    time_limit: float = DEFAULT_TIME_LIMIT,
    quiet: bool = False,
) -> Run:
    """Plays a round robin into a run folder, as `seqsim tournament` does.

    The arguments are that command's options, with `settings` for `--set`. Bad input raises
    InputError before any game is played; a strategy that fails raises RunError.
    """
    count, out_path = parse_count(games), None if out is None else Path(out)
    conditions = Conditions(workers, cluster, on_error, time_limit)
    setup = make_setup(load_rules(rules, board, settings), players, sides, seed)
    check_unused(out_path)
    with WorkerPool(conditions, Progress(quiet)) as pool:
        draft = pool.draft(setup, entrant_texts(entrants), entrant_texts(against), count)
        with new_folder(out_path) as path, resumable(pool, path):
            return finish(pool, RunFolder.create(path, draft.plan, draft.sources))


def resume_run(
    path: PathLike,
    *,
    games: int | str | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    on_error: str | None = None,
    time_limit: float | None = None,
    quiet: bool = False,
) -> Run:
    """Plays what a run lacks, as `seqsim resume` does; `games` extends it to so many a pairing.

    It runs the folder's own copies of the entrants.
    """
    plan = RunFolder.open(Path(path)).plan
    conditions = resumed_conditions(plan, workers, cluster, on_error, time_limit)
    count = None if games is None else parse_count(games)
    with (
        locked(Path(path)),
        WorkerPool(conditions, Progress(quiet)) as pool,
        resumable(pool, Path(path)),
    ):
        return finish(pool, reopen(pool, Path(path), count))


def resumed_conditions(
    plan: Plan,
    workers: int | None,
    cluster: str | None,
    on_error: str | None,
    time_limit: float | None,
) -> Conditions:
    """The conditions that were asked for, with the plan's own for any that were not."""
    return Conditions(
        workers,
        cluster,
        plan.on_error if on_error is None else on_error,
        plan.time_limit if time_limit is None else time_limit,
    )


def under(conditions: Conditions, plan: Plan) -> Plan:
    """A plan that records these conditions in place of its own."""
    changes = {"on_error": conditions.on_error, "time_limit": conditions.time_limit}
    return plan.model_copy(update=changes)


def reopen(pool: WorkerPool, path: Path, games: int | None) -> RunFolder:
    """Readies a locked run for more games, under the pool's conditions."""
    folder = RunFolder.open(path)
    folder.sources()  # Refuses a run that cannot be played on, before anything is changed.
    plan = folder.plan if games is None else folder.plan.with_games(games)
    if plan.deals < folder.plan.deals:
        raise InputError(
            f"{path} already plans {folder.plan.games_per_pairing:,} games a pairing, and a run "
            "can only grow. Give more with --games, or leave it out."
        )
    if clear_damage(folder, pool.progress.notice).deals < plan.deals:
        (path / STANDINGS_FILE).unlink(missing_ok=True)  # Only a finished run has one.
    folder.save(under(pool.conditions, plan))
    return folder


def finish(pool: WorkerPool, folder: RunFolder) -> Run:
    """Plays a locked run to its end, and writes its standings and charts."""
    play_missing(pool, folder)
    # Imported only now, since matplotlib would hold up the first game.
    from seqsim.report.charts.scores import write_charts
    from seqsim.report.render.csv_file import write_standings

    run = Run(folder)
    write_charts(run._results, folder.path / "charts")
    write_standings(run._results, folder.plan.withdrawal_reasons, folder.path / STANDINGS_FILE)
    return run
