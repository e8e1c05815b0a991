"""From the scores of the listed moves to the one that is played."""

import math

from seqsim.games.chance import below, choices_of
from seqsim.games.table import Table
from seqsim.kernels.jit import entry, kernel

# What a chooser answers in place of a move.
NOT_A_NUMBER = -1
ILLEGAL = -2


@kernel
def weigh(table: Table, index: int, score: float, best: float, ties: int) -> tuple[float, int]:
    """Takes in the score of one listed move; gives the best score so far, and how many have it.

    Thrifty moves come first in the list, and win a tie against the rest.
    """
    if score < best:
        return best, ties
    if score > best:
        ties = 0
    elif score != best:
        return best, NOT_A_NUMBER
    elif ties and table.best_moves[0] < table.thrifty_moves <= index:
        return best, ties
    table.best_moves[ties] = index
    return score, ties + 1


@kernel
def break_tie(table: Table, ties: int) -> int:
    """One of the best moves, by chance."""
    return table.moves[table.best_moves[below(table, choices_of(table.seat), ties)]]


@entry
def best_move(table: Table) -> int:
    """The listed move that has the highest of `scores`."""
    best, ties = -math.inf, 0
    for index in range(table.move_count):
        best, ties = weigh(table, index, table.scores[index], best, ties)
        if ties == NOT_A_NUMBER:
            return NOT_A_NUMBER
    return break_tie(table, ties)
