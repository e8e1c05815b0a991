"""Helpers for the cards: the hand, the discards, and what is still unseen."""

from seqsim.engine.board.helpers import check_cell
from seqsim.engine.helpers import check_seat, is_outside
from seqsim.engine.table import NONE
from seqsim.games.sequence.play.hands import card_is_dead
from seqsim.games.sequence.play.state import (
    ORDINARY,
    REMOVER,
    WILD,
    State,
    View,
    layout_at,
    state_at,
)
from seqsim.kernels.handles import owner_of
from seqsim.kernels.hints import rarely
from seqsim.kernels.jit import helper, kernel


@kernel
def check_card(game: State, card: int) -> None:
    """Refuses a card that is not in the deck."""
    if rarely(is_outside(card, layout_at(game.layout).kinds)):
        raise ValueError("no such card: cards run from 0 to card_count(view) - 1")


@kernel
def _power(view: View, card: int) -> int:
    game = state_at(view)
    if card == NONE:
        return ORDINARY
    check_card(game, card)
    return layout_at(game.layout).power[card]


@helper
def card_count(view: View) -> int:
    """How many kinds of card there are. They are numbered from 0."""
    return layout_at(state_at(view).layout).kinds


def card_name(view: View, card: int) -> str:
    """A card as people write it, such as `7H`. Plain Python only."""
    in_hand(view, card)  # Refuses a card that is not in the deck.
    name: str = owner_of(view).cards[card]
    return name


@helper
def is_jack(view: View, card: int) -> bool:
    """Whether a card is a Jack of either kind. False for -1, the card of a claim."""
    return _power(view, card) != ORDINARY


@helper
def is_two_eyed(view: View, card: int) -> bool:
    """Whether a card is wild."""
    return _power(view, card) == WILD


@helper
def is_one_eyed(view: View, card: int) -> bool:
    """Whether a card removes a chip."""
    return _power(view, card) == REMOVER


@helper
def is_dead(view: View, card: int) -> bool:
    """Whether all of a card's spaces are covered. Jacks are never dead."""
    check_card(state_at(view), card)
    return card_is_dead(state_at(view), card)


@helper
def hand(view: View) -> list[int]:
    """The cards in my hand, a card twice if I hold it twice."""
    game = state_at(view)
    cards = []
    for card in range(layout_at(game.layout).kinds):
        for _ in range(game.in_hand[card, game.seat]):
            cards.append(card)
    return cards


@helper
def in_hand(view: View, card: int) -> int:
    """How many copies of a card I hold."""
    game = state_at(view)
    check_card(game, card)
    return game.in_hand[card, game.seat]


@helper
def discarded(view: View, card: int) -> int:
    """How many copies of a card have been discarded since the last reshuffle."""
    check_card(state_at(view), card)
    return state_at(view).discarded[card]


@helper
def unseen(view: View, card: int) -> int:
    """How many copies of a card are in the pile or in other hands."""
    seen = in_hand(view, card) + discarded(view, card)
    return layout_at(state_at(view).layout).copies[card] - seen


@helper
def hand_size(view: View, seat: int) -> int:
    """How many cards a seat holds."""
    check_seat(state_at(view), seat)
    return state_at(view).hand_size[seat]


@helper
def pile_size(view: View) -> int:
    """How many cards are left to draw before the next reshuffle."""
    return state_at(view).pile_size


@helper
def card_at(view: View, cell: int) -> int:
    """The card that a cell shows, or -1 on a corner."""
    game = state_at(view)
    check_cell(game, cell)
    return layout_at(game.layout).card_at[cell]


@helper
def spaces_of(view: View, card: int) -> list[int]:
    """The cells that show a card, covered or not. A Jack has none."""
    check_card(state_at(view), card)
    layout = layout_at(state_at(view).layout)
    stretch = range(layout.first_space[card], layout.first_space[card + 1])
    return [layout.spaces[space] for space in stretch]
