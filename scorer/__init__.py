"""Swineherd's public API. Names load on first use, so the rules work without OpenCV."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scorer.odds import Stats, advise, advise_scores, game_stats, winning_chances
    from scorer.photos.records import Record, Status, as_rows
    from scorer.photos.scoring import PhotoScorer, score_photo, score_photos
    from scorer.rules import Game, Rules, Setup, Throw
    from scorer.storage import GameStore
    from scorer.teaching.exporting import export_model
    from scorer.teaching.library import evaluate, train
    from vision.cameras.frame import Frame
    from vision.cameras.opening import open_source
    from vision.common.errors import SwineherdError
    from vision.reader import PigReader
    from vision.reading import Box, Contact, Pig, Pose, Reading
    from vision.watching.following import follow
    from vision.watching.settings import Settings
    from vision.watching.watcher import Watcher

__all__ = [
    "Box", "Contact", "Frame", "Game", "GameStore", "PhotoScorer", "Pig", "PigReader", "Pose",
    "Reading", "Record", "Rules", "Settings", "Setup", "Stats", "Status", "SwineherdError", "Throw",
    "Watcher", "advise", "advise_scores", "as_rows", "evaluate", "export_model", "follow",
    "game_stats", "open_source", "score_photo", "score_photos", "train", "winning_chances",
]  # fmt: skip

_HOMES = {
    "scorer.odds": ("Stats", "advise", "advise_scores", "game_stats", "winning_chances"),
    "scorer.photos.scoring": ("PhotoScorer", "score_photo", "score_photos"),
    "scorer.photos.records": ("Record", "Status", "as_rows"),
    "scorer.rules": ("Game", "Rules", "Setup", "Throw"),
    "scorer.storage": ("GameStore",),
    "scorer.teaching.exporting": ("export_model",),
    "scorer.teaching.library": ("evaluate", "train"),
    "vision.cameras.frame": ("Frame",),
    "vision.cameras.opening": ("open_source",),
    "vision.common.errors": ("SwineherdError",),
    "vision.reader": ("PigReader",),
    "vision.reading": ("Box", "Contact", "Pig", "Pose", "Reading"),
    "vision.watching.following": ("follow",),
    "vision.watching.settings": ("Settings",),
    "vision.watching.watcher": ("Watcher",),
}


def __getattr__(name: str) -> object:
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("swineherd")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(home), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
