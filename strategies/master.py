from seqsim import Move, View, legal_moves, strategy, win_chance_after


@strategy
def master(view: View) -> Move:
    """Plays the move with the best chance of winning, by a model that learned from self-play."""
    best, most = legal_moves(view)[0], -1.0
    for move in legal_moves(view):
        chance = win_chance_after(view, move)
        if chance > most:
            best, most = move, chance
    return best
