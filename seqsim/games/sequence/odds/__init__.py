"""Sequence's exact odds, and how the engine is sampled to check them."""
