"""Sequence at the terminal: what `play` and `advise` show and ask."""
