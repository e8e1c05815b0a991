"""Lets a bundled strategy think in a plug-in's place, and disturb nothing of the plug-in's."""

from seqsim.engine.outcome import PLAYING
from seqsim.engine.table import Table, table_at
from seqsim.kernels.jit import kernel
from seqsim.kernels.pointers import address_of, call_at, copy_bytes

_LEADERS_BYTES = Table.fields["leaders"].dtype.itemsize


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
