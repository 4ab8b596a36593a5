"""Games on disk, in SQLite."""

from scorer.storage.database import DamagedError, StorageError
from scorer.storage.games import GameStore, NoSuchGameError, SavedGame
from scorer.storage.notes import Note

__all__ = ["DamagedError", "GameStore", "NoSuchGameError", "Note", "SavedGame", "StorageError"]
