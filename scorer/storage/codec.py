"""Events and set-ups as JSON, with a checksum, since SQLite does not notice a changed value."""

import zlib
from typing import Annotated, TypeVar

from pydantic import Field, TypeAdapter

from scorer.rules import Event, Setup

EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])
SETUP = TypeAdapter(Setup)

_T = TypeVar("_T")


def encode(adapter: TypeAdapter[_T], value: _T) -> tuple[str, int]:
    """The text and its checksum. Raises `ValueError` for a value that would not read back."""
    data = adapter.dump_json(value, warnings=False)
    adapter.validate_json(data)
    return data.decode(), zlib.crc32(data)


def decode(adapter: TypeAdapter[_T], data: object, checksum: object) -> _T:
    """Raises `ValueError` unless `data` is the very bytes that were written."""
    if not isinstance(data, bytes) or zlib.crc32(data) != checksum:
        raise ValueError("a checksum does not match")
    return adapter.validate_json(data)
