from seqsim.ten_card import Move, View, random_move, strategy


@strategy(game="ten-card")
def random(view: View) -> Move:
    """Takes a discard that it can use half of the time, and puts a King in any open slot."""
    return random_move(view)
