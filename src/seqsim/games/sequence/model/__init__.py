"""The learned model of the chance of winning."""
