"""From a strategy's answers to the move that is played."""

import math

from seqsim.engine.chance import below, choices_of
from seqsim.engine.outcome import PLAYING
from seqsim.engine.table import MAX_MOVES, Table, table_at, unpack_move
from seqsim.kernels.instructions import address_of, call_at, call_for_float, copy_bytes, either
from seqsim.kernels.jit import entry, kernel

# What a chooser answers in place of a move.
NOT_A_NUMBER = -1
ILLEGAL = -2

# The best score so far, the next free place in `Table.leaders`, and whether any score was NaN.
Lead = tuple[float, int, bool]
_FIRST = MAX_MOVES - 1
NO_LEAD = (-math.inf, _FIRST, False)

_LEADERS_BYTES = Table.fields["leaders"].dtype.itemsize


@kernel
def as_score(score: float) -> float:
    """Its annotation turns any kind of number into a float, and refuses all else."""
    return score


@kernel
def rank_move(table: Table, lead: Lead, move: int, score: float) -> Lead:
    """Takes in one more scored move."""
    best, place, has_nan = lead
    # Always written and only sometimes kept, since no processor can predict which will lead.
    place = either(score > best, _FIRST, place)
    table.leaders[place] = move
    return score if score > best else best, place - (score >= best), has_nan | (score != score)


@kernel
def choose_leader(table: Table, lead: Lead, thrifty_lead: Lead) -> int:
    """One of the best moves. Ties go to the thrifty ones, which came first, and then to chance."""
    best, place, has_nan = lead
    if has_nan:
        return NOT_A_NUMBER
    place = either((thrifty_lead[0] == best) & (thrifty_lead[1] < _FIRST), thrifty_lead[1], place)
    return table.leaders[_FIRST - below(table, choices_of(table.seat), _FIRST - place)]


@kernel
def note_random_move(table: Table, kind: int, card: int, cell: int) -> None:
    """Keeps a move for `is_random_move`. Unpacked, it lets the compiler settle that test."""
    table.random_move[0], table.random_move[1], table.random_move[2] = kind, card, cell


@kernel
def is_random_move(table: Table, kind: int, card: int, cell: int) -> bool:
    """Whether a picker gives back what `random_move` gave it, which needs no checking."""
    drawn = table.random_move
    return (drawn[0] != 0) & (drawn[0] == kind) & (drawn[1] == card) & (drawn[2] == cell)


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
    move = table.moves[below(table, choices_of(table.seat), table.move_count)]
    kind, card, cell = unpack_move(move)
    note_random_move(table, kind, card, cell)
    return move


@kernel
def choose_listed(table: Table, scorer: int) -> int:
    """The packed move that the compiled scorer at an address likes best."""
    lead = NO_LEAD
    for index in range(table.move_count):
        kind, card, cell = unpack_move(table.moves[index])
        score = call_for_float(scorer, (table, kind, card, cell))
        lead = rank_move(table, lead, table.moves[index], score)
    return choose_leader(table, lead, NO_LEAD)


@kernel
def asked_move(table: Table, chooser: int) -> int:
    """The packed move of the chooser at an address, which reads `asked_parameters`."""
    if table.end != PLAYING:
        raise ValueError("the game is over, so there is no move to ask for")
    if table.forced:
        return table.forced
    real = table_at(table.real)
    # A scorer that asks is half-way through its own ranking of the moves.
    copy_bytes(address_of(table.askers_leaders), address_of(table.leaders), _LEADERS_BYTES)
    real.is_asking = True
    move = call_at(chooser, (table,))
    real.is_asking = False
    copy_bytes(address_of(table.leaders), address_of(table.askers_leaders), _LEADERS_BYTES)
    if move < 0:
        raise ValueError("the strategy that was asked gave no move: check its parameters")
    return move
