"""`make bench`: how fast whole commands are, beside plain Python or beside another commit."""
