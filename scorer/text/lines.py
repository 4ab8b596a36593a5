"""Reads text line by line, as editors, spreadsheets and Windows shells write it."""

import io
import json
import re
from collections.abc import Iterator
from typing import BinaryIO

from vision.common.text import decode

_UNDECODED = re.compile("[\udc80-\udcff]")


def read_lines(stream: BinaryIO, longest: int) -> Iterator[str | None]:
    """Each line as soon as it arrives, without its ending. One over `longest` comes as None.

    Takes UTF-8, UTF-16 and Windows-1252, any line ending, and byte order marks.
    """
    buffered = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)  # type: ignore[type-var]
    # A pipe cannot be read ahead, and this needs only four bytes to tell UTF-16 from UTF-8.
    encoding = json.detect_encoding(buffered.peek(4)[:4])
    text = io.TextIOWrapper(buffered, encoding, "surrogateescape" if "8" in encoding else "replace")
    try:
        while line := text.readline(longest + 1):
            if line.endswith("\n") or len(line) <= longest:
                yield decoded(line.removesuffix("\n").lstrip("\ufeff").removesuffix("\x1a"))
                continue
            yield None
            while line and not line.endswith("\n"):
                line = text.readline(longest)
    finally:
        # The stream is the caller's to close.
        if not stream.closed:
            text.detach()
            if buffered is not stream:
                buffered.detach()


def decoded(text: str) -> str:
    """Mends text that holds undecoded bytes, as an argument does under an ASCII locale."""
    return decode(text.encode(errors="surrogateescape")) if _UNDECODED.search(text) else text
