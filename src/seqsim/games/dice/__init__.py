"""Sequence Dice: two dice say where a chip may go."""
