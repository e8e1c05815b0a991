import time

from seqsim import Move, View, chance, random_move, strategy, turns_played


@strategy(compiled=False)
def slow(view: View, number: int = 0) -> Move:
    """Computes for 10 ms, and then plays any card. Its number tells entrants apart."""
    for _ in range(number if turns_played(view) < 2 else 0):
        chance(view)
    until = time.process_time() + 0.01
    while time.process_time() < until:
        pass
    return random_move(view)
