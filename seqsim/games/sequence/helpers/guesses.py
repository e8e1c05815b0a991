"""A helper for imagined games in which some cards are likelier than others to be in a hand."""

import math

from seqsim.engine.chance import CARDS, fraction
from seqsim.engine.helpers import check_seat
from seqsim.games.sequence.helpers.worlds import imagined
from seqsim.games.sequence.play.hands import add_to_hand, return_hand
from seqsim.games.sequence.play.state import State, View, layout_at
from seqsim.kernels.jit import helper, kernel
from seqsim.kernels.numba_types import Floats


@kernel
def _check_odds(game: State, odds: Floats) -> None:
    if len(odds) != layout_at(game.layout).kinds:
        raise ValueError("redeal() needs an array of card_count(view) odds")
    for each in odds:
        if not 0 < each < math.inf:
            raise ValueError("redeal() needs odds that are finite and above 0")


@kernel
def _take_by_odds(game: State, seat: int, odds: Floats) -> None:
    total, size = 0.0, game.pile_size
    for place in range(size):
        total += odds[game.pile[place]]
    left, chosen = total * fraction(game, CARDS), 0
    for place in range(size):
        left, chosen = left - odds[game.pile[place]], place
        if left < 0:
            break
    add_to_hand(game, seat, game.pile[chosen])
    game.pile_size -= 1
    game.pile[chosen] = game.pile[game.pile_size]


@helper
def redeal(world: View, seat: int, odds: Floats) -> None:
    """Shuffles a waiting seat's imagined hand into the pile, and deals it again by given odds.

    `odds` is a NumPy array of floats, one for each card: a copy with odds of 3 is three times as
    likely to be dealt next as one with odds of 1.
    """
    game = imagined(world)
    check_seat(game, seat)
    if seat == game.seat:
        raise ValueError("redeal() cannot change the hand of the seat to move")
    _check_odds(game, odds)
    size = game.hand_size[seat]
    return_hand(game, seat)
    for _ in range(size):
        _take_by_odds(game, seat, odds)
