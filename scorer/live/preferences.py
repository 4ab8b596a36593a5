"""What the server remembers from run to run: the switches, the camera and the current game."""

import logging

from pydantic import BaseModel, ConfigDict, Field

from scorer.referee.table import Switches
from scorer.storage import DamagedError, GameStore, Note
from vision.watching.settings import Settings

COMPUTER_PACE = 1.9
"""Seconds. The table is looked at once a second, so the computer moves at every other look."""

_log = logging.getLogger(__name__)


class Options(BaseModel):
    """The switches that hold for every device at the table."""

    model_config = ConfigDict(frozen=True)

    confirm_contact: bool = True
    coach: bool = False
    keep_examples: bool = True
    hands_free: bool = True


class Preferences(BaseModel):
    model_config = ConfigDict(frozen=True)

    options: Options = Options()
    camera: str = "0"
    marks: dict[str, Settings] = Field(default_factory=dict)
    """The throwing area, pen and mirroring of each camera."""
    game: int | None = None


PREFERENCES = Note("preferences", Preferences, Preferences())


class PreferenceStore:
    """Thread-safe. `current` is always what is stored."""

    def __init__(self, store: GameStore) -> None:
        self.store = store
        try:
            self.current = store.read(PREFERENCES)
        except DamagedError:
            _log.warning("The page's settings cannot be read, so they start afresh")
            self.current = Preferences()

    def update(self, **changes: object) -> None:
        """Raises `StorageError`, and then nothing has changed."""
        if self.current.model_copy(update=changes) == self.current:
            return
        with self.store.transaction():
            before = self.current
            changed = before.model_copy(update=changes)
            self.store.write(PREFERENCES, changed)
            self.store.on_rollback(lambda: setattr(self, "current", before))
            self.current = changed

    def switches(self) -> Switches:
        options = self.current.options
        return Switches(options.confirm_contact, options.hands_free, COMPUTER_PACE)
