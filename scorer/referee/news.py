"""What a front end is told, once it is stored."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from scorer.rules import Change


class Level(Enum):
    NOTE = auto()
    WARNING = auto()
    """The score may be wrong."""
    FAULT = auto()
    """Some input could not be used."""


class Notice(NamedTuple):
    text: str
    """A sentence without its capital or full stop."""
    level: Level = Level.NOTE


@dataclass(frozen=True)
class News:
    changes: tuple[Change, ...] = ()
    notices: tuple[Notice, ...] = ()
    vouched: tuple[tuple[int, bool], ...] = ()
    """The moves that a person has judged, and whether the camera was right."""

    def __add__(self, later: "News") -> "News":
        return News(
            self.changes + later.changes, self.notices + later.notices, self.vouched + later.vouched
        )
