"""What a seat sees of a game, as the network takes it in."""

from typing import Final

import numpy as np

from seqsim.engine.board.state import (
    EMPTY,
    FREE,
    MAX_CELLS,
)
from seqsim.engine.board.values import still_needed
from seqsim.engine.table import EVENTS_KEPT, NONE, event_seat, unpack_move
from seqsim.games.sequence.constants import MAX_CARD_KINDS
from seqsim.games.sequence.play.chips import is_in_sequence, is_loose
from seqsim.games.sequence.play.hands import unseen_by
from seqsim.games.sequence.play.heart import has_heart, heart_gaps_of
from seqsim.games.sequence.play.state import (
    AFTER_EXCHANGE,
    AFTER_MOVE,
    HEART_SPACES,
    ORDINARY,
    PASS,
    REMOVER,
    WILD,
    State,
    has_draft,
    layout_at,
)
from seqsim.kernels.instructions import (
    WORD,
    lowest_bit,
    without_lowest,
)
from seqsim.kernels.jit import entry, kernel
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
# The network for a draft or a heart has the same size, so it puts some facts to other uses.
JACK_FACE_UP, JACK_WITH_RIVAL = ANY_UNSEEN, JUST_PLAYED
MOVES_AGAIN: Final = NEEDS_ONE + 2
OWN_HEART, RIVALS_HEART = TWO_EYED + HOLDS_MORE, ONE_EYED + HOLDS_MORE
OWN_HEART_NEXT, RIVALS_HEART_NEXT = TWO_EYED + UNSEEN, ONE_EYED + UNSEEN
_GAP_PROMISE = np.array([0.15, 0.35, 0.9])  # By whether its card is gone, unseen or within reach.


@record
class Sight(Record):
    """A position, as one seat sees it."""

    facts: Array[float] = array(np.float32, FACTS)
    kinds: Array[int] = array(np.uint8, MAX_CELLS)
    gap_kinds: Array[int] = array(np.uint8, MAX_CARD_KINDS)  # By card.
    seen: int  # Cards in the hand and in the discards.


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


@kernel
def _gap_kind(game: State, card: int) -> int:
    held, has_other = game.in_hand[card, game.seat], game.open_spaces[card] > 1
    unseen = layout_at(game.layout).copies[card] - game.discarded[card] - held
    return UNSEEN_COPY * min(unseen, 2) + HELD_COPY * min(held, 2) + OTHER_SPACE * has_other


@kernel
def note_hand(sight: Sight, game: State) -> None:
    """Takes in the facts that change with a card that is played."""
    layout, dead = layout_at(game.layout), 0
    for word in range(layout.card_words):
        cards = game.hand_set[game.seat, word] & layout.cards_with[ORDINARY, word]
        cards &= ~game.open_cards[word]
        while cards:
            dead += game.in_hand[word * WORD + lowest_bit(cards), game.seat]
            cards = without_lowest(cards)
    sight.facts[DEAD_CARDS] = min(dead, 2)
    _note_jacks(sight, game, WILD, TWO_EYED, layout.deck_size - sight.seen)
    _note_jacks(sight, game, REMOVER, ONE_EYED, layout.deck_size - sight.seen)


@kernel
def _note_cards(sight: Sight, game: State) -> None:
    layout, seen = layout_at(game.layout), 0
    for card in range(layout.kinds):
        sight.gap_kinds[card] = _gap_kind(game, card)
        seen += game.in_hand[card, game.seat] + game.discarded[card]
    sight.seen, sight.facts[SEEN_SHARE] = seen, 2 * seen / layout.deck_size
    sight.facts[TWO_EYED + JUST_PLAYED] = sight.facts[ONE_EYED + JUST_PLAYED] = 0.0
    note_hand(sight, game)


@kernel
def is_for_draft(game: State) -> bool:
    """Whether the table has the network that knows of a draft and of the heart."""
    layout = layout_at(game.layout)
    return layout.is_varied != 0 and game.sides == 2 and (layout.draft > 0 or layout.heart)


@kernel
def _reach(game: State, card: int, picks_next: bool) -> tuple[int, int]:
    """The copies of a card that my side, and that its rivals, hold or could take next."""
    own, rivals = game.in_hand[card, game.seat], 0
    for seat in range(game.players):
        if seat % 2 != game.side:
            rivals += game.known[card, seat]
        elif seat != game.seat:
            own += game.known[card, seat]
    return own + game.face_up[card] * picks_next, rivals + game.face_up[card] * (not picks_next)


