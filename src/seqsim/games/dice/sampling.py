"""Counts the engine's own rolls."""

from collections import Counter

import numpy as np

from seqsim.engine.loop import Routines, reset
from seqsim.games.dice.constants import ROLLS
from seqsim.games.dice.odds import EFFECTS, THROWS
from seqsim.games.dice.play import State
from seqsim.games.dice.rules import DiceRules
from seqsim.games.dice.stepper import DiceStepper
from seqsim.kernels.instructions import call_at
from seqsim.kernels.jit import long_running
from seqsim.kernels.numba_types import Matrix


@long_running
def _roll(game: State, routines: Routines, first: int, stop: int, tally: Matrix) -> None:
    for deal in range(first, stop):
        reset(game, routines, deal)
        call_at(routines.deal, (game,))
        call_at(routines.start, (game,))
        tally[game.roll, game.first_die] += 1


class DiceSampler:
    """Takes the opening roll of each deal."""

    def __init__(self, rules: DiceRules, players: int, sides: int, seed: int) -> None:
        self._stepper = DiceStepper(rules, players, sides, seed)

    def count(self, deals: range) -> Counter[str]:
        """In how many of these deals each chance came up, by its id."""
        tally = np.zeros((ROLLS.stop, ROLLS.stop), np.int32)  # By sum, then by the first die.
        _roll(self._stepper.table, self._stepper.routines, deals.start, deals.stop, tally)
        by_roll = {roll: int(tally[roll].sum()) for roll in ROLLS}
        return Counter(
            {f"roll-{roll}": times for roll, times in by_roll.items()}
            | {name: sum(by_roll[roll] for roll in rolls) for name, (_, rolls) in EFFECTS.items()}
            | {f"dice-{one}-{other}": int(tally[one + other, one]) for one, other in THROWS}
        )
