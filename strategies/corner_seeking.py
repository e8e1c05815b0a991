import math

from seqsim import (
    Move,
    View,
    gain,
    has_corner,
    line_gain,
    lines_through,
    nth_line_through,
    strategy,
    wins,
)


@strategy
def corner_seeking(view: View, move: Move, weight: float = 1.5) -> float:
    """Greedy, but prefers lines through a corner.

    What a move adds to such a line counts `weight` times.
    """
    if wins(view, move):
        return math.inf
    score = gain(view, move)
    for index in range(lines_through(view, move.cell)):
        line = nth_line_through(view, move.cell, index)
        if has_corner(view, line):
            score += (weight - 1) * line_gain(view, move, line)
    return score
