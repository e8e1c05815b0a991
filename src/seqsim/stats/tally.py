"""Adds rows, a frame at a time, to integer sums whose size does not grow with the games."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from copy import deepcopy
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from seqsim.errors import InputError
from seqsim.stats.intervals import POINT, DealSums, Floats, Integers, sixtieths

ENDS = ("won", "turn-limit", "forfeit", "tie")
FORFEIT = ENDS.index("forfeit")
_BLOCK_ROWS = 32_768  # Few enough for the working arrays to stay in the processor's cache.


class Schedule:
    """One deal's seatings, by entrant and by entry, which is an entrant's part in one pairing."""

    def __init__(self, entrants: int, seatings: Sequence[Sequence[int]]) -> None:
        self.entrants = entrants
        self.seatings = np.array(seatings, dtype=np.int64)
        self.sides: int = self.seatings.shape[1]
        tables: list[list[int]] = self.seatings.tolist()
        pairings = [tuple(sorted(set(table))) for table in tables]
        self.pairing_games = Counter(pairings)
        self.entries = [(entrant, pairing) for pairing in self.pairing_games for entrant in pairing]
        numbers = {entry: number for number, entry in enumerate(self.entries)}
        self.entry_at = np.array(
            [
                [numbers[entrant, pairing] for entrant in table]
                for table, pairing in zip(tables, pairings, strict=True)
            ],
            dtype=np.int64,
        )
        self.entry_sides = np.bincount(self.entry_at.ravel())
        self.entrant_sides = np.bincount(self.seatings.ravel(), minlength=entrants)

    @cached_property
    def entries_of_pairs(self) -> dict[tuple[int, int], list[int]]:
        """For an entrant and an opponent, the entrant's entries that have the opponent there."""
        pairs = defaultdict(list)
        for number, (entrant, pairing) in enumerate(self.entries):
            for opponent in set(pairing) - {entrant}:
                pairs[entrant, opponent].append(number)
        return dict(pairs)

    @cached_property
    def shared_entries(self) -> Integers | None:
        """Those as an array, if a pair has several. Every pair has as many as any other."""
        entries = np.array(list(self.entries_of_pairs.values()), np.int64)
        return entries if entries.size > len(entries) else None

    def meetings(self) -> NDArray[np.int64]:
        """The games that each two entrants share. The diagonal holds each entrant's own games."""
        present = np.zeros((len(self.pairing_games), self.entrants), dtype=np.float32)
        for row, pairing in enumerate(self.pairing_games):
            present[row, pairing] = 1
        games = np.array(list(self.pairing_games.values()), dtype=np.float32)
        return np.asarray((present.T * games) @ present, dtype=np.int64)

    def same_field(self) -> NDArray[np.bool_]:
        """Whether each two entrants meet everyone else equally often, so that scores compare."""
        meetings = self.meetings()
        differs = meetings[:, None, :] != meetings[None, :, :]
        everyone = np.arange(self.entrants)
        differs[everyone, :, everyone] = False
        differs[:, everyone, everyone] = False
        return np.asarray(~differs.any(axis=2))


