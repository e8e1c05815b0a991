"""Bots in any language: programs that speak JSON on their standard input and output."""
