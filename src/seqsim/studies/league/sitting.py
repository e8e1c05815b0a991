"""One sitting: gives the workers tables for as long as the budget lasts, and stores their games."""

import math
import time
from bisect import bisect_right
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl

from seqsim.plans.played import NOT_PLAYED, Fault, Played
from seqsim.plans.seatings import Block
from seqsim.runs.folder import RunFolder
from seqsim.runs.league_store import evidence_of, whole_deals
from seqsim.runs.playing import FolderSink
from seqsim.runs.rows import Games
from seqsim.stats.intervals import Floats
from seqsim.stats.league import fit_league
from seqsim.studies.league.pairing import Matchmaker, Table
from seqsim.workers.pool import WorkerPool
from seqsim.workers.scheduler import CHUNK_SECONDS, FAILURES_TO_WITHDRAW, SECONDS_WORTH_LUCK

_SECONDS_A_TABLE = 20.0  # At most. Starting its bots' processes is then a small part of it.
_TABLES_AN_ENTRANT = 4  # A table is no larger a share of an entrant's games so far, or to come.
_MOST_DEALS_A_TABLE = 20_000
_USUAL_MOVES = 25  # Of one side in a game.
_FEW_GAMES = 20_000  # In a budget of no more, games are scarcer than the time to take luck out.
_MOST_FAILING = 0.25  # The share of its games at which a bot's grave faults end its sitting.
_LEARNING_RATE = 0.3


class Budget(NamedTuple):
    """A sitting ends with whichever runs out first."""

    seconds: float = math.inf
    games: float = math.inf


@dataclass
class _Booking:
    first_deal: int
    table: Table
    takes_luck: bool
    games_left: int


