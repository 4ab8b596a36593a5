"""Games on disk, in SQLite."""

from scorer.storage.database import DamagedError, StorageError
from scorer.storage.games import GameStore, NoSuchGameError, SavedGame

__all__ = ["DamagedError", "GameStore", "NoSuchGameError", "SavedGame", "StorageError"]
