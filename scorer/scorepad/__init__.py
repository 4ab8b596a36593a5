"""The game in a terminal or a pipe, and recorded games played from photos."""
