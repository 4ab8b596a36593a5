"""Shows users' text in a terminal without letting it act as a command."""

import re

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    """On one line, with control characters and undecodable bytes spelt out."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], str(text))
