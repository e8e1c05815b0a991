"""The true chances of the seat to move."""

import numpy as np

from seqsim.errors import InputError
from seqsim.games.sequence.model.judge import rate_moves
from seqsim.games.sequence.stepper import SequenceStepper


def move_chances(stepper: SequenceStepper) -> dict[int, float]:
    """The mover's chance after each packed legal move, in the order of `legal_moves`.

    Unless the table then `is_corrected`, these only rank the moves.
    """
    game = stepper.table
    stepper.correct_chances(game)
    rate_moves.for_shape(stepper.shape).call(game, True)
    legal = slice(game.move_count)
    codes, chances = np.asarray(game.moves)[legal], np.asarray(game.scores)[legal]
    return dict(zip(codes.tolist(), chances.tolist(), strict=True))


def check_true_chances(stepper: SequenceStepper) -> None:
    """Refuses a table at which the model's chances cannot be made to come true."""
    stepper.correct_chances(stepper.table)
    if not stepper.table.is_corrected:
        raise InputError(
            f"Under {stepper.rules.name}, seqsim's chances do not come true to within 3 points, so "
            "it gives none. Its advice still ranks the moves."
        )


def chance_text(chance: float) -> str:
    """A whole percentage, which is 100% only if the win is certain."""
    return f"{chance if chance == 1 else min(chance, 0.99):.0%}"
