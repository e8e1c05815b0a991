"""A tournament simulator for the board game Sequence."""
