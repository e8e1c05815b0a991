import math

from seqsim import (
    TAKE,
    Move,
    View,
    gain,
    legal_moves,
    line_length,
    sequences_needed,
    side_count,
    strategy,
    win_chances,
)

from ._evaluation import best_move, look, move_worth
from ._move_weights import MOVE_WEIGHTS
from ._tactics import candidates

CLOSE = 0.3  # A move that the model puts further behind, in log-odds, is not weighed again.


def suits_model(view: View) -> bool:
    """Whether a game is near enough to those that the model learned from."""
    most_needed = max([sequences_needed(view, side) for side in range(side_count(view))])
    return line_length(view) == 5 and side_count(view) <= 3 and most_needed <= 2


@strategy
def master(view: View, expertise: float = 1.0) -> Move:
    """Plays for the best chance of winning, by a model that learned from self-play.

    Between close moves it also weighs what `expert` makes of them, `expertise` times as much as the
    model. It plays as `expert` where lines are not of five, more than two Sequences are needed, or
    there are four sides. For a draft or a heart it has a model of its own.
    """
    moves = legal_moves(view)
    if suits_model(view):
        chances = win_chances(view)
    elif moves[0].kind == TAKE:
        chances = [gain(view, move) for move in moves]
    else:
        return best_move(view, look(view), MOVE_WEIGHTS, candidates(view))
    top = max(chances)
    best, most, slope = moves[chances.index(top)], -math.inf, top * (1 - top)
    close = [index for index in range(len(moves)) if top - chances[index] < CLOSE * slope]
    if moves[0].kind == TAKE or len(close) < 2:
        return best
    outlook = look(view)
    for index in close:
        worth = move_worth(view, outlook, MOVE_WEIGHTS, moves[index]) / 100
        if chances[index] + expertise * slope * worth > most:
            best, most = moves[index], chances[index] + expertise * slope * worth
    return best
