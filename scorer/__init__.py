"""What a throw is worth: rules, storage, odds, the live game, the command line and the page."""
