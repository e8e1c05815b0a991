"""What every game is played on: the table, chance, the compiled loop and the board."""