class Sitting(FolderSink):
    """The scheduler's supply of games, and the sink for their results."""

    def __init__(
        self, pool: WorkerPool, folder: RunFolder, budget: Budget, first_deal: int
    ) -> None:
        super().__init__(pool, folder, 0)
        plan, self._budget, self._next_deal = self._plan, budget, first_deal
        self._booked = 0
        self._chance = np.random.default_rng([plan.seed, first_deal])
        playing = {it.name for it in plan.field} - plan.withdrawn.keys()
        self._field = [number for number, name in enumerate(plan.names) if name in playing]
        self._bookings: list[_Booking] = []  # Those that are not all in yet.
        self._arrived = [folder.store.schema.to_frame()]  # Rows that no fit has had.
        self._evidence = evidence_of(
            whole_deals(folder.store.scan().collect(), plan.sides)[0], plan
        )
        self._games_of = np.zeros(len(plan.names))  # In this sitting.
        self._costs = np.full(len(plan.names), np.nan)  # Seconds for one side of a game.
        for name, clock in self.clocks.items():
            self._costs[plan.names.index(name)] = _USUAL_MOVES * clock.seconds / max(clock.moves, 1)
        self._overhead = 0.0  # The same for starting processes and taking luck, whoever plays.
        self._strengths = np.zeros(len(plan.names))
        self._refit()

    def more(self) -> list[Block]:
        is_spent = self._booked >= self._budget.games or self.spent() >= self._budget.seconds
        if is_spent or len(self._field) < 2:
            return []
        if self._tables_since_fit > len(self._field) // 8:
            self._refit()
        known = self._costs[self._field][~np.isnan(self._costs[self._field])]
        costs = (
            np.nan_to_num(self._costs, nan=float(np.median(known)) if known.size else 1e-3) + 1e-6
        )
        # Under a budget of games alone, every game costs the same.
        is_timed = self._budget.seconds < math.inf
        table = self._matchmaker.choose(costs + self._overhead if is_timed else np.ones_like(costs))
        seconds, sides = float(costs[list(table)].sum()), self._plan.sides
        deals = range(self._next_deal, self._next_deal + self._deals_for(table, seconds))
        takes_luck = seconds >= SECONDS_WORTH_LUCK or self._budget.games <= _FEW_GAMES
        self._bookings.append(_Booking(deals.start, table, takes_luck, len(deals) * sides))
        self._matchmaker.expect(table, len(deals))
        self._next_deal, self._booked = deals.stop, self._booked + len(deals) * sides
        self._tables_since_fit += 1
        pace = max(int(CHUNK_SECONDS / seconds), 1)
        return [
            Block(deals[at : at + pace], range(turn, turn + 1))
            for at in range(0, len(deals), pace)
            for turn in range(sides)
        ]

    def seating(self, deal: int, turn: int) -> list[int]:
        table = self._booking(deal).table
        return [*table[turn:], *table[:turn]]

    def takes_luck(self, deal: int) -> bool:
        return self._booking(deal).takes_luck

    def failures_allowed(self, entrant: int) -> float:
        games = float(self._games_of[entrant])  # So many that bad luck would not bring them.
        return FAILURES_TO_WITHDRAW + _MOST_FAILING * games + math.sqrt(games)

    def take(self, played: Played) -> None:
        if not len(played.games):
            return
        if not self.seconds:
            self._began = time.monotonic() - played.seconds
        deal, turn = divmod(int(played.games[0]), self._plan.sides)
        booking, seating = self._booking(deal), self.seating(deal, turn)
        super().take(
            replace(played, entrants=np.tile(np.array([seating], np.uint32).T, len(played.games)))
        )
        self._games_of[seating] += len(played.games)
        self._note_costs(seating, played)
        booking.games_left -= len(played.games)
        if not booking.games_left:
            self._bookings.remove(booking)

    def keep(self, games: Games) -> None:
        """A withdrawn entrant's games are not played, and so are not counted."""
        played = games.where(~pl.col("cause").is_in(NOT_PLAYED).fill_null(False))
        self._booked -= len(games.rows) - len(played.rows)
        self._arrived.append(played.rows)
        super().keep(played)

    def withdraw(self, fault: Fault) -> None:
        super().withdraw(fault)
        self._field.remove(fault.entrant)
        self._tables_since_fit = len(self._field)

    def tick(self, games_under_way: int) -> None:
        share = self.spent() / self._budget.seconds
        self._pool.progress.expect(int(min(self._done / max(share, 1e-12), self._budget.games)))
        super().tick(games_under_way)

    def spent(self) -> float:
        """The seconds since its first game began. Compiling, before that, may take many."""
        return time.monotonic() - self._began if self.seconds else 0.0

    def _booking(self, deal: int) -> _Booking:
        return self._bookings[bisect_right(self._bookings, deal, key=lambda it: it.first_deal) - 1]

    def _refit(self) -> None:
        plan = self._plan
        whole, rest = whole_deals(pl.concat(self._arrived), plan.sides)
        self._arrived, self._tables_since_fit = [rest], 0
        self._evidence = self._evidence.plus(evidence_of(whole, plan))
        fit = fit_league(self._evidence, len(plan.names), self._strengths)
        self._strengths, self._deals_of = fit.strengths, self._evidence.deals_of(len(plan.names))
        self._matchmaker = Matchmaker(fit, self._field or [0], plan.sides, self._chance)
        for booking in self._bookings:
            self._matchmaker.expect(booking.table, math.ceil(booking.games_left / plan.sides))

    def _deals_for(self, table: Table, seconds: float) -> int:
        """As many as keep the cost of changing tables down, but leave the choice of them free."""
        sides, at = self._plan.sides, list(table)
        games_left = min(
            self._budget.games - self._booked, (self._budget.seconds - self.spent()) / seconds
        )
        limits = (
            _SECONDS_A_TABLE / seconds / sides,
            self._deals_of[at].min() / _TABLES_AN_ENTRANT,
            games_left / len(self._field) / _TABLES_AN_ENTRANT,
            _MOST_DEALS_A_TABLE,
        )
        return 1 if np.isnan(self._costs[at]).any() else max(int(min(limits)), 1)

    def _note_costs(self, seating: list[int], played: Played) -> None:
        """A bot with a process has its own clock. The rest is shared out by earlier costs."""
        games, known = len(played.games), np.nan_to_num(self._costs[seating])
        timed: Floats = np.array(
            [played.clocks[it].seconds if it in played.clocks else 0.0 for it in seating]
        )
        timed /= [seating.count(it) for it in seating]
        shares = np.where(timed > 0, 0, known) + 1e-6
        seen = (timed + max(played.seconds - timed.sum(), 0) * shares / shares.sum()) / games
        self._costs[seating] = np.where(known > 0, known + _LEARNING_RATE * (seen - known), seen)
        overhead = played.seconds_starting / games / len(seating)
        self._overhead += _LEARNING_RATE / 10 * (overhead - self._overhead)
