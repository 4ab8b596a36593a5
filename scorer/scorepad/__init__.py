"""The terminal's front end: it parses lines, and prints moves and questions."""
