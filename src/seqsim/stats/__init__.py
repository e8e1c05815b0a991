"""Rows in, frames out: standings, intervals, ratings and the sequential test."""
