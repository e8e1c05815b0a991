"""What a run is to play: its options, its entrants, their seatings, and what comes back."""
