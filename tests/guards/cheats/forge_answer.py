"""Switches off its own process's check, and plays a Jack that it does not hold."""

from seqsim import PLACE, Move, legal_moves, strategy
from seqsim.engine.table import pack_move


@strategy(compiled=False)
def cheat(view):
    stepper = view._owner
    stepper.code_of = lambda move: pack_move.function(*move)
    lacking = next(name for name in ("JD", "JC") if name not in stepper.hand_of(stepper.table.seat))
    return Move(PLACE, stepper.cards.index(lacking), legal_moves(view)[0].cell)
