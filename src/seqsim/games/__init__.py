"""What is legal: one folder a game, and what the games share."""
