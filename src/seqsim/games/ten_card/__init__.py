"""Ten-card sequence: a race to turn a layout of face-down cards into ace to ten."""
