"""For games that list the legal moves after every step, and so only have to look them up."""

from seqsim.engine.chance import below, choices_of
from seqsim.engine.choosing import NO_LEAD, choose_leader, rank_move
from seqsim.engine.outcome import PLAYING
from seqsim.engine.table import Table, unpack_move
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.pointers import call_for_float


@entry
def count_listed(table: Table) -> int:
    """How many moves the seat to move has."""
    return table.move_count if table.end == PLAYING else 0


@kernel
def is_listed(table: Table, kind: int, card: int, cell: int) -> bool:
    """Whether a move is on the list. It is not packed first, since it may hold any numbers."""
    index, count = 0, count_listed(table)
    while index < count and unpack_move(table.moves[index]) != (kind, card, cell):
        index += 1
    return index < count


@entry
def place_in_list(table: Table, move: int) -> int:
    """Where a packed move is on the list, or the list's length if it is not."""
    index, count = 0, count_listed(table)
    while index < count and table.moves[index] != move:
        index += 1
    return index


@entry
def is_code_listed(table: Table, code: int) -> bool:
    """Whether any number at all is a packed move on the list."""
    return place_in_list(table, code) < count_listed(table)


@entry
def listed_at(table: Table, place: int) -> int:
    """The packed move at any place from 0 up, or 0 if the list is shorter."""
    return table.moves[place] if place < count_listed(table) else 0


@kernel
def any_listed(table: Table) -> int:
    """One of the packed moves, each as likely as another."""
    if table.end != PLAYING:
        raise ValueError("the game is over, so there is no move to make")
    table.random_move = table.moves[below(table, choices_of(table.seat), table.move_count)]
    return table.random_move


@kernel
def choose_listed(table: Table, scorer: int) -> int:
    """The packed move that the compiled scorer at an address likes best."""
    lead = NO_LEAD
    for index in range(table.move_count):
        kind, card, cell = unpack_move(table.moves[index])
        score = call_for_float(scorer, (table, kind, card, cell))
        lead = rank_move(table, lead, table.moves[index], score)
    return choose_leader(table, lead, NO_LEAD)
