"""Chips on a grid, and what the lines that they make are worth."""
