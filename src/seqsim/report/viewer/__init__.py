"""One game as a web page that can be stepped through."""
