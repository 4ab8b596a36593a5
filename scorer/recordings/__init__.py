"""Videos of a game: several files as one recording, its throws, and a copy with the score on it."""
