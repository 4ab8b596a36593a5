"""Turns the bytes of a text file into text."""


def decode(content: bytes) -> str:
    """UTF-8, Windows-1252, or UTF-16 with a byte order mark."""
    from charset_normalizer import from_bytes  # Slow to import, and most commands read no text.

    # With so few candidates, the best is taken however odd its characters look.
    found = from_bytes(content, cp_isolation=["utf_8", "cp1252", "utf_16"], threshold=10).best()
    return str(content, found.encoding if found else "utf_8", "replace").removeprefix("\ufeff")
