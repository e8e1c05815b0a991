"""The cut for the deal, which decides who starts."""

import random
from typing import NamedTuple

from seqsim.rules.cards import PLAYING_CARDS, RANKS

_ACES_HIGH = (*RANKS[1:], RANKS[0])


class Cut(NamedTuple):
    """How a cut came out. Places are counted round the table to the left."""

    cards: list[str]  # The card cut at each place.
    dealer: int  # The place that cut the lowest.

    def seat_of(self, place: int) -> int:
        """Seat 0 is on the dealer's left, and starts."""
        return (place - self.dealer - 1) % len(self.cards)


def cut_for_deal(players: int, seed: int) -> Cut:
    """Everyone cuts a pack of playing cards, and all cut again until one card is the lowest."""
    chance = random.Random(seed)
    while True:
        cards = chance.sample(PLAYING_CARDS, players)
        ranks = [_ACES_HIGH.index(card[:-1]) for card in cards]
        if ranks.count(min(ranks)) == 1:
            return Cut(cards, ranks.index(min(ranks)))
