"""Tests an entrant: does it load, play legally at every table and repeat, and how good is it."""

import os
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from seqsim.engine.outcome import TRACE_ROW
from seqsim.errors import InputError
from seqsim.games.rulebook import DEFAULT_EDITION, first_edition, load_rules
from seqsim.plugins.definition import LoadError, WillNotLoadError
from seqsim.plugins.finding import find_source
from seqsim.plugins.teams import parse_single, renamed_apart
from seqsim.runs.options import TableOptions, TableSetup
from seqsim.runs.plan import Plan, PlannedRun
from seqsim.runs.played import Fault, Numbers, Played
from seqsim.runs.rows import RowMaker
from seqsim.shell import command
from seqsim.stats.intervals import POINT, DealSums, Interval
from seqsim.studies.measures import points_by_deal, sides_held, with_bounds
from seqsim.tournament.planning import plan_run
from seqsim.workers.pool import WorkerPool

_FIRST_DEALS = 5
_MOST_GAMES = 2_000
_SECONDS_FOR_SCORING = 2.0
_SHARE_FOR_REPEATING = 4
_SHARE_FOR_A_TABLE = 20
_DOES_NOT_REPEAT = (
    "It does not repeat: the same deals gave other games the second time. Look for a module "
    "variable that outlives a game, the clock, or a generator of its own; use notes(), "
    "remember() and chance() instead."
)
_PROGRAM_DOES_NOT_REPEAT = (
    "It does not repeat: the same deals gave other games the second time. Look for a variable "
    "that outlives a turn, the clock, or a generator that does not start from each turn's seed."
)


@dataclass
class Checkup:
    """What the tests found. None is a test that was not reached."""

    entrant: str
    load_problem: str | None = None
    failure: str | None = None
    tables: int | None = None  # At so many it played legally.
    repeats: bool | None = None
    games: int = 0
    score: Interval | None = None
    games_per_second: float | None = None
    is_program: bool = False

    @property
    def passed(self) -> bool:
        """Whether it can be trusted in a tournament. Strength and speed are not tests."""
        return bool(self.tables and self.repeats)

    def summary(self) -> dict[str, Any]:
        """The entrant's part of `seqsim strategies check --json`."""
        advice = _PROGRAM_DOES_NOT_REPEAT if self.is_program else _DOES_NOT_REPEAT
        problems = [self.load_problem, self.repeats is False and advice, self.failure]
        return {
            "entrant": self.entrant,
            "passed": self.passed,
            "loads": self.load_problem is None,
            "legal": None if self.load_problem else self.failure is None,
            "repeats": self.repeats,
            "games_per_second": self.games_per_second,
            "games": self.games,
            **with_bounds("score", self.score),
            "problems": [problem for problem in problems if problem],
        }


class _GameFailedError(Exception):
    def __init__(self, fault: Fault, plan: Plan) -> None:
        self.fault, self.plan = fault, plan


@dataclass
class _Chunks:
    played: list[Played] = field(default_factory=list)

    def earlier_games(self, deals: range) -> None:
        return None

    def take(self, played: Played) -> None:
        self.played = sorted([*self.played, played], key=lambda each: each.deals.start)

    def withdraw(self, fault: Fault) -> None:
        """Nobody is withdrawn from a run that stops at its first fault."""

    def tick(self, games_under_way: int) -> None:
        """Each test is too short for a bar."""


def own_edition(pool: WorkerPool, typed: str) -> str:
    """The usual rules of the game that an entrant is written for."""
    try:
        return first_edition(pool.inspect(find_source(parse_single(typed), load_rules().game)).game)
    except LoadError:
        return DEFAULT_EDITION


