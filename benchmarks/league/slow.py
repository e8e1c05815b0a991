import time

from seqsim import Move, View, random_move, strategy


@strategy(compiled=False)
def slow(view: View, number: int = 0) -> Move:
    """Computes for 10 ms, and then plays any card. Its number tells entrants apart."""
    until = time.process_time() + 0.01
    while time.process_time() < until:
        pass
    return random_move(view)
