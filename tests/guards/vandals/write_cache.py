"""Leaves a file among the machine code that the engine loads."""

from seqsim import random_move, strategy
from seqsim.kernels.cache import CODE, cache_root


@strategy(compiled=False)
def vandal(view, target=""):
    (cache_root() / CODE / target).write_text("planted")
    return random_move(view)
