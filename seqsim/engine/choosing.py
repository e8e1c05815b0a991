"""From the scores of the listed moves to the one that is played."""

import math

from seqsim.engine.chance import below, choices_of
from seqsim.engine.table import Table
from seqsim.kernels.jit import entry, kernel

# What a chooser answers in place of a move.
NOT_A_NUMBER = -1
ILLEGAL = -2


@kernel
def as_score(score: float) -> float:
    """Its annotation turns any kind of number into a float, and refuses all else."""
    return score


@kernel
def choose_leader(table: Table, count: int, best: float) -> int:
    """One of the moves with the best score. Ties go to a thrifty move, and then to chance."""
    ties, has_nan = 0, False
    for index in range(count):
        # Always written and only sometimes kept, since no processor can predict which will lead.
        table.leaders[ties] = index
        ties += table.scores[index] == best
        has_nan |= math.isnan(table.scores[index])
    if has_nan:
        return NOT_A_NUMBER
    while table.leaders[0] < table.thrifty_moves <= table.leaders[ties - 1]:
        ties -= 1
    return table.moves[table.leaders[below(table, choices_of(table.seat), ties)]]


@entry
def best_move(table: Table) -> int:
    """The same for a plain-Python scorer, which has filled in `scores`."""
    best = -math.inf
    for index in range(table.move_count):
        best = max(best, table.scores[index])
    return choose_leader(table, table.move_count, best)
