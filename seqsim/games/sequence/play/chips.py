"""How chips are placed, removed and locked into Sequences."""

from seqsim.engine.board.chips import occupy, retire_lines, vacate
from seqsim.engine.board.lines import (
    cell_bit,
    count_sequences,
    held_on,
    lines_touching,
    new_sequences,
)
from seqsim.engine.board.state import DIRECTIONS, MARGIN
from seqsim.engine.table import NONE, note_event, pack_move
from seqsim.games.sequence.play.limits import MAX_GOAL
from seqsim.games.sequence.play.state import LOCK, State, card_word, layout_at
from seqsim.kernels.bits import bit_of, lowest_bit, without_lowest, word_of
from seqsim.kernels.jit import entry, kernel


@kernel
def _count_loose(game: State, cell: int, side: int, change: int) -> None:
    game.loose[word_of(cell)] ^= bit_of(cell)
    game.loose_of[side, word_of(cell)] ^= bit_of(cell)
    game.loose_count += change
    game.loose_count_of[side] += change


@kernel
def _count_chip(game: State, cell: int, side: int, change: int) -> None:
    card = layout_at(game.layout).card_at[cell]
    _count_loose(game, cell, side, change)
    game.chips_left[side] -= change
    game.empty[word_of(cell)] ^= bit_of(cell)
    game.empty_count -= change
    game.open_spaces[card] -= change
    others = game.open_cards[card_word(game, card)] & ~bit_of(card)
    game.open_cards[card_word(game, card)] = others | bit_of(card) * (game.open_spaces[card] > 0)


@kernel
def place_chip(game: State, cell: int, side: int) -> bool:
    """Puts a chip on an empty space, and says whether it lies in a full line."""
    _count_chip(game, cell, side, 1)
    return occupy(game, cell, side)


@kernel
def remove_chip(game: State, cell: int) -> None:
    """Gives a loose chip back to its side."""
    _count_chip(game, cell, game.owner[cell], -1)
    vacate(game, cell)


@kernel
def is_loose(game: State, cell: int) -> bool:
    """Whether a cell holds a chip that is not locked."""
    return game.loose[word_of(cell)] & bit_of(cell) != 0


@kernel
def raised_directions(game: State, cell: int, side: int) -> int:
    """One bit for each direction in which a side's newest space made a Sequence."""
    directions = 0
    for direction in range(DIRECTIONS):
        if new_sequences(game, cell, direction, side):
            directions |= 1 << direction
    return directions


@entry
def is_in_sequence(game: State, cell: int, side: int) -> bool:
    """Whether a cell is in one of the Sequences that count for a side."""
    layout, sealed = layout_at(game.layout), 0
    for direction in range(DIRECTIONS):
        sealed |= game.sealed[side, layout.ray[cell, direction]] & cell_bit(layout, cell, direction)
    return sealed != 0


@kernel
def overlapping_lines(game: State, ray: int, side: int) -> int:
    """The lines that share two spaces with a Sequence: they touch one that is not at its end."""
    sealed = game.sealed[side, ray]
    return lines_touching(layout_at(game.layout), sealed & (sealed << 1) & (sealed >> 1))


@entry
def lock_line(game: State, ray: int, side: int, start: int) -> None:
    """Locks the chips of the line that starts at a bit of a ray, if the rules have locks."""
    layout = layout_at(game.layout)
    for bit in range(start, start + layout.line):
        cell = layout.ray_cells[ray, bit]
        if is_loose(game, cell) and (layout.locks or not is_in_sequence(game, cell, side)):
            note_event(game, game.seat, pack_move(LOCK, NONE, cell), NONE)
            if layout.locks:
                _count_loose(game, cell, side, -1)
        game.sealed[side, ray] |= 1 << bit
    retire_lines(game, ray, side, overlapping_lines(game, ray, side))


@entry
def credit_sequence(game: State, ray: int, side: int, start: int) -> None:
    """Counts the line that starts at a bit of a ray as one of a side's Sequences."""
    if game.sequences[side] < MAX_GOAL:
        line = layout_at(game.layout).first_line[ray] + start - MARGIN
        game.sequence_lines[side, game.sequences[side]] = line
    game.sequences[side] += 1


@kernel
def _lock_run(game: State, ray: int, side: int, first: int, length: int) -> None:
    layout = layout_at(game.layout)
    step = layout.line - 1
    sealed = game.sealed[side, ray] & (((1 << length) - 1) << first)
    count = (length - 1) // step
    uncounted = count - count_sequences(layout, sealed)
    if uncounted > 0:
        for start in range(first, first + step * count, step):
            if uncounted and ~(sealed >> start) & ((1 << layout.line) - 1):
                credit_sequence(game, ray, side, start)
                uncounted -= 1
            lock_line(game, ray, side, start)


@entry
def count_and_lock(game: State, cell: int, side: int, directions: int) -> None:
    """Counts and locks a side's new Sequences on some of the rays through a cell."""
    while directions:
        ray = layout_at(game.layout).ray[cell, lowest_bit(directions)]
        directions = without_lowest(directions)
        held = held_on(game, ray, side)
        while held:
            first = lowest_bit(held)
            length = lowest_bit(~(held >> first))
            _lock_run(game, ray, side, first, length)
            held &= -1 << (first + length)
