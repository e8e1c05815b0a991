"""The exact odds of ten-card sequence, and how the engine is sampled to check them."""
