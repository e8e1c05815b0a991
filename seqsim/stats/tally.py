"""Adds rows, a frame at a time, to integer sums whose size does not grow with the games."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from copy import deepcopy

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from seqsim.errors import InputError
from seqsim.stats.intervals import POINT, DealSums, Integers, sixtieths
from seqsim.stats.points import Points
from seqsim.stats.schedule import Schedule

ENDS = ("won", "turn-limit", "forfeit", "tie")
FORFEIT = ENDS.index("forfeit")
_BLOCK_ROWS = 32_768  # Few enough for the working arrays to stay in the processor's cache.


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
