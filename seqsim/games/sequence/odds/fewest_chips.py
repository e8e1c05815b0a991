"""A search for the fewest chips that make some number of Sequences."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

# About half a second. Only goals of four or more, or huge boards, come near it.
_MOST_STEPS = 1_500_000


class SearchTooLongError(Exception):
    """There are too many ways to lay the lines for all to be tried."""


class _Line(NamedTuple):
    chips: int
    spaces: int  # One bit a cell.


def fewest_chips(lines: Iterable[Sequence[int]], free: Collection[int], goal: int) -> int | None:
    """The fewest chips that fill `goal` lines, no two sharing more than one space.

    None if the board has no room for so many.
    """
    needing_chips = ~_bits(free)
    ordered = sorted(_Line((bits & needing_chips).bit_count(), bits) for bits in map(_bits, lines))
    best: int | None = None
    steps = 0

    def extend(covered: int, laid: int, candidates: list[_Line]) -> None:
        nonlocal best, steps
        so_far = (covered & needing_chips).bit_count()
        if laid == goal:
            best = so_far
            return
        for place, line in enumerate(candidates):
            # Later lines need no fewer chips, and each can borrow one from every line before it.
            later = sum(max(line.chips - before, 0) for before in range(laid + 1, goal))
            if best is not None and so_far + max(line.chips - laid, 0) + later >= best:
                return
            steps += goal
            if best is None or ((covered | line.spaces) & needing_chips).bit_count() + later < best:
                rest = _apart_from(line, candidates[place + 1 :]) if laid + 1 < goal else []
                steps += len(rest)
                extend(covered | line.spaces, laid + 1, rest)
            if steps > _MOST_STEPS:
                raise SearchTooLongError

    extend(0, 0, ordered)
    return best


def _apart_from(line: _Line, others: list[_Line]) -> list[_Line]:
    return [other for other in others if (other.spaces & line.spaces).bit_count() <= 1]


def _bits(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)
