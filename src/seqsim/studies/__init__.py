"""All that a user can ask for, each with its function, its result and its page."""