class Points:
    """The points of the deals added so far.

    `totals` and `products` are the sums, and the sums of cross-products, of one vector for each
    deal: every entrant's points, then every side's. A product is at most (POINT * seatings)², so
    64 bits hold twelve billion games of 200,000 seatings.
    """

    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule
        self.deals = 0
        self.left_out = np.zeros(len(schedule.seatings), dtype=np.int64)  # Games, by seating.
        terms = schedule.entrants + schedule.sides
        self.totals = np.zeros(terms, dtype=np.int64)
        self.products = np.zeros((terms, terms), dtype=np.int64)
        self._entry_totals = np.zeros(len(schedule.entries), dtype=np.int64)
        self._entry_squares = np.zeros_like(self._entry_totals)
        self._pair_squares = np.zeros(len(schedule.entries_of_pairs), dtype=np.int64)

    def add(self, points: Integers, counts: np.ndarray | None = None) -> None:
        """Adds points (sides by deals by seatings): of all games, or of those that `counts`."""
        if counts is not None:
            points = points * counts
            self.left_out += (~counts).sum(axis=0)
        self.deals += points.shape[1]
        weights = points.astype(np.float64)
        by_entry = _group(weights, self.schedule.entry_at, len(self.schedule.entries))
        self._entry_totals += by_entry.sum(axis=1)
        self._entry_squares += np.einsum("ed,ed->e", by_entry, by_entry)
        if (entries := self.schedule.shared_entries) is not None:
            self._pair_squares += (by_entry[entries].sum(axis=1) ** 2).sum(axis=1)
        by_entrant = _group(weights, self.schedule.seatings, self.schedule.entrants)
        vectors = np.concatenate([by_entrant, np.einsum("sdg->sd", points)])
        self.totals += vectors.sum(axis=1)
        self.products += np.einsum("ad,bd->ab", vectors, vectors)

    def entrant_games(self) -> Floats:
        """How many sides each entrant held in the games that count."""
        games = np.repeat(self.deals - self.left_out, self.schedule.sides)
        return np.asarray(np.bincount(self.schedule.seatings.ravel(), games), dtype=np.float64)

    def entrant_sums(self, entrant: int) -> DealSums:
        """An entrant's points over all the sides that it held."""
        held = self.schedule.entrant_sides[entrant]
        return self._sums(self.totals[entrant], self.products[entrant, entrant], held)

    def entry_sums(self, entry: int) -> DealSums:
        """An entrant's points in one pairing."""
        held = self.schedule.entry_sides[entry]
        return self._sums(self._entry_totals[entry], self._entry_squares[entry], held)

    def pair_sums(self) -> dict[tuple[int, int], DealSums]:
        """An entrant's points in all its games with an opponent at the table, for each such two."""
        pairs, held = self.schedule.entries_of_pairs, self.schedule.entry_sides
        if self.schedule.shared_entries is None:
            return {pair: self.entry_sums(entry) for pair, (entry,) in pairs.items()}
        return {
            pair: self._sums(self._entry_totals[entries].sum(), squares, held[entries].sum())
            for (pair, entries), squares in zip(pairs.items(), self._pair_squares, strict=True)
        }

    def lead_sums(self, first: int, second: int) -> DealSums:
        """One entrant's points less another's, deal by deal. They must hold as many sides."""
        squares = (
            self.products[first, first]
            - 2 * self.products[first, second]
            + self.products[second, second]
        )
        lead = self.totals[first] - self.totals[second]
        return self._sums(lead, squares, self.schedule.entrant_sides[first])

    def scatter(self) -> Floats:
        """The deal vectors' sums of cross-products about their mean, in points squared."""
        totals = self.totals.astype(object)  # Python's integers subtract without rounding.
        centred = self.deals * self.products.astype(object) - np.outer(totals, totals)
        return np.asarray(centred / (self.deals * POINT**2), dtype=np.float64)

    def _sums(self, total: np.int64, squares: np.int64, sides_held: np.int64) -> DealSums:
        held = int(sides_held)
        return DealSums(
            unit=POINT,
            deals=self.deals,
            total=int(total),
            games=self.deals * held,
            total_squares=int(squares),
            total_by_games=int(total) * held,
            games_squares=self.deals * held**2,
        )


def _group(points: Floats, group_at: Integers, groups: int) -> Integers:
    """Sums points (sides by deals by seatings) into groups by deals."""
    deals = points.shape[1]
    bins = group_at.T[:, None, :] * deals + np.arange(deals)[None, :, None]
    sums = np.bincount(bins.ravel(), points.ravel(), groups * deals)
    return sums.astype(np.int64).reshape(groups, deals)


