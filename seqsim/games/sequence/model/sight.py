"""What a seat knows just after its move, in the numbers that the network takes in."""

from typing import Final

import numpy as np

from seqsim.engine.board.state import EMPTY, FREE, MAX_CELLS
from seqsim.engine.board.values import still_needed
from seqsim.engine.table import EVENTS_KEPT, NONE, event_seat, unpack_move
from seqsim.games.sequence.play.chips import is_in_sequence, is_loose
from seqsim.games.sequence.play.limits import MAX_CARD_KINDS
from seqsim.games.sequence.play.state import PASS, REMOVER, WILD, State, layout_at
from seqsim.kernels.jit import kernel
from seqsim.kernels.records import Array, Record, array, record

# Kinds of cell. A gap's kind is a sum: by the copies of its card that are unseen (0 to 2) and that
# I hold (0 to 2), and by whether the card has another empty space.
UNSEEN_COPY: Final = 1
HELD_COPY: Final = 3
OTHER_SPACE: Final = 9
GAP_KINDS: Final = 18
FREE_SPACE: Final = 18
BLOCKED_SPACE: Final = 19
CHIP: Final = 20  # Mine; then the next side's, and then any other's.
OWNERS: Final = 3
LOCKED_CHIP: Final = CHIP + OWNERS
RECENT: Final = 26  # Added for a cell that was played on in the last round.
CELL_KINDS: Final = 2 * RECENT

# The facts that belong to no cell.
ALWAYS: Final = 0
HAS_DRAWN: Final = 1
HAS_HISTORY: Final = 2  # Without it, only my own move is known to be recent.
DEAD_CARDS: Final = 3
SEEN_SHARE: Final = 4
NEEDS_ONE: Final = 5  # One for each owner.
TWO_EYED: Final = NEEDS_ONE + OWNERS
JACK_FACTS: Final = 7
ONE_EYED: Final = TWO_EYED + JACK_FACTS
FACTS: Final = ONE_EYED + JACK_FACTS
# From each of those two on.
HOLDS_ONE, HOLDS_TWO, HOLDS_MORE, ANY_UNSEEN, UNSEEN, UNSEEN_SHARE, JUST_PLAYED = range(JACK_FACTS)


@record
class Sight(Record):
    """A position, as one seat sees it."""

    facts: Array[float] = array(np.float32, FACTS)
    kinds: Array[int] = array(np.uint8, MAX_CELLS)
    gap_kinds: Array[int] = array(np.uint8, MAX_CARD_KINDS)  # By card.


@kernel
def _owner(game: State, side: int) -> int:
    after_me = side - game.side
    return min(after_me + game.sides * (after_me < 0), OWNERS - 1)


@kernel
def _note_jacks(sight: Sight, game: State, power: int, first_fact: int, unseen_cards: int) -> None:
    layout = layout_at(game.layout)
    held = unseen = 0
    for special in range(layout.special_count):
        card = layout.specials[special]
        if layout.power[card] == power:
            held += game.in_hand[card, game.seat]
            unseen += layout.copies[card] - game.discarded[card] - game.in_hand[card, game.seat]
    sight.facts[first_fact + HOLDS_ONE] = held > 0
    sight.facts[first_fact + HOLDS_TWO] = held > 1
    sight.facts[first_fact + HOLDS_MORE] = held > 2
    sight.facts[first_fact + ANY_UNSEEN] = unseen > 0
    sight.facts[first_fact + UNSEEN] = unseen / 4
    sight.facts[first_fact + UNSEEN_SHARE] = 10 * unseen / (unseen_cards + 10)
    sight.facts[first_fact + JUST_PLAYED] = 0.0


@kernel
def _note_cards(sight: Sight, game: State) -> None:
    layout = layout_at(game.layout)
    dead = seen = deck = 0
    for card in range(layout.kinds):
        held, spaces = game.in_hand[card, game.seat], game.open_spaces[card]
        unseen = layout.copies[card] - game.discarded[card] - held
        kind = UNSEEN_COPY * min(unseen, 2) + HELD_COPY * min(held, 2) + OTHER_SPACE * (spaces > 1)
        sight.gap_kinds[card] = kind
        dead += held * (spaces == 0) * (layout.power[card] < WILD)
        seen += held + game.discarded[card]
        deck += layout.copies[card]
    sight.facts[DEAD_CARDS] = min(dead, 2)
    sight.facts[SEEN_SHARE] = 2 * seen / deck
    _note_jacks(sight, game, WILD, TWO_EYED, deck - seen)
    _note_jacks(sight, game, REMOVER, ONE_EYED, deck - seen)


@kernel
def _note_cells(sight: Sight, game: State) -> None:
    layout = layout_at(game.layout)
    for cell in range(layout.cells):
        side, card = game.owner[cell], layout.card_at[cell]
        if side >= 0:
            is_settled = (
                not is_loose(game, cell) if layout.locks else is_in_sequence(game, cell, side)
            )
            kind = CHIP + _owner(game, side) + OWNERS * is_settled
        elif card != NONE:
            kind = sight.gap_kinds[card]
        elif side == EMPTY:  # A corner that can be claimed.
            kind = 2 * UNSEEN_COPY
        else:
            kind = FREE_SPACE if side == FREE else BLOCKED_SPACE
        sight.kinds[cell] = kind


@kernel
def _note_last_moves(sight: Sight, game: State) -> int:
    """Marks the cells of the last round's moves, and says how many are on record."""
    layout, found = layout_at(game.layout), 0
    for back in range(min(game.event_count, EVENTS_KEPT)):
        event = game.events[(game.event_count - 1 - back) & (EVENTS_KEPT - 1)]
        kind, card, cell = unpack_move(event)
        if kind > PASS:
            continue
        if cell != NONE and sight.kinds[cell] < RECENT:
            sight.kinds[cell] += RECENT
        if card != NONE and (event_seat(event) - game.seat) % game.sides != 0:
            sight.facts[TWO_EYED + JUST_PLAYED] += layout.power[card] == WILD
            sight.facts[ONE_EYED + JUST_PLAYED] += layout.power[card] == REMOVER
        found += 1
        if found == game.players:
            break
    return found


@kernel
def look(sight: Sight, game: State, has_drawn: bool) -> None:
    """Takes in a game for the seat that has just moved. No other hand is read, nor the pile."""
    _note_cards(sight, game)
    _note_cells(sight, game)
    on_record = _note_last_moves(sight, game)
    sight.facts[ALWAYS] = 1.0
    sight.facts[HAS_DRAWN] = has_drawn
    sight.facts[HAS_HISTORY] = on_record > 1
    for owner in range(OWNERS):
        sight.facts[NEEDS_ONE + owner] = 0.0
    for side in range(game.sides):
        if still_needed(game, side) <= 1:
            sight.facts[NEEDS_ONE + _owner(game, side)] = 1.0
