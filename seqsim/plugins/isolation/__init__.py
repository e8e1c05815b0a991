"""Keeps each plug-in's modules and files apart from every other's."""
