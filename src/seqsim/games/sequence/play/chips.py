"""How chips are placed, removed, locked into Sequences, and unlocked again."""

from seqsim.engine.board.chips import occupy, restore_lines, retire_lines, vacate
from seqsim.engine.board.lines import (
    cell_bit,
    count_sequences,
    held_on,
    lines_touching,
    new_sequences,
)
from seqsim.engine.board.state import DIRECTIONS, MARGIN
from seqsim.engine.table import NONE, note_event, pack_move
from seqsim.games.sequence.constants import MAX_GOAL
from seqsim.games.sequence.play.state import LOCK, UNLOCK, State, card_word, layout_at
from seqsim.kernels.instructions import bit_of, count_bits, lowest_bit, without_lowest, word_of
from seqsim.kernels.jit import entry, kernel


@kernel
def _toggle_loose(game: State, cell: int, side: int) -> None:
    game.loose[word_of(cell)] ^= bit_of(cell)
    game.loose_of[side, word_of(cell)] ^= bit_of(cell)


@kernel
def count_chip(game: State, cell: int, side: int, change: int) -> None:
    """Counts a loose chip in, or for a change of -1 out, but leaves the board as it is."""
    layout = layout_at(game.layout)
    card = layout.card_at[cell]
    _toggle_loose(game, cell, side)
    game.chips_left[side] -= change
    game.empty[word_of(cell)] ^= bit_of(cell)
    game.first_covered[card_word(game, card)] ^= layout.first_of_pair[cell]
    game.open_spaces[card] -= change
    others = game.open_cards[card_word(game, card)] & ~bit_of(card)
    game.open_cards[card_word(game, card)] = others | bit_of(card) * (game.open_spaces[card] > 0)


@kernel
def place_chip(game: State, cell: int, side: int) -> int:
    """Puts a chip on an empty space, and gives what `occupy` does."""
    count_chip(game, cell, side, 1)
    return occupy(game, cell, side)


@kernel
def remove_chip(game: State, cell: int) -> None:
    """Gives a loose chip back to its side."""
    count_chip(game, cell, game.owner[cell], -1)
    vacate(game, cell)


@kernel
def is_loose(game: State, cell: int) -> bool:
    """Whether a cell holds a chip that is not locked."""
    return game.loose[word_of(cell)] & bit_of(cell) != 0


@kernel
def raised_directions(game: State, cell: int, side: int, among: int) -> int:
    """Those of some directions, one bit each, in which a side's newest space made a Sequence."""
    directions = 0
    while among:
        if new_sequences(game, cell, lowest_bit(among), side):
            directions |= 1 << lowest_bit(among)
        among = without_lowest(among)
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
                _toggle_loose(game, cell, side)
        game.sealed[side, ray] |= 1 << bit
    if layout.is_varied and not layout.overlap:
        game.spent[side, ray] |= ((1 << layout.line - 2) - 1) << start + 1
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
        held = held_on(game, ray, side) & ~game.spent[side, ray]
        while held:
            first = lowest_bit(held)
            length = lowest_bit(~(held >> first))
            _lock_run(game, ray, side, first, length)
            held &= -1 << (first + length)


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
