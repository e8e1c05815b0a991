"""The command line, which parses, calls and prints."""
