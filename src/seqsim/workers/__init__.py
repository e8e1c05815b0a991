"""Plays chunks of games in supervised processes, here or on a cluster."""

# At Python's own 700, a fifth of the time to start goes on searching new modules for garbage.
OBJECTS_BETWEEN_COLLECTIONS = 1_000_000
