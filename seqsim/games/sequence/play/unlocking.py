"""Under `locks=false`, a Sequence that loses a chip no longer counts."""

from seqsim.engine.board.chips import restore_lines
from seqsim.engine.board.lines import cell_bit, count_sequences, held_on
from seqsim.engine.board.state import DIRECTIONS
from seqsim.engine.table import NONE, note_event, pack_move
from seqsim.games.sequence.play.chips import (
    credit_sequence,
    is_in_sequence,
    lock_line,
    overlapping_lines,
    remove_chip,
)
from seqsim.games.sequence.play.state import UNLOCK, State, layout_at
from seqsim.kernels.bits import count_bits, lowest_bit, without_lowest
from seqsim.kernels.jit import entry, kernel


@kernel
def _run_round(held: int, bit: int) -> int:
    """The unbroken run of a ray's spaces that holds one of them."""
    run, shorter = bit, 0
    while run != shorter:
        run, shorter = (run | run << 1 | run >> 1) & (held | bit), run
    return run


@kernel
def _counted_run(game: State, cell: int, direction: int, side: int) -> int:
    """A side's run through a cell, if the cell is in a Sequence there that counts; else 0."""
    layout = layout_at(game.layout)
    ray, bit = layout.ray[cell, direction], cell_bit(layout, cell, direction)
    return _run_round(held_on(game, ray, side), bit) if game.sealed[side, ray] & bit else 0


@entry
def sequences_undone(game: State, cell: int) -> int:
    """How many Sequences the owner of a chip would lose with it."""
    layout, side, lost = layout_at(game.layout), game.owner[cell], 0
    for direction in range(DIRECTIONS):
        run = _counted_run(game, cell, direction, side)
        counted = count_sequences(layout, run & game.sealed[side, layout.ray[cell, direction]])
        lost += max(counted - count_sequences(layout, run & ~cell_bit(layout, cell, direction)), 0)
    return lost


@kernel
def _uncredit(game: State, ray: int, side: int, run: int) -> int:
    """Takes a run's Sequences off a side's score, and says how many they were."""
    layout, kept = layout_at(game.layout), 0
    for number in range(game.sequences[side]):
        line = game.sequence_lines[side, number]
        game.sequence_lines[side, kept] = line
        kept += layout.line_ray[line] != ray or (run >> layout.line_start[line]) & 1 == 0
    lost, game.sequences[side] = game.sequences[side] - kept, kept
    return lost


@kernel
def _unlock(game: State, ray: int, side: int, run: int) -> None:
    layout, spaces = layout_at(game.layout), game.sealed[side, ray] & run
    game.sealed[side, ray] ^= spaces
    while spaces:
        cell = layout.ray_cells[ray, lowest_bit(spaces)]
        if layout.card_at[cell] != NONE and not is_in_sequence(game, cell, side):
            note_event(game, game.seat, pack_move(UNLOCK, NONE, cell), NONE)
        spaces = without_lowest(spaces)
    restore_lines(game, ray, side, layout.open_lines[ray] & ~overlapping_lines(game, ray, side))


@kernel
def _recount(game: State, ray: int, side: int, piece: int, most: int) -> int:
    """Counts up to so many Sequences in what is left of a run, and says how many it did."""
    step = layout_at(game.layout).line - 1
    count = min(max(count_bits(piece) - 1, 0) // step, most)
    for number in range(count):
        credit_sequence(game, ray, side, lowest_bit(piece) + number * step)
        lock_line(game, ray, side, lowest_bit(piece) + number * step)
    return count


@entry
def remove_from_sequences(game: State, cell: int) -> None:
    """Removes a chip, and counts afresh each run in which it helped to make a Sequence."""
    layout, side = layout_at(game.layout), game.owner[cell]
    remove_chip(game, cell)
    for direction in range(DIRECTIONS):
        run = _counted_run(game, cell, direction, side)
        if run:
            ray, bit = layout.ray[cell, direction], cell_bit(layout, cell, direction)
            # No more than it had, or a removal would call out a Sequence that was forgotten.
            most = _uncredit(game, ray, side, run)
            _unlock(game, ray, side, run)
            most -= _recount(game, ray, side, run & (bit - 1), most)
            _recount(game, ray, side, run & -(bit << 1), most)
