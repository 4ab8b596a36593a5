"""Measures a reader against labelled pictures."""
