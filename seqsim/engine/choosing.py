"""From a strategy's answers to the move that is played."""

import math

from seqsim.engine.chance import below, choices_of
from seqsim.engine.table import Table, unpack_move
from seqsim.kernels.hints import either
from seqsim.kernels.jit import entry, kernel

# What a chooser answers in place of a move.
NOT_A_NUMBER = -1
ILLEGAL = -2

# The best score so far, how many of `Table.leaders` share it, and whether any score was NaN.
Lead = tuple[float, int, bool]
NO_LEAD = (-math.inf, 0, False)


@kernel
def as_score(score: float) -> float:
    """Its annotation turns any kind of number into a float, and refuses all else."""
    return score


@kernel
def rank_move(table: Table, lead: Lead, move: int, score: float) -> Lead:
    """Takes in one more scored move."""
    best, ties, has_nan = lead
    # Always written and only sometimes kept, since no processor can predict which will lead.
    ties = either(score > best, 0, ties)
    table.leaders[ties] = move
    return score if score > best else best, ties + (score >= best), has_nan | (score != score)


@kernel
def choose_leader(table: Table, lead: Lead, thrifty_lead: Lead) -> int:
    """One of the best moves. Ties go to the thrifty ones, which came first, and then to chance."""
    best, ties, has_nan = lead
    if has_nan:
        return NOT_A_NUMBER
    ties = either((thrifty_lead[0] == best) & (thrifty_lead[1] > 0), thrifty_lead[1], ties)
    return table.leaders[below(table, choices_of(table.seat), ties)]


@entry
def best_move(table: Table) -> int:
    """The choice of a plain-Python scorer, which has filled in `scores`."""
    lead = thrifty_lead = NO_LEAD
    for index in range(table.move_count):
        lead = rank_move(table, lead, table.moves[index], table.scores[index])
        if index < table.thrifty_moves:
            thrifty_lead = lead
    return choose_leader(table, lead, thrifty_lead)


@kernel
def is_random_move(table: Table, kind: int, card: int, cell: int) -> bool:
    """Whether a picker gives back what `random_move` gave it, which needs no checking."""
    drawn_kind, drawn_card, drawn_cell = unpack_move(table.random_move)
    return (drawn_kind != 0) & (drawn_kind == kind) & (drawn_card == card) & (drawn_cell == cell)
