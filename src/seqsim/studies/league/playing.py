"""Makes a league, or goes on with one."""

import math
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from pathlib import Path

from seqsim.arguments import switch
from seqsim.bots.entrants import Entrants
from seqsim.engine.seeds import secret_seed
from seqsim.errors import InputError
from seqsim.files import PathLike, user_path
from seqsim.games.rulebook import (
    DEFAULT_EDITION,
    BoardSource,
    RulesSource,
    Settings,
    differences_in_play,
)
from seqsim.interrupts import interrupts_held
from seqsim.plans.options import (
    PLANNED_CONDITIONS,
    Conditions,
    TableOptions,
    parse_count,
    parse_seed,
)
from seqsim.plans.plan import file_stems
from seqsim.runs.folder import PLAN_FILE, RunFolder, check_unused, locked, new_folder
from seqsim.runs.league_store import LeagueStore
from seqsim.runs.playing import clear_damage, play_into
from seqsim.studies.arguments import entrant_list, settle_seed, text_list
from seqsim.studies.league.entering import enter, first_plan
from seqsim.studies.league.fairness import with_traits
from seqsim.studies.league.results import League
from seqsim.studies.league.sitting import Budget, Sitting
from seqsim.studies.life_cycle import remove_results
from seqsim.wording import command
from seqsim.workers.pool import WorkerPool

DEFAULT_SECONDS = 60.0
_LONGEST = 366 * 86_400
_SHARE_FOR_TRIALS = 0.1
_UNITS = {"d": 86_400, "h": 3_600, "m": 60, "s": 1}
_PART = r"(\d{1,9}(?:\.\d{1,9})?) ?([dhms])[a-z]* ?"


def play_league(
    path: PathLike,
    entrants: Entrants | Mapping[str, PathLike] = (),
    *,
    for_: float | str | None = None,
    games: int | str | None = None,
    drop: str | Sequence[str] = (),
    own_work: bool | None = None,
    seed: int | str | None = None,
    players: int | None = None,
    sides: int | None = None,
    rules: RulesSource | None = None,
    board: BoardSource | None = None,
    settings: Settings | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    on_error: str | None = None,
    time_limit: float | None = None,
    start_limit: float | None = None,
    memory_limit: int | str | None = None,
    warnings: int | None = None,
    trust: bool | None = None,
    quiet: bool = False,
) -> League:
    """Makes a league in a folder or goes on with it, as `seqsim league` does.

    `for_` is a time such as "20m", or seconds. What is not given stays as the league has it.
    """
    path, budget = user_path(path, "path"), _budget(for_, games)
    typed, dropped = entrant_list(entrants, "entrants"), text_list(drop, "drop", "names")
    earlier = _opened(path)
    given = dict(
        zip(
            PLANNED_CONDITIONS,
            (on_error, time_limit, start_limit, memory_limit, warnings),
            strict=True,
        )
    )
    given["own_work"] = None if own_work is None else switch(own_work, "own_work")
    kept = (
        {key: getattr(earlier.plan, key) for key in given} if earlier else {"on_error": "forfeit"}
    )
    chosen = kept | {key: value for key, value in given.items() if value is not None}
    conditions = Conditions(workers, cluster, quiet=quiet, trusts=trust, **chosen)
    table = TableOptions(
        0, players, sides, DEFAULT_EDITION if rules is None else rules, board, settings
    )
    with WorkerPool(conditions) as pool:
        if earlier:
            _check_same(earlier, table, rules is not None, seed)
            with locked(path):
                folder = RunFolder.open(path)
                clear_damage(folder, pool.progress.notice)
                _take_in(pool, folder, typed, dropped)
                return _sit(pool, folder, budget)
        # Later sittings may bring bots that the deals must be kept from.
        seed = secret_seed() if seed is None else settle_seed(seed, typed, conditions.trust, quiet)
        plan = enter(pool, first_plan(pool, replace(table, seed=seed).setup()), typed, dropped, 0)
        with new_folder(path):
            return _sit(pool, RunFolder.create(path, plan), budget)


def _budget(duration: float | str | None, games: int | str | None) -> Budget:
    if duration is None:
        return Budget(DEFAULT_SECONDS) if games is None else Budget(games=parse_count(games))
    text, seconds = str(duration).strip().lower(), 0.0
    if isinstance(duration, Real) and not isinstance(duration, bool):
        seconds = float(duration)
    elif re.fullmatch(f"({_PART})+", text) and "ms" not in text:
        seconds = sum(float(number) * _UNITS[unit] for number, unit in re.findall(_PART, text))
    if not 0 < seconds <= _LONGEST:
        raise InputError(
            f"--for is a time of up to a year, such as 90s, 20m or 8h, not '{duration}'."
        )
    return Budget(seconds, math.inf if games is None else parse_count(games))


