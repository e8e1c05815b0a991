"""Fills in a board's look-up tables, and sets out an empty board."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from seqsim.engine.board.geometry import Geometry
from seqsim.engine.board.state import (
    BLOCKED,
    CELL_WORDS,
    DIRECTIONS,
    EMPTY,
    FREE,
    FULL,
    LEAST_CELL_WORDS,
    LINE_STATES,
    LIVE_SHIFT,
    MARGIN,
    NEARLY_FULL,
    SHORT_LINE,
    STARTS,
    TALLY_MARGIN,
    TOTALS_ROW,
    WINDOW,
    Board,
    Grid,
)
from seqsim.engine.board.tallies import (
    BASE,
    BUILT,
    CHIP_DIGITS,
    COUNT_WIDTH,
    FIRST_COUNT,
    FIRST_UNUSABLE,
    FREE_SPACE,
    FREED,
    HELD,
    SECOND_UNUSABLE,
)
from seqsim.engine.board.values import BREAKING, BUILDING, DANGER, HOLDING, MOST_GAPS, NEEDING
from seqsim.kernels.instructions import WORD, words_of
from seqsim.kernels.vectors import LANES

_UNUSABLE = FIRST_UNUSABLE + SECOND_UNUSABLE


def line_worth(chips: int, line: int) -> float:
    """What a live line is worth: 0, 1, 4, 16, 128 for lines of five, and in step for others."""
    gaps = line - chips
    if chips == 0:
        return 0.0
    return 128.0 if gaps <= 1 else 16.0 / 4.0 ** (gaps - 2)


def lay_out_grid(grid: Grid, geometry: Geometry, with_tallies: bool) -> None:
    """Fills in the tables that describe a board's shape, and what its lines are worth."""
    grid.width, grid.cells = geometry.width, geometry.width * geometry.height
    grid.cell_words = max(-(-grid.cells // WORD), LEAST_CELL_WORDS)
    grid.line = geometry.line
    grid.is_tallied = with_tallies and geometry.line <= SHORT_LINE
    grid.spreads[:] = [min(width, max(geometry.line - width, 0)) for width in (1, 2, 4, 8)]
    _lay_out_rays(grid, geometry)
    _lay_out_weights(grid)
    _lay_out_windows(grid)
    if grid.is_tallied:
        _lay_out_tallies(grid)


def clear_board(board: Board, grid: Grid, geometry: Geometry, reserved: Mapping[int, int]) -> None:
    """Sets out a board with no chips. `reserved` has the cells that are FREE or BLOCKED."""
    sides = slice(board.sides)
    owners: Any = board.owner
    owners[: grid.cells] = [reserved.get(cell, EMPTY) for cell in range(grid.cells)]
    for cell in np.flatnonzero(owners == FREE).tolist():
        for direction in range(DIRECTIONS):
            bit = 1 << MARGIN + int(grid.offset[cell, direction])
            board.pattern[sides, grid.ray[cell, direction]] |= bit  # type: ignore[index]
    lines = np.array(geometry.lines)
    free, is_blocked = (owners[lines] == FREE).sum(axis=1), (owners[lines] == BLOCKED).any(axis=1)
    contested = lines[free >= grid.line - 1].ravel().tolist()
    board.contested[:], board.is_contested[contested] = words_of(contested, CELL_WORDS), True
    for line in np.flatnonzero(~is_blocked).tolist():
        ray, bit = grid.line_ray[line], 1 << int(grid.line_start[line])
        board.usable[sides, ray] |= bit  # type: ignore[index]
        board.pattern[sides, ray] |= bit << LIVE_SHIFT  # type: ignore[index]
    if grid.is_tallied:
        _start_tallies(board, grid, lines, free * FREE_SPACE + is_blocked * _UNUSABLE)


def parts_in_use(grid: Grid, rays: int, sides: int, follows_lines: bool) -> dict[str, Any]:
    """The part of each of a board's arrays that its games read."""
    pairs = slice(-(-sides // LANES) if grid.is_tallied and follows_lines else 0)
    return {
        "owner": np.s_[: grid.cells],
        "is_contested": np.s_[: grid.cells],
        "usable": np.s_[: sides * follows_lines, :rays],
        "pattern": np.s_[:sides, :rays],
        "spent": np.s_[:0],
        "line_states": np.s_[pairs, : MARGIN + DIRECTIONS * grid.cells],
        "tallies": np.s_[pairs, TALLY_MARGIN : TALLY_MARGIN + grid.cells],
    }


def _lay_out_rays(grid: Grid, geometry: Geometry) -> None:
    state_index = MARGIN
    for ray, (direction, cells) in enumerate(geometry.rays):
        grid.ray_direction[ray], grid.first_line[ray] = direction, grid.line_count
        for offset, cell in enumerate(cells):
            grid.ray[cell, direction], grid.offset[cell, direction] = ray, offset
            grid.ray_cells[ray, MARGIN + offset] = cell
            grid.state_index[cell, direction] = state_index
            state_index += 1
        for start in range(len(cells) - geometry.line + 1):
            line = grid.line_count
            grid.line_count += 1
            grid.ray_lines[ray] |= 1 << (MARGIN + start)
            grid.line_ray[line], grid.line_start[line] = ray, MARGIN + start
            grid.first_cell[line], grid.line_step[line] = cells[start], cells[1] - cells[0]
            grid.line_set[line] = words_of(cells[start : start + geometry.line], CELL_WORDS)
            for cell in cells[start : start + geometry.line]:
                grid.reach[cell, direction] |= 1 << (MARGIN + start)
                grid.line_through[cell, grid.lines_through[cell]] = line
                grid.lines_through[cell] += 1


def _lay_out_weights(grid: Grid) -> None:
    line = grid.line
    for desperate in (False, True):
        worth = [line_worth(chips, line) for chips in range(line + 1)]
        if desperate:
            worth[line - 1] = DANGER
        worth[line] = 2 * worth[line - 1]  # Full, but not yet announced.
        grid.weights[HOLDING + desperate, : line + 1] = worth
        grid.weights[BREAKING + desperate, 1 : line + 1] = np.diff(worth)
    for chips in range(line - 1):
        grid.weights[BUILDING, chips] = grid.weights[BREAKING, chips + 1]
    for gaps in range(min(line, MOST_GAPS) + 1):
        grid.weights[NEEDING + gaps, line - gaps] = 1


def _lay_out_windows(grid: Grid) -> None:
    # A long line is as near to full as the short one in it that has the same middle, or less.
    length = min(grid.line, SHORT_LINE)
    starts, windows = np.arange(SHORT_LINE - length, SHORT_LINE), np.arange(WINDOW + 1)
    chips = np.bitwise_count((windows[:, None] >> starts) % (1 << length))
    most = chips.max(axis=1)
    grid.fullness[:] = np.select([most == length, most == length - 1], [FULL, NEARLY_FULL])
    if grid.line <= SHORT_LINE:
        grid.clear_lines[:] = (chips == 0) @ (1 << starts)
        is_among = (np.arange(STARTS + 1) >> starts[:, None]) & 1
        places = windows[:, None] * TOTALS_ROW + np.arange(STARTS + 1)
        weights: Any = grid.weights
        # Tallies leave only one measure to be summed: see `freed_worth`.
        for measure in [HOLDING] if grid.is_tallied else range(NEEDING + grid.line + 1):
            grid.totals[measure, places] = weights[measure, chips].astype(int) @ is_among


def _lay_out_tallies(grid: Grid) -> None:
    states = np.arange(LINE_STATES)
    digits = (*CHIP_DIGITS, FREE_SPACE)
    first, second, others, free = (states // digit % BASE for digit in digits)
    weights = np.asarray(grid.weights).astype(np.int64)
    for lane, (own, rival) in enumerate([(first, second), (second, first)]):
        is_usable = states // (FIRST_UNUSABLE << lane) % 2 == 0
        held, opposing = np.minimum(own + free, grid.line), rival + others
        gaps = grid.line - held
        if_live = (
            (weights[BUILDING, held] << BUILT[0])
            + (weights[HOLDING, held] * (gaps >= 2) << HELD[0])
            + (1 << FIRST_COUNT + COUNT_WIDTH * gaps)
        )
        if_blocked_once = weights[HOLDING, held] << FREED[0]
        tally = np.select([opposing == 0, opposing == 1], [if_live, if_blocked_once])
        grid.line_tally[:, lane] = tally * is_usable
    line_tally = np.asarray(grid.line_tally)
    for event, digit in enumerate([*CHIP_DIGITS, *(-digit for digit in CHIP_DIGITS)]):
        grid.line_change[event] = np.roll(line_tally, -digit, axis=0) - line_tally


def _start_tallies(board: Board, grid: Grid, lines: Any, states: Any) -> None:
    board.line_states[:] = _UNUSABLE  # The lines that would run off the board stay so.
    directions = np.asarray(grid.ray_direction)[np.asarray(grid.line_ray)[: len(lines)]]
    board.line_states[:, np.asarray(grid.state_index)[lines[:, 0], directions]] = states
    added = np.asarray(grid.line_tally)[states, None]
    for pair in np.asarray(board.tallies):
        np.add.at(pair, TALLY_MARGIN + lines, added)
