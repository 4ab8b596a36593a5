"""Reads text line by line, from a file or from a pipe that is still being written."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO

from vision.common.text import decode, encoding_of

_UNDECODED = re.compile("[\udc80-\udcff]")


def read_lines(stream: BinaryIO, longest: int) -> Iterator[str | None]:
    """Each line as soon as it arrives, without its ending. One over `longest` comes as None."""
    buffered = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)  # type: ignore[type-var]
    encoding = encoding_of(buffered.peek())
    # A pipe cannot be read ahead, so what starts as ASCII leaves its other bytes to `decoded`.
    errors = "surrogateescape" if encoding == "ascii" else "replace"
    text = io.TextIOWrapper(buffered, encoding, errors)
    try:
        while line := text.readline(longest + 1):
            if line.endswith("\n") or len(line) <= longest:
                # Files that were joined end to end keep their byte order marks and DOS endings.
                yield decoded(line.removesuffix("\n")).lstrip("\ufeff").removesuffix("\x1a")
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
    """Decodes text that was taken for ASCII and is not, as an argument is under such a locale."""
    return decode(text.encode(errors="surrogateescape")) if _UNDECODED.search(text) else text
