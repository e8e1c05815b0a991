"""Writes a page for each medium: HTML, Markdown, the terminal and CSV."""
