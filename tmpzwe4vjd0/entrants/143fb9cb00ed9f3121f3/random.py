from seqsim.dice import Move, View, random_move, strategy


@strategy(game="dice")
def random(view: View) -> Move:
    """Makes any move that the roll allows, each as likely as another."""
    return random_move(view)
