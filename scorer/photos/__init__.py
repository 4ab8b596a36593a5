"""Scoring photos, one at a time or by the folder. Names load on first use, as they need NumPy."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scorer.photos.scoring import PhotoScorer, score_photo, score_photos

__all__ = ["PhotoScorer", "score_photo", "score_photos"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module("scorer.photos.scoring"), name)
