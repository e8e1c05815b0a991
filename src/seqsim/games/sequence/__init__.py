"""Sequence, with its variations and editions."""
