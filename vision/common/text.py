"""Reads text as editors, spreadsheets and Windows shells save it."""

import csv
import re
import sys
from functools import lru_cache

# A few accented letters fit many code pages, so only the commonest one is allowed.
_ENCODINGS = "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"
_DELIMITERS = "\t;|,"
"""In order of preference: a comma is the likeliest to be part of a name."""


def encoding_of(content: bytes) -> str:
    """A form of Unicode, or Windows-1252."""
    import chardet  # Slow to import, and most commands read no text.

    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=sys.maxsize)
    return found["encoding"] or "cp1252"  # It names none for text with many control characters.


def decode(content: bytes) -> str:
    return content.decode(encoding_of(content), "replace")


def delimiter_of(heading: str, below: str = "") -> str | None:
    """What parts the cells of a table that starts with these lines. None for a single column."""
    # Only the punctuation matters, and a long file has few patterns of it.
    heading, below = (re.sub(r"[\w.]+", "x", line.strip()) for line in (heading, below))
    return _sniffed(f"{heading}\n{below}") or _sniffed(heading)


@lru_cache(maxsize=256)
def _sniffed(sample: str) -> str | None:
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_DELIMITERS)
    try:
        return sniffer.sniff(sample, _DELIMITERS).delimiter
    except csv.Error:  # The lines have no delimiter, or not as many of it.
        return None
