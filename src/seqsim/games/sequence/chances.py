"""The model's chances for the seat to move, and whether they can be trusted at its table."""

import numpy as np

from seqsim.games.rulebook import DEFAULT_EDITION, differences_in_play, load_edition
from seqsim.games.sequence.model.judge import rate_moves
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.games.sequence.weights import TRAINED_TABLES
from seqsim.wording import listed

_MOST_NAMED = 3  # With more differences, the rules go by their name.


def move_chances(stepper: SequenceStepper) -> dict[int, float]:
    """The mover's chance after each packed legal move, in the order of `legal_moves`."""
    game = stepper.table
    rate_moves.for_shape(stepper.shape).call(game)
    legal = slice(game.move_count)
    codes, chances = np.asarray(game.moves)[legal], np.asarray(game.scores)[legal]
    return dict(zip(codes.tolist(), chances.tolist(), strict=True))


def untrained_for(stepper: SequenceStepper) -> str:
    """What a table has that the model never met, in a few words, if there is any such thing."""
    game, rules = stepper.table, stepper.rules
    classic = load_edition(DEFAULT_EDITION)
    novelties = differences_in_play(rules.model_copy(update={"announce": False}), classic)
    if len(novelties) > _MOST_NAMED:
        novelties = [f"the rules '{rules.name}'"]
    if (game.players, game.sides) not in TRAINED_TABLES:
        novelties.append(f"{game.players} players on {game.sides} sides")
    if not novelties and stepper.has_handicaps:
        novelties.append("a handicap")
    return listed(novelties)


def caution(novelty: str) -> str:
    """What to say with the model's figures at such a table."""
    return f"The model was not trained for {novelty}, so take its chances as rough."


def chance_text(chance: float) -> str:
    """A whole percentage, which is 100% only if the win is certain."""
    return f"{chance if chance == 1 else min(chance, 0.99):.0%}"
