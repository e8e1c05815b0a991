from seqsim import Move, View, block, chance, gain, legal_moves, random_move, strategy, turns_played


@strategy
def careless(view: View, slips: float = 0.0, number: int = 0) -> Move:
    """Builds and blocks, but makes a share of its moves at random."""
    for _ in range(number if turns_played(view) < 2 else 0):
        chance(view)  # Or all these bots would slip at the same moments.
    moves = legal_moves(view)
    best, most = moves[0], -1.0
    for move in moves:
        worth = gain(view, move) + block(view, move)
        if worth > most:
            best, most = move, worth
    return random_move(view) if chance(view) < slips else best
