"""Rendered pigs, tables and clutter, with exact truth. Needs the `train` extra."""
