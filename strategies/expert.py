import math

from seqsim import (
    EMPTY,
    FREE,
    REMOVE,
    Move,
    View,
    card_at,
    chip_at,
    discarded,
    finishes,
    in_hand,
    is_live,
    is_one_eyed,
    is_two_eyed,
    line_cell,
    line_length,
    line_through,
    lines_through,
    my_side,
    sequences_needed,
    side_count,
    stops_four,
    strategy,
    unseen,
    wins,
)

OWN = (270.0, 45.0, 8.0, 2.7, 1.3)
OPPOSING = (300.0, 150.0, 9.0, 2.5, 1.0, 0.0)
URGENT = 1e6


def line_worth(view: View, line: int, move: Move, after: bool, corners: bool, watch: bool) -> float:
    """What a line is worth to me, less what it is worth to others, before or after a move."""
    result = 0.0
    for side in range(side_count(view)):
        if not is_live(view, line, side):
            continue
        covered = uncovered = 0
        mine = theirs = 1.0
        for index in range(line_length(view)):
            cell = line_cell(view, line, index)
            owner, card = chip_at(view, cell), card_at(view, cell)
            if after and cell == move.cell:
                owner = EMPTY if move.kind == REMOVE else my_side(view)
            if owner == side or (owner == FREE and corners):
                continue
            if owner >= 0:
                mine = theirs = 0.0
            elif card >= 0 and in_hand(view, card) > (after and card == move.card):
                is_mine_alone = unseen(view, card) + (0 if watch else discarded(view, card)) == 0
                covered += 1
                mine *= 0.58 if is_mine_alone else 0.47
                theirs *= 0.25 if is_mine_alone else 1.0
            else:
                uncovered += 1
        if side != my_side(view):
            result -= theirs * OPPOSING[min(covered + uncovered, 5)]
        elif covered + uncovered == 0:
            result += mine * 600
        else:
            result += (
                mine * OWN[min(uncovered, 4)] * (3 if sequences_needed(view, side) == 1 else 1)
            )
    return result


def has_cell(view: View, line: int, cell: int) -> bool:
    """Whether a line passes through a cell."""
    for index in range(line_length(view)):
        if line_cell(view, line, index) == cell:
            return True
    return False


@strategy
def expert(
    view: View,
    move: Move,
    corners: bool = True,
    save_two_eyed: bool = True,
    break_fours: bool = True,
    crossings: bool = True,
    watch_discards: bool = True,
) -> float:
    """Values the board together with the cards that stay in its hand."""
    if wins(view, move):
        return math.inf
    if move.cell < 0:
        return 0.0
    total, best = 0.0, 0.0
    for index in range(lines_through(view, move.cell)):
        line = line_through(view, move.cell, index)
        change = line_worth(view, line, move, True, corners, watch_discards)
        change -= line_worth(view, line, move, False, corners, watch_discards)
        total, best = total + change, max(best, change)
    score = (total if crossings else best) + 600 * finishes(view, move)
    if stops_four(view, move):
        if move.kind == REMOVE and not break_fours:
            return -URGENT
        for side in range(side_count(view)):
            if side != my_side(view) and sequences_needed(view, side) == 1:
                score += URGENT
    if is_two_eyed(view, move.card):
        return score - 500 * save_two_eyed
    if is_one_eyed(view, move.card):
        return score - 50
    return score
