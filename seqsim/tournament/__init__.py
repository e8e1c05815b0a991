"""Plans runs, plays them in worker processes, and stores their rows."""
