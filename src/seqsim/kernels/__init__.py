"""The toolkit that turns annotated Python into cached machine code."""
