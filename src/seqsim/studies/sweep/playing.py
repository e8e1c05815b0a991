"""Plays a sweep."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from seqsim.bots.entrants import Entrants, parse_team
from seqsim.files import PathLike
from seqsim.games.rulebook import BoardSource, RulesSource, Settings, load_rules
from seqsim.games.spec import find_game
from seqsim.plans.options import (
    DEFAULT_TIME_LIMIT,
    Conditions,
    TableOptions,
    parse_count,
)
from seqsim.runs.planning import plan_run, read_entrant
from seqsim.studies.arguments import entrant_list, settle_seed, varied_list
from seqsim.studies.study import Study, start_study, unused_folder
from seqsim.studies.sweep.planning import blaming, plan_sweep, swept_tables
from seqsim.workers.pool import WorkerPool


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
    out = unused_folder(out)
    tables, runs = swept_tables(plan, table, field, opponents, partial(read_entrant, pool)), []
    for comparison, swept in zip(plan.comparisons, tables, strict=True):
        with blaming(plan.settings(comparison)):
            runs.append(plan_run(pool, *swept, plan.games))
    return start_study(pool, plan, runs, out)
