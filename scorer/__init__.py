"""Swineherd's public API. Names load on first use, so the rules work without OpenCV."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scorer.photos import PhotoScorer, score_photo, score_photos
    from scorer.records import Record, Status
    from scorer.rules import Game, Throw
    from vision.errors import SwineherdError
    from vision.reading import Box, Contact, Pig, Pose, Reading

__all__ = [
    "Box",
    "Contact",
    "Game",
    "PhotoScorer",
    "Pig",
    "Pose",
    "Reading",
    "Record",
    "Status",
    "SwineherdError",
    "Throw",
    "score_photo",
    "score_photos",
]

# Lightest first.
_HOMES = ("vision.errors", "vision.reading", "scorer.rules", "scorer.records", "scorer.photos")


def __getattr__(name: str) -> object:
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := importlib.import_module(home), name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
