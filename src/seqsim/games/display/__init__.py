"""What the games share in drawing themselves for the terminal."""
