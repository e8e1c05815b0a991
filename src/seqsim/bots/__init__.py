"""From an entrant's text to something that plays: find, load, compile."""
