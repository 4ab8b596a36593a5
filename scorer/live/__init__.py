"""The live game: what the camera sees and what people tap, made into one game."""
