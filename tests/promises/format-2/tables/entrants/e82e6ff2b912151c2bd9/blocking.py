import math

from seqsim import Move, View, block_within, gain, strategy, wins


@strategy
def blocking(view: View, move: Move, missing: int = 2) -> float:
    """Greedy, but also gets in the way of opposing threes and fours.

    It adds what a move takes from opposing lines that lack at most `missing` chips.
    """
    if wins(view, move):
        return math.inf
    return gain(view, move) + block_within(view, move, missing)
