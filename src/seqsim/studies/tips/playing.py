"""Plays the study of the tips."""

from seqsim.files import PathLike
from seqsim.games.rulebook import BoardSource, RulesSource, Settings
from seqsim.plans.options import (
    DEFAULT_TIME_LIMIT,
    Conditions,
    TableOptions,
    TableSetup,
    parse_count,
)
from seqsim.runs.planning import plan_run
from seqsim.studies.study import Study, start_study, unused_folder
from seqsim.studies.tips.readings import plan_tips
from seqsim.workers.pool import WorkerPool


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
    out = unused_folder(out)
    pairs = [reading.entrants() for reading in readings]
    runs = [plan_run(pool, setup, [changed], [others], games) for changed, others in pairs]
    return start_study(pool, plan, runs, out)
