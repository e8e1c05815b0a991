"""The exact odds of Sequence Dice, and how the engine is sampled to check them."""
