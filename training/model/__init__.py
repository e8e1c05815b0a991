"""Teaches the model of the chance of winning, and checks it."""
