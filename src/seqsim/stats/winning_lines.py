"""Where on the board the winners' Sequences lay."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from seqsim.games.spec import BoardPlan
from seqsim.stats.intervals import DealSums, Interval
from seqsim.stats.tally import by_deal, filled


class LineShare(NamedTuple):
    """How much of the winning is done by one kind of line, and how much of the board is such."""

    of_wins: Interval
    of_board: float


@dataclass(frozen=True)
class WinningLines:
    """The Sequences of the winning side, in the games that were won."""

    board: BoardPlan
    games: int
    sequences: int
    by_cell: list[float]  # The share of them that covers each cell.
    by_direction: dict[str, LineShare]
    through_corner: LineShare | None  # None if no line has a corner, as is the next.
    games_with_corner: Interval | None


class LineTally:
    """Sums by deal for the columns `line0`, `line1`, ….

    Lines through the `blocked` cells cannot be made, so they are not counted among the board's.
    """

    def __init__(self, board: BoardPlan, seatings: int, blocked: Sequence[int] = ()) -> None:
        self._board, self._seatings = board, seatings
        self._lines = np.array(board.geometry.lines)
        self._usable = ~np.isin(self._lines, blocked).any(axis=1)
        rows, columns = np.divmod(self._lines, board.geometry.width)
        across, down = rows[:, 0] == rows[:, 1], columns[:, 0] == columns[:, 1]
        self._kinds = {
            "across": across,
            "down": down,
            "diagonal": ~across & ~down,
            "corner": np.isin(self._lines, list(board.corners)).any(axis=1),
        }
        self._shares = {kind: DealSums() for kind in self._kinds}
        self._games_with_corner = DealSums()
        self._wins = np.zeros(len(self._lines), dtype=np.int64)

    def add(self, rows: pl.DataFrame) -> None:
        """Counts in some whole deals."""
        columns = rows.select(pl.selectors.matches(r"^line\d+$"))
        if not columns.width:
            return
        # Sequences by games. A game that nobody won has the number past the last line.
        numbers = np.stack([filled(column, len(self._lines)) for column in columns])
        made, deals = numbers < len(self._lines), rows.height // self._seatings
        self._wins += np.bincount(numbers.ravel(), minlength=len(self._lines) + 1)[:-1]
        sequences = by_deal(made.sum(axis=0, dtype=np.int8), deals)
        of_kind = {kind: np.append(it, False).take(numbers) for kind, it in self._kinds.items()}
        for kind, sums in self._shares.items():
            sums.add(by_deal(of_kind[kind].sum(axis=0, dtype=np.int8), deals), sequences)
        with_corner, won = of_kind["corner"].any(axis=0), made.any(axis=0)
        self._games_with_corner.add(by_deal(with_corner, deals), by_deal(won, deals))

    def result(self) -> WinningLines | None:
        """What the games showed, or None if no line won any."""
        sequences = int(self._wins.sum())
        if not sequences:
            return None
        geometry = self._board.geometry
        wins = np.repeat(self._wins, geometry.line)
        covered = np.bincount(self._lines.ravel(), wins, geometry.height * geometry.width)
        shares = {
            kind: LineShare(self._shares[kind].share(), float(lines[self._usable].mean()))
            for kind, lines in self._kinds.items()
            if lines[self._usable].any()
        }
        through_corner = shares.pop("corner", None)
        return WinningLines(
            board=self._board,
            games=self._games_with_corner.games,
            sequences=sequences,
            by_cell=(covered / sequences).tolist(),
            by_direction=shares,
            through_corner=through_corner,
            games_with_corner=self._games_with_corner.share() if through_corner else None,
        )
