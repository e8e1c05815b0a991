"""Learns the numbers that ship: those of the model, and of `expert` and `search`."""
