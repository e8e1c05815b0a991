"""Counts what the engine's own shuffle and deal lay out."""

from collections import Counter

import numpy as np

from seqsim.engine.chance import deal_key, seed_streams
from seqsim.engine.loop import Routines, reset
from seqsim.games.ten_card.constants import DECK_SIZE, MAX_SLOTS
from seqsim.games.ten_card.odds import kinds_of_draw
from seqsim.games.ten_card.play import ACE, KING, State, draw_card, rank_of
from seqsim.games.ten_card.rules import TenCardRules
from seqsim.games.ten_card.stepper import TenCardStepper
from seqsim.kernels.instructions import call_at
from seqsim.kernels.jit import long_running
from seqsim.kernels.numba_types import Matrix, Vector
from seqsim.rules.cards import PLAYING_CARDS


@long_running
def _deal_layouts(
    game: State, routines: Routines, first: int, stop: int, by_kings: Vector, drawn: Vector
) -> None:
    for deal in range(first, stop):
        reset(game, routines, deal)
        call_at(routines.deal, (game,))
        # The layouts of one deal are not independent, so each deal gives one, by seats in turn.
        seat = deal % game.players
        kings = 0
        for slot in range(ACE, ACE + game.slot_count[seat]):
            kings += rank_of(game.card_in[seat, slot]) == KING
        by_kings[kings] += 1
        drawn[draw_card(game)] += 1


class TenCardSampler:
    """Deals the first round of each game, and draws one card."""

    def __init__(self, rules: TenCardRules, players: int, sides: int, seed: int) -> None:
        self._stepper = TenCardStepper(rules, players, sides, seed)

    def count(self, deals: range) -> Counter[str]:
        """In how many of these deals each chance came up, by its id."""
        stepper = self._stepper
        by_kings, by_card = np.zeros(MAX_SLOTS + 1, np.int64), np.zeros(DECK_SIZE, np.int64)
        _deal_layouts(stepper.table, stepper.routines, deals.start, deals.stop, by_kings, by_card)
        drawn = dict(zip(PLAYING_CARDS, by_card.tolist(), strict=True))
        kinds = kinds_of_draw(stepper.rules).items()
        return Counter(
            {name: sum(drawn[card] for card in cards) for name, (_, cards) in kinds}
            | {f"draw-card-{card}": times for card, times in drawn.items()}
            | {f"kings-dealt-{kings}": times for kings, times in enumerate(by_kings.tolist())}
        )


@long_running
def draw_from(game: State, pile: Vector, seed: int, first: int, drawn: Matrix) -> None:
    """Fills a row of `drawn` for each deal from `first` on. `pile` holds the cards' numbers."""
    for row in range(drawn.shape[0]):
        seed_streams(game, deal_key(seed, first + row))
        game.pile_size = len(pile)
        for place in range(len(pile)):
            game.pile[place] = pile[place]
        for place in range(drawn.shape[1]):
            drawn[row, place] = draw_card(game)
