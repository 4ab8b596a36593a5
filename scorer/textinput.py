"""Reads text as editors, spreadsheets and Windows shells save it."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import BinaryIO

_UNDECODED = re.compile("[\udc80-\udcff]")


def read_lines(stream: BinaryIO, longest: int) -> Iterator[str | None]:
    """Each line as soon as it arrives, without its ending. One over `longest` comes as None.

    Takes UTF-8, UTF-16 and Windows-1252, any line ending, and byte order marks.
    """
    buffered = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)  # type: ignore[type-var]
    encoding = _encoding(buffered.peek(4)[:4])
    errors = "surrogateescape" if encoding == "utf-8" else "replace"
    text = io.TextIOWrapper(buffered, encoding, errors)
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


def _encoding(start: bytes) -> str:
    if start.startswith(codecs.BOM_UTF16_LE) or start[1::2] == b"\0\0":
        return "utf-16-le"
    if start.startswith(codecs.BOM_UTF16_BE) or start[::2] == b"\0\0":
        return "utf-16-be"
    return "utf-8"


def decoded(text: str) -> str:
    """Mends text that holds undecoded bytes, as an argument does under an ASCII locale."""
    if not _UNDECODED.search(text):
        return text
    raw = text.encode(errors="surrogateescape")
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace")
