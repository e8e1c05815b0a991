"""A run in its folder: planned, played, stored, reused and read back."""
