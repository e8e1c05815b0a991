"""The compiled rules of ten-card sequence."""
