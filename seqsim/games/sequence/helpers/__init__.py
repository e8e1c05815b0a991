"""What a strategy may ask about a game of Sequence."""
