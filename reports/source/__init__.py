"""Builds `reports/`, the project's published study. Run it with `make reports`."""
