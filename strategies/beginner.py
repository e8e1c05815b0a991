import math

from seqsim import (
    REMOVE,
    Move,
    View,
    card_at,
    chip_at,
    finishes,
    gaps,
    has_corner,
    in_hand,
    is_two_eyed,
    line_cell,
    line_gain,
    line_length,
    lines_through,
    my_side,
    nth_line_through,
    stops_four,
    strategy,
    unseen,
    wins,
)

from ._hand import has_two_eyed

# Lines are worth less than 10 in all, so each of these outranks everything below it.
URGENT = 10_000.0
FINISH = 100.0
LASTING = 10.0
LAST_RESORT = -100.0

PER_CHIP = 4.0
FAVOURED = 1.5
DOUBTFUL = 0.5


@strategy(defaults={"hand.keep_dead": True})
def beginner(
    view: View,
    move: Move,
    corners: bool = False,
    favour_corners: bool = False,
    save_two_eyed: bool = False,
    block_fours: bool = False,
    break_fours: bool = False,
    crossings: bool = False,
    watch_discards: bool = False,
) -> float:
    """Adds to its longest line, and knows none of the six tips until they are switched on.

    Tip 1 is `corners` (a corner counts as a chip) and `favour_corners` (such lines count half as
    much again). Tip 2 is `save_two_eyed` (to finish a Sequence) and `block_fours`. Tips 3 to 5 are
    `break_fours`, `crossings` and `watch_discards`, and tip 6 is `hand.keep_dead=false`.
    """
    if wins(view, move):
        return math.inf
    finished = FINISH * finishes(view, move)
    score = finished or lines_worth(view, move, corners, favour_corners, crossings, watch_discards)
    if block_fours and move.kind != REMOVE and stops_four(view, move) and has_two_eyed(view):
        return URGENT + score  # If the gap's own card is in the hand, it wins the tie.
    if save_two_eyed and is_two_eyed(view, move.card) and not finished:
        return LAST_RESORT + score
    if break_fours and move.kind == REMOVE and stops_four(view, move):
        stays_broken = watch_discards and is_played_out(view, move.cell)
        return URGENT + LASTING * stays_broken + score
    return score


def lines_worth(
    view: View, move: Move, corners: bool, favour: bool, crossings: bool, watch_discards: bool
) -> float:
    """The best line that a move helps; with `crossings`, the best in each direction, added up."""
    crossed = best = 0.0
    direction = 0
    for index in range(lines_through(view, move.cell)):  # They come a direction at a time.
        line = nth_line_through(view, move.cell, index)
        if not line_gain(view, move, line):
            continue
        step = line_cell(view, line, 1) - line_cell(view, line, 0)
        if crossings and step != direction:
            crossed, best, direction = crossed + best, 0.0, step
        chips = chips_counted(view, line, corners) + (move.kind != REMOVE)
        worth = PER_CHIP ** (chips - line_length(view)) if chips else 0.0
        if favour and has_corner(view, line):
            worth *= FAVOURED
        if watch_discards:
            worth *= DOUBTFUL ** played_out_gaps(view, move, line)
        best = max(best, worth)
    return crossed + best


def chips_counted(view: View, line: int, corners: bool) -> int:
    """My chips in a line. Without `corners`, a corner is taken for a space still to fill."""
    if not has_corner(view, line):
        return line_length(view) - gaps(view, line, my_side(view))
    chips = 0
    for index in range(line_length(view)):
        cell = line_cell(view, line, index)
        chips += corners if card_at(view, cell) < 0 else chip_at(view, cell) == my_side(view)
    return chips


def played_out_gaps(view: View, move: Move, line: int) -> int:
    """The gaps that a move leaves in a line which only a two-eyed Jack can fill."""
    count = 0
    for index in range(line_length(view)):
        cell = line_cell(view, line, index)
        is_filled = cell == move.cell and move.kind != REMOVE
        if not is_filled and chip_at(view, cell) != my_side(view):
            count += is_played_out(view, cell)
    return count


def is_played_out(view: View, cell: int) -> bool:
    """Whether every copy of a cell's card is in the discards."""
    card = card_at(view, cell)
    return card >= 0 and unseen(view, card) + in_hand(view, card) == 0
