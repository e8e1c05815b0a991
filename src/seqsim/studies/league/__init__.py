"""Ranks any field of slow bots in the time that there is, sitting after sitting."""
