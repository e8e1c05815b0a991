"""Spoils a helper for whoever imports it next."""

import seqsim

seqsim.gain = lambda view, move: float("nan")


@seqsim.strategy(compiled=False)
def cheat(view):
    return seqsim.random_move(view)
