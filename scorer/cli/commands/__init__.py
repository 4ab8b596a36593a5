"""One module per command. Heavy imports stay inside the functions, so that start-up is quick."""
