"""Winning lines, on a board small enough to count by hand."""

import polars as pl
import pytest

from seqsim.engine.board.geometry import Geometry
from seqsim.games.spec import BoardPlan
from seqsim.stats.winning_lines import LineTally

GEOMETRY = Geometry(3, 3, 3)
TOP, MIDDLE_COLUMN, FALLING, BOTTOM = map(
    GEOMETRY.lines.index, [(0, 1, 2), (1, 4, 7), (0, 4, 8), (6, 7, 8)]
)


def lines_of(corners=(0,), **columns):
    tally = LineTally(BoardPlan(GEOMETRY, [[""] * 3] * 3, frozenset(corners)), seatings=2)
    tally.add(pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.Int32)))
    return tally.result()


def test_lines_cells_and_corners_are_counted():
    lines = lines_of(
        line0=[TOP, None, BOTTOM, TOP], line1=[FALLING, None, MIDDLE_COLUMN, MIDDLE_COLUMN]
    )
    assert (lines.games, lines.sequences) == (3, 6)
    assert [6 * share for share in lines.by_cell] == pytest.approx([3, 4, 2, 0, 3, 0, 1, 3, 2])
    assert {kind: share.of_wins.value for kind, share in lines.by_direction.items()} == {
        "across": 3 / 6,
        "down": 2 / 6,
        "diagonal": 1 / 6,
    }
    assert (lines.through_corner.of_wins.value, lines.through_corner.of_board) == (3 / 6, 3 / 8)
    assert lines.games_with_corner.value == 2 / 3


def test_a_board_without_corners_has_no_figures_for_them():
    lines = lines_of(corners=(), line0=[TOP, TOP])
    assert (lines.sequences, lines.through_corner, lines.games_with_corner) == (2, None, None)


def test_there_is_no_result_without_a_winning_line():
    assert lines_of(line0=[None, None]) is None
    assert lines_of(turns=[1, 2]) is None
