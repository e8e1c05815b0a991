"""Guesses the next player's hand from what they have left unplayed.

Poor cards and Jacks pile up in a hand, while a good card is played soon after it is drawn. So the
odds that a copy is held go with the number of draws since it would last have been played.
"""

import numpy as np

from seqsim import (
    EMPTY,
    EXCHANGE,
    PLACE,
    REMOVE,
    Move,
    View,
    card_at,
    card_count,
    cell_count,
    chip_at,
    hand_size,
    imagine,
    is_locked,
    is_one_eyed,
    is_over,
    is_two_eyed,
    my_seat,
    my_side,
    past_move,
    past_seat,
    play_on,
    player_count,
    recall,
    remember,
    turns_played,
)

from ._evaluation import Weights
from ._playouts import SAVED, plain_worth

# Memory has two slots for each card. A deck with more kinds than this is not guessed at.
MOST_CARDS = 128
DRAWS, TEMPTATION = 0, MOST_CARDS
MOVES_KEPT = 32
DOUBT = 0.1  # What a card keeps of its odds if it would have been better than the one played.


def next_seat(view: View) -> int:
    """The opponent who plays after me."""
    return (my_seat(view) + 1) % player_count(view)


def note_temptations(view: View, move: Move) -> None:
    """Remembers what each card would be worth to the next player, once I have made a move."""
    if card_count(view) > MOST_CARDS:
        return
    world = imagine(view, 0)
    play_on(world, move)
    worths = np.full(card_count(view), SAVED)
    if not is_over(world) and my_seat(world) == next_seat(view):
        for card in range(card_count(view)):
            if is_two_eyed(view, card) or is_one_eyed(view, card):
                worths[card] = best_use_of_jack(world, card)
        for cell in range(cell_count(view)):
            card = card_at(view, cell)
            if card >= 0 and chip_at(world, cell) == EMPTY:
                worths[card] = max(worths[card], plain_worth(world, Move(PLACE, card, cell)))
    for card in range(card_count(view)):
        remember(view, TEMPTATION + card, worths[card])


def best_use_of_jack(world: View, card: int) -> float:
    """What a Jack would be worth to the seat to move."""
    best = SAVED
    for cell in range(cell_count(world)):
        owner = chip_at(world, cell)
        if is_two_eyed(world, card):
            if owner == EMPTY:
                best = max(best, plain_worth(world, Move(PLACE, card, cell)))
        elif owner >= 0 and owner != my_side(world) and not is_locked(world, cell):
            best = max(best, plain_worth(world, Move(REMOVE, card, cell)))
    return best


def last_card_of(view: View, seat: int) -> int:
    """The card that a seat has played since my last move, or -1."""
    for ago in range(MOVES_KEPT):
        move = past_move(view, ago)
        if past_seat(view, ago) == seat and move.kind in (PLACE, REMOVE):
            return move.card
        if past_seat(view, ago) == my_seat(view) and move.kind != EXCHANGE:
            break
    return -1


def update_odds(view: View) -> Weights:
    """The odds that the next player holds a copy of each card. Call it once a turn."""
    odds = np.ones(card_count(view))
    if card_count(view) > MOST_CARDS or turns_played(view) < player_count(view):
        return odds
    played = last_card_of(view, next_seat(view))
    for card in range(card_count(view)):
        draws = recall(view, DRAWS + card) or float(hand_size(view, next_seat(view)))
        if played >= 0 and recall(view, TEMPTATION + card) > recall(view, TEMPTATION + played):
            draws *= DOUBT
        odds[card] = draws + 1
        remember(view, DRAWS + card, odds[card])
    return odds
