"""Tests entrants: does each load, play legally at every table, and repeat?"""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from seqsim.bots.definition import LoadError, WillNotLoadError
from seqsim.bots.entrants import Entrants, find_source, parse_single, renamed_apart
from seqsim.errors import InputError
from seqsim.files import PathLike
from seqsim.games.rulebook import (
    DEFAULT_EDITION,
    BoardSource,
    RulesSource,
    Settings,
    first_edition,
    load_rules,
)
from seqsim.plans.options import (
    DEFAULT_TIME_LIMIT,
    Conditions,
    TableOptions,
    TableSetup,
    parse_count,
)
from seqsim.plans.plan import Plan
from seqsim.plans.played import Fault
from seqsim.report.formats import interval
from seqsim.report.page import Code, Page, Pairs, Paragraph, Section, Tone
from seqsim.rules.model import Rules
from seqsim.runs.planning import plan_run
from seqsim.runs.playing import MemorySink, every_seating
from seqsim.runs.rows import together
from seqsim.stats.intervals import POINT, DealSums, Interval
from seqsim.studies.arguments import entrant_list, settle_seed
from seqsim.studies.measures import points_by_deal, sides_held, with_bounds
from seqsim.studies.result import Result
from seqsim.wording import command, counted
from seqsim.workers.pool import WorkerPool

_FIRST_DEALS = 5
_MOST_GAMES = 2_000
_SECONDS_FOR_SCORING = 2.0
_SHARE_FOR_REPEATING = 4
_SHARE_FOR_A_TABLE = 20
_DOES_NOT_REPEAT = (
    "It does not repeat: the same deals gave other games the second time. That is allowed, but a "
    "seed will not give its games again. If it is not meant, look for a module variable that "
    "outlives a game, the clock, or a generator of its own. What is kept in notes() or "
    "remember(), and drawn by chance(), does repeat."
)
_PROGRAM_DOES_NOT_REPEAT = (
    "It does not repeat: the same deals gave other games the second time. That is allowed, but a "
    "seed will not give its games again. If it is not meant, look for a variable that outlives a "
    "turn, the clock, or a generator that does not start from each turn's seed."
)

_ANSWERS = {True: "yes", False: "NO", None: "not tested"}

_SCHEMA: dict[str, Any] = {
    "entrant": pl.String,
    **dict.fromkeys(("passed", "loads", "legal", "repeats"), pl.Boolean),
    "games_per_second": pl.Float64,
    "games": pl.Int64,
    **dict.fromkeys(("score", "low", "high"), pl.Float64),
    **dict.fromkeys(("problems", "notes"), pl.List(pl.String)),
}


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
        """Whether it can be trusted in a tournament. Only loading and legal play are tests."""
        return bool(self.tables)

    def summary(self) -> dict[str, Any]:
        """The entrant's part of `seqsim strategies check --json`."""
        advice = _PROGRAM_DOES_NOT_REPEAT if self.is_program else _DOES_NOT_REPEAT
        problems = [self.load_problem, self.failure]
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
            "notes": [advice] * (self.repeats is False),
        }


class _GameFailedError(Exception):
    def __init__(self, fault: Fault, plan: Plan) -> None:
        self.fault, self.plan = fault, plan


def own_edition(pool: WorkerPool, typed: str) -> str:
    """The usual rules of the game that an entrant is written for."""
    try:
        source = find_source(parse_single(typed), game := load_rules().game)
        return "draft" if source.is_agent else first_edition(pool.inspect(source, game).game)
    except LoadError:
        return DEFAULT_EDITION


def check_entrant(pool: WorkerPool, table: TableOptions, typed: str, games: int | None) -> Checkup:
    """Runs every test that the entrant gets as far as. The pool must stop at faults.

    Without `games`, it plays as many against `random` as fit into about two seconds.
    """
    checkup, setup = Checkup(parse_single(typed).name), table.setup()
    sizes = [setup.players] if table.players else _table_sizes(pool, typed, setup.rules)
    if not table.players and sizes:
        setup = replace(table, players=sizes[0]).setup()
    opponent = renamed_apart("random", typed)
    try:
        planned = plan_run(pool, setup, [typed], [opponent], 1)
    except WillNotLoadError as error:
        is_own = error.entrant == checkup.entrant
        return replace(checkup, load_problem=error.problem if is_own else str(error))
    except InputError as error:
        return replace(checkup, load_problem=str(error))
    checkup.is_program = any(member.is_program for member in planned.members)
    try:
        deals = _score(pool, planned, games, checkup)
        checkup.tables = _play_every_table(pool, setup, sizes, typed, opponent, deals)
    except _GameFailedError as failed:
        checkup.failure = _failure(failed.fault, failed.plan, table, typed, opponent)
    return checkup


def _table_sizes(pool: WorkerPool, typed: str, rules: Rules) -> list[int]:
    """Those that the rules have, and that the entrant says it plays."""
    own: tuple[int, ...] = ()
    with suppress(LoadError):
        own = pool.inspect(find_source(parse_single(typed), rules.game), rules.game).players
    return [players for players in rules.player_counts if players in own or not own]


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


