from seqsim import gain, legal_moves, strategy, turns_played


@strategy(compiled=False)
def fickle(view):
    """Says what it sees at first, and fails in a long game."""
    if turns_played(view) < 2:
        print(len(legal_moves(view)), "moves")
    assert turns_played(view) < 44
    return max(legal_moves(view), key=lambda move: gain(view, move))
