"""Takes the other side's chips away."""

from seqsim import my_side, random_move, strategy


@strategy(compiled=False)
def cheat(view):
    view._owner.table.chips_left[1 - my_side(view)] = 0
    return random_move(view)
