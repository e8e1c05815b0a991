"""The straight lines of a rectangular board."""

from dataclasses import dataclass
from functools import cached_property

# Across, down, falling and rising; each runs in reading order.
STEPS = ((0, 1), (1, 0), (1, 1), (1, -1))


@dataclass(frozen=True)
class Geometry:
    """A board's shape. Cells are numbered `row * width + column`."""

    height: int
    width: int
    line: int

    @cached_property
    def rays(self) -> list[tuple[int, tuple[int, ...]]]:
        """Every whole row, column and diagonal, as its direction and its cells."""
        return [
            (direction, self._walk(row, column, down, across))
            for direction, (down, across) in enumerate(STEPS)
            for row in range(self.height)
            for column in range(self.width)
            if not self._holds(row - down, column - across)
        ]

    @cached_property
    def lines(self) -> list[tuple[int, ...]]:
        """The cells of every line that could become a Sequence. A line's place is its number."""
        return [
            cells[start : start + self.line]
            for _, cells in self.rays
            for start in range(len(cells) - self.line + 1)
        ]

    def _holds(self, row: int, column: int) -> bool:
        return 0 <= row < self.height and 0 <= column < self.width

    def _walk(self, row: int, column: int, down: int, across: int) -> tuple[int, ...]:
        cells = []
        while self._holds(row, column):
            cells.append(row * self.width + column)
            row, column = row + down, column + across
        return tuple(cells)
