"""The compiled rules of Sequence."""