@entry
def _note_draft(sight: Sight, game: State, picks_next: bool) -> None:
    """Here a card with "two unseen" is one that a rival can have, and "two held" one that I can."""
    layout = layout_at(game.layout)
    for first in (TWO_EYED, ONE_EYED):
        sight.facts[first + JACK_FACE_UP] = sight.facts[first + JACK_WITH_RIVAL] = 0.0
        sight.facts[first + UNSEEN_SHARE] = 0.0
    for card in range(layout.kinds):
        own, rivals = _reach(game, card, picks_next)
        hidden = unseen_by(game, game.seat, card)
        held = 1 if game.in_hand[card, game.seat] else 2 * (own > 0)
        is_contested = rivals > 0 or (held == 2 and game.face_up[card] > 0)
        unseen = 2 if is_contested else (hidden > 0) * (held == 0)
        other_space = OTHER_SPACE * (game.open_spaces[card] > 1)
        sight.gap_kinds[card] = UNSEEN_COPY * unseen + HELD_COPY * held + other_space
        if layout.power[card] >= WILD:
            first = TWO_EYED if layout.power[card] == WILD else ONE_EYED
            sight.facts[first + JACK_FACE_UP] += game.face_up[card]
            sight.facts[first + JACK_WITH_RIVAL] += rivals - game.face_up[card] * (not picks_next)
            sight.facts[first + UNSEEN_SHARE] += 10 * hidden / (game.pile_size + 16)
    sight.facts[MOVES_AGAIN] = game.taking == AFTER_EXCHANGE
    sight.facts[OWN_HEART], sight.facts[OWN_HEART_NEXT] = _heart_of(sight, game, 0, picks_next)
    sight.facts[RIVALS_HEART], sight.facts[RIVALS_HEART_NEXT] = _heart_of(
        sight, game, 1, picks_next
    )


@kernel
def _heart_of(sight: Sight, game: State, owner: int, picks_next: bool) -> tuple[float, float]:
    """How near my side, or the other, is to the heart, and whether it can win there next."""
    layout = layout_at(game.layout)
    gaps = heart_gaps_of(game, game.side ^ owner, NONE) if has_heart(game) else NONE
    wild = sight.facts[TWO_EYED + (JACK_WITH_RIVAL if owner else HOLDS_ONE)]
    promise, covered = 2.0 * (gaps != NONE), 1.0 * (wild > 0)
    for place in range(HEART_SPACES * (gaps != NONE)):
        cell = layout.heart_cells[place]
        if game.owner[cell] == EMPTY:
            card = layout.card_at[cell]
            own, rivals = _reach(game, card, picks_next)
            can_have = (rivals if owner else own) > 0
            promise *= _GAP_PROMISE[2 if can_have else int(unseen_by(game, game.seat, card) > 0)]
            covered += can_have
    return promise * (1 + min(wild, 1.0)), (gaps == 1) * (0.5 + 1.5 * min(covered, 1.0))


@kernel
def _cell_kind(sight: Sight, game: State, cell: int) -> int:
    layout = layout_at(game.layout)
    side, card = game.owner[cell], layout.card_at[cell]
    if side >= 0:
        is_settled = not is_loose(game, cell) if layout.locks else is_in_sequence(game, cell, side)
        return CHIP + _owner(game, side) + OWNERS * is_settled
    if card != NONE:
        return sight.gap_kinds[card]
    if side == EMPTY:  # A corner that can be claimed.
        return 2 * UNSEEN_COPY
    return FREE_SPACE if side == FREE else BLOCKED_SPACE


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
        is_rival = (event_seat(event) - game.seat) % game.sides != 0
        if card != NONE and is_rival and not is_for_draft(game):
            sight.facts[TWO_EYED + JUST_PLAYED] += layout.power[card] == WILD
            sight.facts[ONE_EYED + JUST_PLAYED] += layout.power[card] == REMOVER
        found += 1
        if found == game.players:
            break
    return found


@entry
def look(sight: Sight, game: State, has_drawn: bool) -> None:
    """Takes in a game for the seat that has just moved. No other hand is read, nor the pile."""
    if has_draft(game):
        has_drawn |= game.taking != AFTER_MOVE
    for owner in range(OWNERS):
        sight.facts[NEEDS_ONE + owner] = 0.0
    for side in range(game.sides):
        if still_needed(game, side) <= 1:
            sight.facts[NEEDS_ONE + _owner(game, side)] = 1.0
    _note_cards(sight, game)
    if is_for_draft(game):
        _note_draft(sight, game, not has_drawn)
    for cell in range(layout_at(game.layout).cells):
        sight.kinds[cell] = _cell_kind(sight, game, cell)
    on_record = _note_last_moves(sight, game)
    sight.facts[ALWAYS] = 1.0
    sight.facts[HAS_DRAWN] = has_drawn
    sight.facts[HAS_HISTORY] = on_record > 1


@kernel
def kind_again(sight: Sight, game: State, cell: int) -> int:
    """A space's kind, once a chip has come or gone on one of its card's. Not for a draft."""
    card = layout_at(game.layout).card_at[cell]
    sight.gap_kinds[card] = _gap_kind(game, card)
    return _cell_kind(sight, game, cell)
