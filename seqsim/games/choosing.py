"""From the scores of the listed moves to the one that is played."""

import math

from seqsim.games.chance import below, choices_of
from seqsim.games.table import Table
from seqsim.kernels.jit import entry

# What a chooser answers in place of a move.
NOT_A_NUMBER = -1
ILLEGAL = -2


@entry
def best_move(table: Table) -> int:
    """The move with the highest score. Ties go to a thrifty move, and then to chance."""
    best = -math.inf
    has_nan = False
    for index in range(table.move_count):
        best = max(best, table.scores[index])
        has_nan |= math.isnan(table.scores[index])
    if has_nan:
        return NOT_A_NUMBER
    ties = 0
    for index in range(table.move_count):
        if index == table.thrifty_moves and ties:
            break
        table.best_moves[ties] = table.moves[index]
        ties += table.scores[index] == best
    return table.best_moves[below(table, choices_of(table.seat), ties)]