def _opened(path: Path) -> RunFolder | None:
    if not (path / PLAN_FILE).is_file():
        try:
            check_unused(path)
        except InputError:
            raise InputError(
                f"{path} is not a league, nor a new or empty folder. Give the league's folder "
                f"first, and then the entrants: {command('league', 'term')} class/*"
            ) from None
        return None
    if not (folder := RunFolder.open(path)).plan.league:
        raise InputError(f"{path} is a run, not a league. Give a league's folder, or a new one.")
    return folder


def _check_same(
    folder: RunFolder, table: TableOptions, has_rules: bool, seed: int | str | None
) -> None:
    plan, differences = folder.plan, []
    if has_rules or table.board is not None or table.settings:
        rules = table.load_rules()
        is_same_game = rules.game == plan.rules.game
        differences += differences_in_play(rules, plan.rules) if is_same_game else ["another game"]
    seed = None if seed is None else parse_seed(seed)
    for key, value in {"players": table.players, "sides": table.sides, "seed": seed}.items():
        differences += [f"another --{key}"] if value not in (None, getattr(plan, key)) else []
    if differences:
        raise InputError(
            f"A league keeps its rules, table and seed, but {folder.path} was given "
            f"{differences[0]}. Leave that out, or start a new league."
        )


def _take_in(pool: WorkerPool, folder: RunFolder, typed: list[str], dropped: list[str]) -> None:
    """The copies of new code go in before the plan that names them."""
    plan, first_deal = folder.planned(pool.conditions.trust), _next_deal(folder)
    assert plan.league
    if first_deal > plan.league.sitting_began:
        places = League(folder).standings.drop_nulls("elo").select("entrant", "rank")
        news: dict[str, object] = {"sitting_began": first_deal}
        if plan.league.has_ended:  # A sitting that was cut short is still going on.
            news["last_places"] = dict(places.rows())
        plan = plan.changed(league=plan.league.model_copy(update=news))
    plan = enter(pool, plan, typed, dropped, first_deal)
    assert plan.league
    plan = plan.changed(league=plan.league.model_copy(update={"has_ended": False}))
    assert plan.league
    with interrupts_held():
        remove_results(folder.path)
        folder.save_code(plan)
        gone = {it.name for it in plan.league.retired.values() if it.deal == first_deal}
        old_stems, stems = file_stems(folder.plan), file_stems(plan)
        for label, it in plan.league.retired.items():  # Each version has a log of its own.
            log = folder.path / "logs" / f"{old_stems.get(it.name)}.log"
            if label not in old_stems and log.is_file():
                log.replace(log.with_stem(stems[label]))
        folder.save_clocks(
            {
                name: it
                for name, it in folder.clocks().items()
                if name not in gone and name in plan.names
            }
        )
        folder.save(plan)


def _next_deal(folder: RunFolder) -> int:
    store, league = folder.store, folder.plan.league
    assert isinstance(store, LeagueStore) and league
    return max(store.next_deal, league.sitting_began)


def _sit(pool: WorkerPool, folder: RunFolder, budget: Budget) -> League:
    folder, began, sitting, has_ended = RunFolder.open(folder.path), time.monotonic(), None, False
    before, for_trials = folder.store.games, _SHARE_FOR_TRIALS * budget.seconds
    try:
        folder.save(with_traits(pool, folder.planned(pool.conditions.trust), for_trials))
        left = budget._replace(seconds=budget.seconds - min(time.monotonic() - began, for_trials))
        sitting = Sitting(pool, folder, left, _next_deal(folder))
        with pool.progress.counting(
            int(min(budget.games, 10**15)) if budget.games < math.inf else 0
        ):
            play_into(pool, folder, sitting, [], sitting)
        has_ended = True
    except KeyboardInterrupt:
        pool.progress.say(f"Stopped. The table so far is in {folder.path / 'standings.csv'}.")
        raise
    finally:
        with interrupts_held():
            games, league = folder.store.games - before, folder.plan.league
            if sitting and games and league:
                pace = {"seconds_a_game": sitting.spent() / games, "has_ended": has_ended}
                folder.save(
                    folder.plan.model_copy(update={"league": league.model_copy(update=pace)})
                )
            League(folder).write_standings()
    return League(folder, pool.conditions.trust)
