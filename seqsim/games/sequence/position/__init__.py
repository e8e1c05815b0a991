"""From a position that someone describes to a game that can be played on."""
