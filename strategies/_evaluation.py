"""What a move is worth, given the board and the hand. `expert` and `search` share it.

A move is worth the lines through its space, less what its card could have done later. A line's
worth is a product of weights: one from each row of a table, in the column that fits the line.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seqsim import (
    EMPTY,
    FREE,
    REMOVE,
    Move,
    View,
    card_at,
    card_count,
    cell_count,
    chip_at,
    discarded,
    in_hand,
    is_live,
    is_one_eyed,
    is_two_eyed,
    line_cell,
    line_gain,
    line_length,
    lines_through,
    my_side,
    nth_line_through,
    past_move,
    sequences_needed,
    side_count,
    spaces_of,
    unseen,
)

from ._tactics import direction_of, jacks_held

Weights = NDArray[np.float64]
COLUMNS = 5

# Kinds of space. A gap whose card I do not hold is of kind 0, 1 or 2: its unseen copies.
TWO_UNSEEN = 2
SHARED = 3  # I hold its card, and someone else may.
RESERVED = 4  # I hold every copy that is left.
FILLED = 5
KIND = 7  # The bits that hold it. Above them are three counters, so one sum counts all.
GAP, OPEN_GAP, LATEST = 1 << 8, 1 << 16, 1 << 24
MOST_LINES, MOST_CELLS = 64, 256

# The first rows of the weights price the card that is spent.
TWO_EYED_PRICE, ONE_EYED_PRICE, PRICE_FACTORS = range(3)
SPARE_JACK = 4  # A column of the first two. The others are the four stages of a game.
LATE_TWO_EYED, LATE_ONE_EYED, SPARE_CARD, SHARED_CARD, RESERVED_CARD = range(COLUMNS)

# The rows of a table. "Gaps" are a line's other gaps; "open" ones are those that I cannot cover.
BY_GAPS, BY_OPEN_GAPS, BY_EACH_GAP, BY_THIS_SPACE, WITH_TWO_EYED = range(5)
WITH_ONE_EYED, IF_I_NEED_ONE, IF_THEY_NEED_ONE, IF_JUST_MADE, SUMMING = range(5, 10)
TABLE_ROWS = 10
OVERLAPPING, CROSSING, CROSSING_AT_LAST, FORKING = range(4)  # The columns of SUMMING.

# Where each table starts. They come in pairs: one for my lines, then one for opposing lines.
PLAYING_CARD, KEEPING_CARD, PLAYING_TWO_EYED, PLAYING_ONE_EYED = (
    PRICE_FACTORS + 1 + pair * 2 * TABLE_ROWS for pair in range(4)
)


class Outlook(NamedTuple):
    """What is worked out once a turn."""

    spaces: NDArray[np.uint32]  # The kind of each, plus what it counts for in a line.
    live: NDArray[np.uint16]  # Room for the lines through a space,
    by_kind: NDArray[np.float64]  # and for a row of weights with 1 for FILLED.
    fullness: float  # The share of them that are filled.
    two_eyed: int  # Jacks that I hold and mean to keep.
    one_eyed: int
    i_need_one: bool
    they_need_one: bool
    crossings: bool
    watch_discards: bool


def gap_kind(view: View, card: int, watch_discards: bool) -> int:
    """The kind of an empty space that shows this card."""
    if card < 0:  # A corner.
        return TWO_UNSEEN
    copies = unseen(view, card) + (0 if watch_discards else discarded(view, card))
    if in_hand(view, card):
        return SHARED if copies else RESERVED
    return min(copies, TWO_UNSEEN)


def look(
    view: View,
    corners: bool = True,
    save_two_eyed: bool = True,
    crossings: bool = True,
    watch_discards: bool = True,
) -> Outlook:
    """Takes in the board and the hand."""
    as_gap = np.empty(card_count(view) + 1, np.uint32)  # A corner comes first.
    for card in range(-1, card_count(view)):
        kind = gap_kind(view, card, watch_discards)
        as_gap[card + 1] = kind + GAP + OPEN_GAP * (kind < SHARED)
    spaces, filled = np.empty(MOST_CELLS, np.uint32), 0
    for cell in range(cell_count(view)):
        is_gap = (chip_at(view, cell) == EMPTY) | ((chip_at(view, cell) == FREE) & (not corners))
        gap = int(as_gap[np.uint32(card_at(view, cell) + 1)])
        spaces[cell] = FILLED + is_gap * (gap - FILLED)
        filled += not is_gap
    if past_move(view, 0).cell >= 0:
        spaces[past_move(view, 0).cell] += LATEST
    they_need_one = False
    for side in range(side_count(view)):
        they_need_one |= side != my_side(view) and sequences_needed(view, side) == 1
    two_eyed, one_eyed = jacks_held(view)
    return Outlook(
        spaces,
        np.empty(MOST_LINES, np.uint16),
        np.ones(KIND + 1),
        filled / cell_count(view),
        two_eyed if save_two_eyed else 0,
        one_eyed,
        sequences_needed(view, my_side(view)) == 1,
        they_need_one,
        crossings,
        watch_discards,
    )


def lines_worth(
    view: View, outlook: Outlook, weights: Weights, table: int, move: Move, side: int
) -> float:
    """The worth of one side's lines through a move's space."""
    two_eyed = outlook.two_eyed - is_two_eyed(view, move.card)
    one_eyed = outlook.one_eyed - is_one_eyed(view, move.card)
    reopens = move.kind == REMOVE and side == my_side(view)
    total = best_direction = along = best_line = 0.0
    direction = 0
    spaces, live, by_kind, count = outlook.spaces, outlook.live, outlook.by_kind, 0
    # Knowing this, the compiler need not check each index.
    assert (len(spaces), len(live), len(by_kind)) == (MOST_CELLS, MOST_LINES, KIND + 1)
    for kind in range(FILLED):
        by_kind[kind] = weights[table + BY_EACH_GAP, kind]
    for index in range(lines_through(view, move.cell)):  # No processor can predict which are live.
        live[count % MOST_LINES] = line = nth_line_through(view, move.cell, index)
        count += line_gain(view, move, line) > 0 if reopens else is_live(view, line, side)
    own_space = int(spaces[move.cell])
    spaces[move.cell] = FILLED + (own_space & LATEST)
    for index in range(count):
        line, worth, summed = int(live[index % MOST_LINES]), 1.0, 0
        first, step = line_cell(view, line, 0), direction_of(view, line)
        for place in range(line_length(view)):
            space = int(spaces[np.uint8(first + place * step)])
            worth, summed = worth * by_kind[space & KIND], summed + space
        gaps, open_gaps = min(summed >> 8 & 255, COLUMNS - 1), min(summed >> 16 & 255, COLUMNS - 1)
        worth *= weights[table + BY_GAPS, gaps] * weights[table + BY_OPEN_GAPS, open_gaps]
        if two_eyed > 0:
            worth *= weights[table + WITH_TWO_EYED, open_gaps]
        if one_eyed > 0:
            worth *= weights[table + WITH_ONE_EYED, gaps]
        if outlook.i_need_one:
            worth *= weights[table + IF_I_NEED_ONE, gaps]
        if outlook.they_need_one:
            worth *= weights[table + IF_THEY_NEED_ONE, gaps]
        if_just_made = weights[table + IF_JUST_MADE, gaps]
        worth *= if_just_made if summed >= LATEST else 1.0

        # Lines that run the same way can seldom both be finished, so only the best counts in full.
        if step != direction:
            direction, along, best_line = step, 0.0, 0.0
        overlap = min(worth, best_line)
        added = worth - overlap + overlap * weights[table + SUMMING, OVERLAPPING]
        total, along, best_line = total + added, along + added, max(worth, best_line)
        best_direction = max(best_direction, along)
    spaces[move.cell] = own_space

    across = max(total - best_direction, 0.0) if outlook.crossings else 0.0
    crossing = CROSSING_AT_LAST if sequences_needed(view, side) == 1 else CROSSING
    fork = weights[table + SUMMING, FORKING] * math.sqrt(best_direction * across)
    kind = gap_kind(view, card_at(view, move.cell), outlook.watch_discards)
    worth = best_direction + weights[table + SUMMING, crossing] * across + fork
    return float(worth * weights[table + BY_THIS_SPACE, kind])


def space_worth(view: View, outlook: Outlook, weights: Weights, tables: int, move: Move) -> float:
    """The worth of all sides' lines through a move's space."""
    worth = 0.0
    for side in range(side_count(view)):
        table = tables if side == my_side(view) else tables + TABLE_ROWS
        worth += lines_worth(view, outlook, weights, table, move, side)
    return worth


def other_space(view: View, move: Move) -> int:
    """Another empty space that I give up by playing my last copy of a card, or -1."""
    if in_hand(view, move.card) == 1:
        for cell in spaces_of(view, move.card):
            if cell != move.cell and chip_at(view, cell) == EMPTY:
                return cell
    return -1


def jack_price(outlook: Outlook, weights: Weights, row: int, held: int) -> float:
    """What a Jack would be worth if it were kept."""
    if held == 0:
        return 0.0
    price = weights[row, outlook.i_need_one + 2 * outlook.they_need_one]
    late = LATE_TWO_EYED if row == TWO_EYED_PRICE else LATE_ONE_EYED
    price *= weights[PRICE_FACTORS, late] ** outlook.fullness
    return float(price * weights[row, SPARE_JACK] if held > 1 else price)


def least_price(view: View, outlook: Outlook, weights: Weights, move: Move) -> float:
    """What a card would be worth if it were kept, but for any other space that it has."""
    if is_two_eyed(view, move.card):
        return jack_price(outlook, weights, TWO_EYED_PRICE, outlook.two_eyed)
    if is_one_eyed(view, move.card):
        return jack_price(outlook, weights, ONE_EYED_PRICE, outlook.one_eyed)
    if move.card < 0:  # A claim.
        return 0.0
    if in_hand(view, move.card) > 1:
        return float(weights[PRICE_FACTORS, SPARE_CARD])
    is_shared = outlook.spaces[move.cell] & KIND == SHARED
    return float(weights[PRICE_FACTORS, SHARED_CARD if is_shared else RESERVED_CARD])


def move_worth(
    view: View, outlook: Outlook, weights: Weights, move: Move, to_beat: float = -math.inf
) -> float:
    """What a move adds to my odds of winning, in hundredths of their logarithm.

    Once it is plain that this is no more than `to_beat`, the rest is not worked out.
    """
    if move.cell < 0:  # A pass.
        return 0.0
    tables = PLAYING_TWO_EYED if is_two_eyed(view, move.card) else PLAYING_CARD
    tables = PLAYING_ONE_EYED if is_one_eyed(view, move.card) else tables
    worth = space_worth(view, outlook, weights, tables, move)
    price = least_price(view, outlook, weights, move)
    if tables == PLAYING_CARD and move.card >= 0 and worth - price > to_beat:
        later = Move(move.kind, move.card, other_space(view, move))
        if later.cell >= 0:
            price += space_worth(view, outlook, weights, KEEPING_CARD, later)
    return worth - price


def best_move(view: View, outlook: Outlook, weights: Weights, moves: list[Move]) -> Move:
    """The move that is worth most."""
    best, most = moves[0], -math.inf
    for move in moves:
        worth = move_worth(view, outlook, weights, move, most)
        if worth > most:
            best, most = move, worth
    return best
