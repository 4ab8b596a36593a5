"""The former name of `publisher`."""

from scorer.live.publisher import Json
from scorer.live.publisher import Publisher as Bulletin

__all__ = ["Bulletin", "Json"]
