"""Draws from any pile with the engine's own shuffle."""

import numpy as np
from numpy.typing import NDArray

from seqsim.engine.chance import deal_key, seed_streams
from seqsim.games.sequence.play.hands import draw_card
from seqsim.games.sequence.play.state import State
from seqsim.games.sequence.rules import SequenceRules
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.kernels.jit import long_running
from seqsim.kernels.numba_types import Matrix, Vector


@long_running
def _draw(game: State, pile: Vector, seed: int, first: int, drawn: Matrix) -> None:
    for row in range(drawn.shape[0]):
        seed_streams(game, deal_key(seed, first + row))
        game.pile_size = len(pile)
        for place in range(len(pile)):
            game.pile[place] = pile[place]
        for place in range(drawn.shape[1]):
            drawn[row, place] = draw_card(game)


class SequenceShuffler:
    """A table that is used only for its pile."""

    def __init__(self, rules: SequenceRules, players: int, sides: int, seed: int) -> None:
        self._stepper, self._seed = SequenceStepper(rules, players, sides, seed), seed

    def draw(self, pile: NDArray[np.int64], deals: range, drawn: NDArray[np.int32]) -> None:
        """Fills a row of `drawn` for each deal, from a pile that holds the cards' numbers."""
        _draw(self._stepper.table, pile, self._seed, deals.start, drawn)
