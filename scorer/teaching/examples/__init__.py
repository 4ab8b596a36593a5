"""Gathering the user's labelled pictures: by guided shots, by review, and from datasets."""
