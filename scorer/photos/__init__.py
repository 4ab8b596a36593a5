"""Scoring photos, one at a time or by the folder."""
