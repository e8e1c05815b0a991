"""Tests an entrant: does it load, play legally at every table and repeat, and how good is it."""

from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from seqsim.engine.outcome import TRACE_ROW
from seqsim.errors import InputError
from seqsim.plugins.entrant_text import parse_entrant, renamed_apart
from seqsim.runs.options import TableSetup
from seqsim.runs.rows import RowMaker
from seqsim.stats.intervals import POINT, DealSums, Interval
from seqsim.studies.deal_scores import points_by_deal, sides_held
from seqsim.tournament.planning import Draft
from seqsim.workers.messages import Fault, Numbers, Played
from seqsim.workers.pool import WorkerPool

_FIRST_DEALS = 5
_MOST_GAMES = 2_000
_SECONDS_FOR_SCORING = 2.0
_SHARE_FOR_REPEATING = 4
_SHARE_FOR_A_TABLE = 20


@dataclass(frozen=True)
class Failure:
    """A game that went wrong, and the tournament that would come to it."""

    fault: Fault
    setup: TableSetup
    opponent: str
    games: int


@dataclass
class Checkup:
    """What the tests found. None is a test that was not reached."""

    entrant: str
    load_problem: str | None = None
    failure: Failure | None = None
    tables: int | None = None  # At so many it played legally.
    repeats: bool | None = None
    games: int = 0
    score: Interval | None = None
    games_per_second: float | None = None

    @property
    def passed(self) -> bool:
        """Whether it can be trusted in a tournament. Strength and speed are not tests."""
        return bool(self.tables and self.repeats)


class _FailedError(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


@dataclass
class _Chunks:
    played: list[Played] = field(default_factory=list)

    def take(self, played: Played) -> None:
        self.played = sorted([*self.played, played], key=lambda each: each.deals.start)

    def withdraw(self, fault: Fault) -> None:
        """Nobody is withdrawn from a run that stops at its first fault."""

    def tick(self, games_under_way: int) -> None:
        """Each test is too short for a bar."""


def check_entrant(pool: WorkerPool, setup: TableSetup, typed: str, games: int | None) -> Checkup:
    """Runs every test that the entrant gets as far as. The pool must stop at faults.

    Without `games`, it plays as many against `random` as fit into about two seconds.
    """
    checkup = Checkup(parse_entrant(typed).name)
    opponent = renamed_apart("random", typed)
    try:
        draft = pool.draft(setup, [typed], [opponent], 1)
    except InputError as error:
        checkup.load_problem = str(error).removeprefix(f"{checkup.entrant} will not load: ")
        return checkup
    try:
        deals = _score(pool, draft, games, checkup)
        checkup.tables = _play_every_table(pool, setup, typed, opponent, deals)
    except _FailedError as failed:
        checkup.failure = failed.failure
    return checkup


def _score(pool: WorkerPool, draft: Draft, games: int | None, checkup: Checkup) -> int:
    """Plays against `random`, then some of the same deals again. Says how many deals it played."""
    plan, seatings = draft.plan, len(draft.plan.seatings)
    deals = plan.with_games(games or _MOST_GAMES).deals
    played = _play(pool, draft, range(min(deals, _FIRST_DEALS)))
    if games is None:
        # The first chunk also pays for whatever the strategy does only once.
        seconds_a_deal = played[-1].seconds / len(played[-1].deals)
        deals = min(deals, max(int(_SECONDS_FOR_SCORING / seconds_a_deal), _FIRST_DEALS))
    played += _play(pool, draft, range(_FIRST_DEALS, deals))

    sums = DealSums(POINT)
    rows = pl.concat(map(RowMaker(plan), played))
    sums.add(points_by_deal(rows, plan, checkup.entrant), sides_held(plan, checkup.entrant))
    checkup.games, checkup.score = deals * seatings, sums.share()
    timed = played[1:] or played
    seconds = sum(each.seconds for each in timed)
    checkup.games_per_second = seatings * sum(len(each.deals) for each in timed) / seconds

    # In another order, so that a counter cannot come round to where it was.
    again = min(deals, max(deals // _SHARE_FOR_REPEATING, _FIRST_DEALS))
    later = _play(pool, draft, range(1, again))
    traces = _traces(_play(pool, draft, range(1)) + later)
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
            draft = pool.draft(replace(setup, players=players, sides=sides), [typed], [opponent], 1)
            _play(pool, draft, range(max(deals // _SHARE_FOR_A_TABLE, 1)))
            tables += 1
    return tables


def _play(pool: WorkerPool, draft: Draft, deals: range) -> list[Played]:
    chunks, plan = _Chunks(), draft.plan
    if fault := pool.play(draft, [deals], chunks).fatal:
        opponent = next(each.typed for each in plan.entrants if each.name in plan.against)
        raise _FailedError(Failure(fault, plan.setup, opponent, fault.game + 1))
    return chunks.played


def _traces(played: list[Played]) -> Numbers:
    return np.concatenate([each.outcomes[TRACE_ROW] for each in played])
