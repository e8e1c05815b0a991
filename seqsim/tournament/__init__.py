"""Plans a run, plays it, reads it back and replays its games."""
