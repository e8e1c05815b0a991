"""From the scores of the listed moves to the one that is played."""

import math

from seqsim.games.chance import below, choices_of
from seqsim.games.table import Table
from seqsim.kernels.jit import entry, kernel

# What a chooser answers in place of a move.
NOT_A_NUMBER = -1
ILLEGAL = -2


@kernel
def weigh(table: Table, index: int, score: float, best: float, leaders: int) -> tuple[float, int]:
    """Takes in the score of one listed move. Gives the best so far, and how many moves have led.

    Every move is noted and only a leader is kept, since no processor can predict which will lead.
    """
    if score == -math.inf < best:  # A move that is ruled out; these come in long runs.
        return best, leaders
    table.leaders[leaders] = index
    table.scores[leaders] = score
    return score if score > best else best, leaders + (not score < best)


@kernel
def choose_leader(table: Table, best: float, leaders: int) -> int:
    """One of the moves with the best score. Ties go to a thrifty move, and then to chance."""
    ties = thrifty_ties = 0
    has_nan = False
    for leader in range(leaders):
        index = table.leaders[ties] = table.leaders[leader]
        ties += table.scores[leader] == best
        thrifty_ties = ties if index < table.thrifty_moves else thrifty_ties
        has_nan |= math.isnan(table.scores[leader])
    if has_nan:
        return NOT_A_NUMBER
    return table.moves[table.leaders[below(table, choices_of(table.seat), thrifty_ties or ties)]]


@entry
def best_move(table: Table) -> int:
    """The same for a plain-Python scorer, which has filled in `scores`."""
    best, leaders = -math.inf, 0
    for index in range(table.move_count):
        best, leaders = weigh(table, index, table.scores[index], best, leaders)
    return choose_leader(table, best, leaders)
