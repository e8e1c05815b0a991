"""How cards are dealt, drawn and reshuffled."""

import numpy as np

from seqsim.engine.chance import CARDS, below, scramble
from seqsim.engine.table import EVENTS_KEPT, NONE, note_event, pack_move
from seqsim.games.ten_card.play.limits import MAX_SLOTS
from seqsim.games.ten_card.play.state import ACE, DEAL, KING, MAX_CARDS, RESHUFFLE, State, layout_at
from seqsim.kernels.jit import entry, kernel


@kernel
def rank_of(card: int) -> int:
    """A card's rank, from ACE to KING."""
    return ACE + card % KING


@kernel
def top_card(game: State) -> int:
    """The card on top of the discards, or NONE."""
    return game.discards[game.discard_count - 1] if game.discard_count else NONE


@entry
def _rebuild_pile(game: State) -> None:
    game.pile_size = game.discard_count - 1
    for index in range(game.pile_size):
        game.pile[index] = game.discards[index]
    game.discards[0] = top_card(game)
    game.discard_count = 1
    note_event(game, game.seat, pack_move(RESHUFFLE, NONE, NONE), NONE)


@kernel
def draw_card(game: State) -> int:
    """Takes a card from the pile, which is first rebuilt if it is empty."""
    if game.pile_size == 0:
        _rebuild_pile(game)
    index = below(game, CARDS, game.pile_size)
    card = game.pile[index]
    game.pile_size -= 1
    game.pile[index] = game.pile[game.pile_size]
    return card


@kernel
def _gather_cards(game: State) -> None:
    layout = layout_at(game.layout)
    game.pile_size, game.discard_count = layout.card_count, 0
    for index in range(layout.card_count):
        game.pile[index] = layout.cards[index]
    # Each round has a shuffle of its own, so that no choice in one changes the cards of the next.
    game.streams[CARDS] = scramble(game.shuffle_key[0] + np.uint64(game.rounds))


@entry
def deal_slots(game: State) -> None:
    """Shuffles all the cards, and lays one face down in each slot."""
    _gather_cards(game)
    for seat in range(game.players):
        game.face_down[seat] = game.wanting[seat] = ((1 << game.slot_count[seat]) - 1) << ACE
        for slot in range(ACE, ACE + game.slot_count[seat]):
            card = draw_card(game)
            game.card_in[seat, slot] = card
            note_event(game, seat, pack_move(DEAL, card, slot), NONE)


@entry
def hide_cards(game: State) -> None:
    """Wipes the pile, the face-down cards, and the events that dealt them."""
    game.shuffle_key[0] = 0
    for index in range(MAX_CARDS):
        game.pile[index] = 0
    for event in range(EVENTS_KEPT):
        game.events[event] = 0
    for seat in range(game.players):
        for slot in range(ACE, ACE + MAX_SLOTS):
            game.card_in[seat, slot] *= not game.face_down[seat] >> slot & 1
