"""Where a game of Sequence was won and lost, and whether by the cards or by the play."""