def check_entrant(pool: WorkerPool, table: TableOptions, typed: str, games: int | None) -> Checkup:
    """Runs every test that the entrant gets as far as. The pool must stop at faults.

    Without `games`, it plays as many against `random` as fit into about two seconds.
    """
    checkup, setup = Checkup(parse_single(typed).name), table.setup()
    opponent = renamed_apart("random", typed)
    try:
        planned = plan_run(pool, setup, [typed], [opponent], 1)
    except WillNotLoadError as error:
        is_own = error.entrant == checkup.entrant
        return replace(checkup, load_problem=error.problem if is_own else str(error))
    except InputError as error:
        return replace(checkup, load_problem=str(error))
    checkup.is_program = any(member.is_program for member in planned.plan.members)
    try:
        deals = _score(pool, planned, games, checkup)
        checkup.tables = _play_every_table(pool, setup, typed, opponent, deals)
    except _GameFailedError as failed:
        checkup.failure = _failure(failed.fault, failed.plan, table, typed, opponent)
    return checkup


def _failure(fault: Fault, plan: Plan, table: TableOptions, typed: str, opponent: str) -> str:
    """What went wrong in a game, and the tournament that would come to it."""
    problem = f"With {plan.players} players, in game {fault.game} ({fault.cause}): {fault.detail}"
    if not (_can_be_typed(table.rules) and _can_be_typed(table.board)):
        return problem
    again = command(
        *("tournament", typed, "--against", opponent, "--rules", table.rules),
        *(["--board", table.board] if table.board else []),
        *(f"--set={key}={value}" for key, value in (table.settings or {}).items()),
        *("--players", plan.players, "--sides", plan.sides, "--seed", plan.seed),
        *("--games", max(fault.game + 1, 1), "--time-limit", f"{plan.time_limit:g}"),
    )
    return f"{problem}\nTo see it again: {again}"


def _can_be_typed(source: object) -> bool:
    """A command takes a name or a path, but no dictionary of rules and no rows of a board."""
    return isinstance(source, str | os.PathLike | None) and "\n" not in str(source)


def _score(pool: WorkerPool, planned: PlannedRun, games: int | None, checkup: Checkup) -> int:
    """Plays against `random`, then some of the same deals again. Says how many deals it played."""
    plan, seatings = planned.plan, len(planned.plan.seatings)
    deals = plan.with_games(games or _MOST_GAMES).deals
    played = _play(pool, planned, range(min(deals, _FIRST_DEALS)))
    if games is None:
        # The first chunk also pays for whatever the strategy does only once.
        seconds_a_deal = played[-1].seconds / len(played[-1].deals)
        deals = min(deals, max(int(_SECONDS_FOR_SCORING / seconds_a_deal), _FIRST_DEALS))
    played += _play(pool, planned, range(_FIRST_DEALS, deals))

    sums = DealSums(POINT)
    rows = pl.concat(map(RowMaker(plan), played))
    sums.add(points_by_deal(rows, plan, checkup.entrant), sides_held(plan, checkup.entrant))
    checkup.games, checkup.score = deals * seatings, sums.share()
    timed = played[1:] or played
    seconds = sum(each.seconds for each in timed)
    checkup.games_per_second = seatings * sum(len(each.deals) for each in timed) / seconds

    # In another order, so that a counter cannot come round to where it was.
    again = min(deals, max(deals // _SHARE_FOR_REPEATING, _FIRST_DEALS))
    later = _play(pool, planned, range(1, again))
    traces = _traces(_play(pool, planned, range(1)) + later)
    checkup.repeats = np.array_equal(traces, _traces(played)[: len(traces)])
    return deals


def _play_every_table(
    pool: WorkerPool, setup: TableSetup, typed: str, opponent: str, deals: int
) -> int:
    rules, tables = setup.rules, 0
    for players in rules.player_counts:
        for sides in rules.sides_for(players):
            try:
                rules.table(players, sides)
            except InputError:  # The rules' own equipment does not stretch to it.
                continue
            table = replace(setup, players=players, sides=sides)
            planned = plan_run(pool, table, [typed], [opponent], 1)
            _play(pool, planned, range(max(deals // _SHARE_FOR_A_TABLE, 1)))
            tables += 1
    return tables


def _play(pool: WorkerPool, planned: PlannedRun, deals: range) -> list[Played]:
    chunks = _Chunks()
    if fault := pool.play(planned, [deals], chunks).fatal:
        raise _GameFailedError(fault, planned.plan)
    return chunks.played


def _traces(played: list[Played]) -> Numbers:
    return np.concatenate([each.outcomes[TRACE_ROW] for each in played])
