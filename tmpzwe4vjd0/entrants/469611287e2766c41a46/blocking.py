import math

from seqsim.dice import Move, View, block, gain, strategy, wins


@strategy(game="dice")
def blocking(view: View, move: Move, defend: float = 1.0) -> float:
    """Greedy, but also gets in the way of opposing lines.

    The score is `gain + defend * block`, and a win comes before either.
    """
    if wins(view, move):
        return math.inf
    return gain(view, move) + defend * block(view, move)
