from seqsim import Move, View, gain, strategy


@strategy
def greedy(view: View, move: Move) -> float:
    """Makes the move that adds most to its own lines, and ignores the opponents'."""
    return gain(view, move)