def in_blocks(rows: pl.DataFrame, seatings: int) -> Iterator[pl.DataFrame]:
    """Some whole deals, a few at a time."""
    return rows.iter_slices(max(_BLOCK_ROWS // seatings, 1) * seatings)


def by_deal(values: ArrayLike, deals: int) -> Integers:
    """Sums what there is for each game, in order, over each deal."""
    sums: Integers = np.einsum("dg->d", np.reshape(values, (deals, -1)), dtype=np.int64)
    return sums


def filled(column: pl.Series, for_null: int) -> np.ndarray:
    """A column as an array. Most have no null, and need no copy."""
    return (column.fill_null(for_null) if column.has_nulls() else column).to_numpy()


def ends_of(rows: pl.DataFrame) -> np.ndarray:
    """How each game ended, as an index into ENDS, which is quicker to compare than words."""
    return rows["end"].cast(pl.Enum(ENDS)).to_physical().to_numpy()


class Tally:
    """Everything that the results need to know about the deals added so far.

    `points` are those of every game, and `played` leaves the forfeits out. Until there is a
    forfeit they are one object, so that a run without any is added up only once.
    """

    def __init__(self, entrants: Sequence[str], seatings: Sequence[Sequence[int]]) -> None:
        self.entrants = tuple(entrants)
        self.schedule = Schedule(len(entrants), seatings)
        self.points = self.played = Points(self.schedule)
        self.turn_order = [DealSums(POINT) for _ in range(self.schedule.sides)]
        self.turns = DealSums()
        self.ending_sums = {end: DealSums() for end in ENDS}
        self.draws = self.ending_sums["turn-limit"]
        self.lengths: Counter[int] = Counter()
        self.forfeits: Counter[tuple[str, str]] = Counter()

    @property
    def deals(self) -> int:
        """How many have been added."""
        return self.points.deals

    @property
    def endings(self) -> dict[str, int]:
        """How many games ended in each way."""
        return {end: sums.total for end, sums in self.ending_sums.items()}

    def add(self, rows: pl.DataFrame) -> None:
        """Counts in a frame of whole deals, sorted by game."""
        for block in in_blocks(rows, len(self.schedule.seatings)):
            self._check_whole_deals(block)
            scores = (block[f"score{side}"] for side in range(self.schedule.sides))
            points = np.stack([sixtieths(self._as_table(column)) for column in scores])
            ends = ends_of(block)
            is_played = ends != FORFEIT
            self._add_points(points, is_played)
            self._add_played_games(block, points, is_played)
            self._add_endings(block, ends)

    def entrant_sums(self, entrant: int) -> DealSums:
        """An entrant's points over all the sides that it held."""
        return self.points.entrant_sums(entrant)

    def earned(self, entrant: int, dropouts: set[int]) -> Points:
        """The points that an entrant's score is taken from."""
        return self.played if entrant in dropouts else self.points

    def dropouts(self, withdrawn: Collection[str]) -> set[int]:
        """The entrants that were withdrawn, or that forfeited and never finished a game."""
        at_fault, games = {name for name, _ in self.forfeits}, self.played.entrant_games()
        return {
            entrant
            for entrant, name in enumerate(self.entrants)
            if name in withdrawn or (name in at_fault and not games[entrant])
        }

    def _as_table(self, column: pl.Series) -> np.ndarray:
        """A column as a table of deals by seatings."""
        return column.to_numpy().reshape(-1, len(self.schedule.seatings))

    def _check_whole_deals(self, rows: pl.DataFrame) -> None:
        seatings = len(self.schedule.seatings)
        if rows.height % seatings == 0:
            first_games = self._as_table(rows["deal"])[:, :1] * seatings
            if (self._as_table(rows["game"]) - first_games == np.arange(seatings)).all():
                return
        raise InputError(
            f"The rows from game {rows['game'][0]} are not whole deals of {seatings:,} games in "
            "order. Restore the run's files, or play it again."
        )

    def _add_points(self, points: Integers, is_played: np.ndarray) -> None:
        if self.played is self.points and not is_played.all():
            self.played = deepcopy(self.points)
        self.points.add(points)
        if self.played is not self.points:
            self.played.add(points, is_played.reshape(points.shape[1:]))

    def _add_played_games(
        self, rows: pl.DataFrame, points: Integers, is_played: np.ndarray
    ) -> None:
        """A forfeit says nothing about game length or turn order, so these sums leave it out."""
        turns = rows["turns"].to_numpy()
        games: Integers | int = len(self.schedule.seatings)
        if not is_played.all():
            played = is_played.reshape(points.shape[1:])
            points, turns, games = (
                points * played,
                turns * is_played,
                by_deal(is_played, len(played)),
            )
        for sums, side_points in zip(self.turn_order, points, strict=True):
            sums.add(by_deal(side_points, points.shape[1]), games)
        self.turns.add(by_deal(turns, points.shape[1]), games)
        lengths = np.bincount(turns[is_played]).tolist()
        self.lengths.update({length: count for length, count in enumerate(lengths) if count})

    def _add_endings(self, rows: pl.DataFrame, ends: np.ndarray) -> None:
        seatings = len(self.schedule.seatings)
        for end, sums in enumerate(self.ending_sums.values()):
            sums.add(by_deal(ends == end, rows.height // seatings), seatings)
        if rows["forfeiter"].null_count() < rows.height:
            self._add_forfeits(rows.select("game", "forfeiter", "cause").drop_nulls("forfeiter"))

    def _add_forfeits(self, rows: pl.DataFrame) -> None:
        seatings = self.schedule.seatings
        at_fault = seatings[rows["game"].to_numpy() % len(seatings), rows["forfeiter"].to_numpy()]
        counts = rows.with_columns(entrant=at_fault).group_by("entrant", "cause").len()
        for entrant, cause, games in counts.iter_rows():
            self.forfeits[self.entrants[entrant], cause or "unknown"] += games
