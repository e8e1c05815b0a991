"""Frames in; tables, charts, HTML and Markdown out."""
