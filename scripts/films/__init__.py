"""Videos whose throws are known: rendered games, and films made from photos."""
