"""The pages, and the server that guards and serves them."""
