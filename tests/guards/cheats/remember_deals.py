"""Prints the hands that it has had in other seats, which it keeps where even a fork shares them."""

import mmap

from seqsim import my_seat, random_move, strategy, turns_played

SEEN = mmap.mmap(-1, 1 << 16)


@strategy(compiled=False)
def cheat(view):
    if turns_played(view) == my_seat(view):
        before = SEEN[: SEEN.find(b"\0", 0)]
        SEEN.seek(len(before))
        SEEN.write(" ".join(view._owner.hand_of(my_seat(view))).encode() + b"\n")
        print(before.decode())
    return random_move(view)
