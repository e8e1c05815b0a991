from seqsim import Move, View, random_move, strategy


@strategy
def random(view: View) -> Move:
    """Plays any playable card, on any of its spaces.

    Each distinct card is as likely as another, so a Jack is not favoured for its many moves. In a
    draft it picks at random among the `TAKE` moves too.
    """
    return random_move(view)
