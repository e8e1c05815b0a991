from seqsim.ten_card import TAKE, Move, View, strategy


@strategy(game="ten-card")
def greedy(view: View, move: Move) -> float:
    """Takes every discard that it can use, and puts a King in any open slot."""
    return 1.0 if move.kind == TAKE else 0.0