def _score(pool: WorkerPool, planned: Plan, games: int | None, checkup: Checkup) -> int:
    """Plays against `random`, then some of the same deals again. Says how many deals it played."""
    plan, seatings = planned, len(planned.seatings)
    deals = plan.with_games(games or _MOST_GAMES).deals
    # The first deal also pays for whatever the strategy does only once.
    played = [_play(pool, planned, it) for it in (range(1), range(1, min(deals, _FIRST_DEALS)))]
    if games is None:
        seconds_a_deal = played[1].seconds / (_FIRST_DEALS - 1)
        deals = min(deals, max(int(_SECONDS_FOR_SCORING / seconds_a_deal), _FIRST_DEALS))
    played.append(_play(pool, planned, range(_FIRST_DEALS, deals)))

    sums, rows = DealSums(POINT), _rows(played)
    sums.add(points_by_deal(rows, plan, checkup.entrant), sides_held(plan, checkup.entrant))
    checkup.games, checkup.score = deals * seatings, sums.share()
    timed = played[deals > 1 :]
    checkup.games_per_second = len(_rows(timed)) / sum(each.seconds for each in timed)

    # In another order, so that a counter cannot come round to where it was.
    again = min(deals, max(deals // _SHARE_FOR_REPEATING, _FIRST_DEALS))
    traces = _rows([_play(pool, planned, it) for it in (range(1, again), range(1))])["trace"]
    checkup.repeats = traces.equals(rows["trace"][: len(traces)])
    return deals


def _play_every_table(
    pool: WorkerPool, setup: TableSetup, sizes: list[int], typed: str, opponent: str, deals: int
) -> int:
    rules, tables = setup.rules, 0
    for players in sizes:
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


def _play(pool: WorkerPool, planned: Plan, deals: range) -> MemorySink:
    sink = MemorySink(pool, planned)
    if fault := pool.play(planned, every_seating(planned, deals), sink).fatal:
        raise _GameFailedError(fault, planned)
    return sink


def _rows(played: list[MemorySink]) -> pl.DataFrame:
    return together(part for each in played for part in each.parts).rows


def check_page(checkups: Sequence[Checkup], seed: int) -> Page:
    """A section for each entrant, and how many passed if there are several."""
    lead = [passes(checkups) + "."] if len(checkups) > 1 else []
    subtitle = f"Tested against random. Seed {seed}."
    return Page("Strategy checks", lead, list(map(_section, checkups)), subtitle, lead_title="")


def passes(checkups: Sequence[Checkup]) -> str:
    """'2 of 3 passed'."""
    return f"{sum(checkup.passed for checkup in checkups)} of {len(checkups)} passed"


def outcome(checkup: Checkup) -> str:
    """'mine.py: passed'."""
    return f"{checkup.entrant}: {'passed' if checkup.passed else 'FAILED'}"


def _section(checkup: Checkup) -> Section:
    finding = checkup.summary()
    tables = f", at {counted(checkup.tables, 'table size')}" if checkup.tables else ""
    rows = [
        ("Loads", _ANSWERS[finding["loads"]]),
        ("Plays legally", _ANSWERS[finding["legal"]] + tables),
        ("Repeats", _ANSWERS[finding["repeats"]].lower()),
    ]
    if checkup.score:
        rows += [
            ("Against random", f"{interval(checkup.score)} in {counted(checkup.games, 'game')}"),
            ("Speed", f"{checkup.games_per_second:,.0f} of those games a second, on one core"),
        ]
    tones: dict[tuple[int, int], Tone] = {
        (row, 1): "bad" for row, (_, answer) in enumerate(rows) if answer == _ANSWERS[False]
    }
    tests = Pairs(("Test", "Result"), rows, left=(0, 1), tones=tones)
    return Section(
        outcome(checkup),
        [tests, *map(Code, finding["problems"]), *map(Paragraph, finding["notes"])],
    )


class CheckResult(Result):
    """What `check_strategies` found."""

    def __init__(self, checkups: Sequence[Checkup], seed: int) -> None:
        self._checkups, self._seed = checkups, seed

    @property
    def passed(self) -> bool:
        """Whether every entrant did."""
        return all(checkup.passed for checkup in self._checkups)

    @property
    def table(self) -> pl.DataFrame:
        """A row for each entrant. A test that it did not get as far as is null."""
        return pl.DataFrame(self.summary()["entrants"], schema_overrides=_SCHEMA)

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim strategies check --json` prints."""
        return {"seed": self._seed, "entrants": [each.summary() for each in self._checkups]}

    def _page(self) -> Page:
        return check_page(self._checkups, self._seed)

    def _brief(self) -> str:
        return passes(self._checkups)


def check_strategies(
    entrants: Entrants | Mapping[str, PathLike],
    *,
    games: int | str | None = None,
    seed: int | str | None = None,
    players: int | None = None,
    rules: RulesSource | None = None,
    board: BoardSource | None = None,
    settings: Settings | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    start_limit: float | None = None,
    memory_limit: int | str = "2G",
    trust: bool | None = None,
    quiet: bool = False,
) -> CheckResult:
    """Tests each entrant, as `seqsim strategies check` does. One that fails raises nothing.

    Without `rules` each plays its own game, and without `games` as many as take two seconds.
    """
    conditions = Conditions(1, None, "stop", time_limit, quiet, start_limit, memory_limit, 1, trust)
    count = None if games is None else parse_count(games)
    if not (field := entrant_list(entrants, "entrants")):
        raise InputError("entrants is empty. Give a strategy's name or a plug-in's path.")
    seed = settle_seed(seed, field, conditions.trust, quiet)
    table, checkups = TableOptions(seed, players, board=board, settings=settings), []
    with WorkerPool(conditions) as pool:
        tables = [
            replace(table, rules=own_edition(pool, typed) if rules is None else rules)
            for typed in field
        ]
        # An entrant that is not there at all is bad input, and no failed test.
        for typed, its_table in zip(field, tables, strict=True):
            find_source(parse_single(typed), its_table.load_rules().game)
        for typed, its_table in zip(field, tables, strict=True):
            checkups.append(check_entrant(pool, its_table, typed, count))
            if len(field) > 1:
                pool.progress.say(f"{len(checkups)} of {len(field)}, {outcome(checkups[-1])}")
    return CheckResult(checkups, seed)
