"""The `swineherd` command."""
