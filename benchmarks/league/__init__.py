"""Measures a league: the order that it finds, the luck that it takes out, and what it costs."""
