"""A Python plug-in in a process of its own. `guest.py` is what the worker holds of it."""
