"""Python strategies: how one is imported and compiled, and hosted in a process of its own."""
