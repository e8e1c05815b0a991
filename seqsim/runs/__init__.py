"""What a run is: its options, its plan, its folder and its rows."""
