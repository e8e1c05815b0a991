"""Agents that were written for the draft game's contest. Each is run as a program."""
