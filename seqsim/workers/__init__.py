"""Plays chunks of games in supervised processes, here or on a cluster."""
