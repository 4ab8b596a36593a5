"""Turns the bytes of a text file into text."""

import logging

# In order of trial. Latin-1 takes the five bytes that Windows-1252 leaves undefined.
_ENCODINGS = "utf-8", "windows-1252", "latin-1"

# Latin-1 never fails, so the only warning left is a false one, about an empty file.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode(content: bytes) -> str:
    """As its byte order mark says, or else as UTF-8 or Windows-1252."""
    from bs4 import UnicodeDammit  # Slow to import, and most commands read no text.

    return UnicodeDammit(content, user_encodings=_ENCODINGS).unicode_markup or ""
