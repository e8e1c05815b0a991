"""The process that a bot runs in: how it is started, confined, timed and ended."""
