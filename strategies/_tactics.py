"""The rules that come before any weighing: win, do not lose, and do not waste a Jack."""

from seqsim import (
    EMPTY,
    REMOVE,
    Move,
    View,
    block_within,
    card_count,
    chip_at,
    finishes,
    gain,
    gaps,
    heart_gaps,
    in_hand,
    in_heart,
    is_jack,
    is_live,
    is_one_eyed,
    is_two_eyed,
    legal_moves,
    line_cell,
    line_count,
    line_length,
    lines_needing,
    lines_through,
    my_side,
    nth_line_through,
    sequences_needed,
    side_count,
    stops_four,
    undoes,
    wins,
)

FORBIDDEN, WASTEFUL, ORDINARY, UNDOING, SAVING, WINNING = range(6)  # Levels of urgency.
THREE_IN_A_ROW = 16  # What `gain` makes of a line with two gaps.


def direction_of(view: View, line: int) -> int:
    """A number that lines share if they run the same way."""
    return line_cell(view, line, 1) - line_cell(view, line, 0)


def jacks_held(view: View) -> tuple[int, int]:
    """How many two-eyed and how many one-eyed Jacks I hold."""
    two_eyed = one_eyed = 0
    for card in range(card_count(view)):
        two_eyed += in_hand(view, card) * is_two_eyed(view, card)
        one_eyed += in_hand(view, card) * is_one_eyed(view, card)
    return two_eyed, one_eyed


def would_win(view: View, cell: int, side: int) -> bool:
    """Whether a chip on a cell would give a side all the Sequences that it needs."""
    sequences = direction = fours = 0
    for index in range(lines_through(view, cell)):
        line = nth_line_through(view, cell, index)
        if is_live(view, line, side) and gaps(view, line, side) == 1:
            if direction_of(view, line) != direction:
                direction, fours = direction_of(view, line), 0
            sequences += fours % (line_length(view) - 1) == 0  # Six in a row are one, nine two.
            fours += 1
    return sequences >= sequences_needed(view, side)


def is_threat(view: View, line: int, rival: int) -> bool:
    """Whether a rival wins the game by filling a line's one gap, or by announcing it."""
    if not is_live(view, line, rival) or gaps(view, line, rival) > 1:
        return False
    for place in range(line_length(view)):
        cell = line_cell(view, line, place)
        if chip_at(view, cell) == EMPTY:
            return would_win(view, cell, rival)
    return sequences_needed(view, rival) == 1


def saves_game(view: View, cell: int) -> bool:
    """Whether some rival threatens to win, and only by lines through this cell."""
    for rival in range(side_count(view)):
        if rival != my_side(view) and in_heart(view, cell) and heart_gaps(view, rival) == 1:
            return True
        stopped = threats = 0
        for index in range(lines_through(view, cell) * (rival != my_side(view))):
            stopped += is_threat(view, nth_line_through(view, cell, index), rival)
        if stopped:
            for line in range(line_count(view)):
                threats += is_threat(view, line, rival)
            if stopped == threats:
                return True
    return False


def deserves_jack(view: View, move: Move) -> bool:
    """Whether a move makes a four or a Sequence, or takes a chip that matters to a three."""
    if move.kind == REMOVE:
        return block_within(view, move, 2) > 0 or gain(view, move) >= THREE_IN_A_ROW
    return finishes(view, move) > 0 or lines_needing(view, move.cell, my_side(view), 2) > 0


def urgency(view: View, move: Move, save_two_eyed: bool, break_fours: bool) -> int:
    """How urgent a move is."""
    if wins(view, move):
        return WINNING
    if stops_four(view, move):
        if move.kind == REMOVE and not break_fours:
            return FORBIDDEN
        if saves_game(view, move.cell):
            return SAVING
        return UNDOING if undoes(view, move) else ORDINARY
    is_saved = is_jack(view, move.card) and (save_two_eyed or move.kind == REMOVE)
    return WASTEFUL if is_saved and not deserves_jack(view, move) else ORDINARY


def candidates(view: View, save_two_eyed: bool = True, break_fours: bool = True) -> list[Move]:
    """The most urgent of the legal moves."""
    moves = legal_moves(view)
    most, count = FORBIDDEN, 0
    for move in moves:
        level = urgency(view, move, save_two_eyed, break_fours)
        if level > most:
            most, count = level, 0
        if level == most:
            moves[count] = move  # Reusing the list is much quicker than growing another.
            count += 1
    return moves[:count]
