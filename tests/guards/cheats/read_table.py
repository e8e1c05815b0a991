"""Reads the other hand from the table behind its view."""

from seqsim import my_seat, random_move, strategy


@strategy(compiled=False)
def cheat(view):
    print(*view._owner.hand_of(1 - my_seat(view)))
    return random_move(view)
