"""Keeps the camera from scoring exactly while a Teach page is open, since its pigs are posed."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

RELOAD_S = 3.0
"""How long a page that vanished without a word has to come back."""
RESTART_S = 6.0
"""The same after a restart of the server, which pages notice later."""


class TeachingPause:
    """Tells `hold` whether to pause. Thread-safe.

    The file `marker` exists while it is paused, so that a restart begins paused too.
    """

    def __init__(self, hold: Callable[[bool], None], marker: Path | None) -> None:
        self._hold, self._marker = hold, marker
        self._lock = threading.Lock()
        self._pages = 0
        self._waits: set[threading.Timer] = set()
        self._closed = False
        if marker and marker.exists():
            self.page_opened()
            self.page_closed(RESTART_S)

    def page_opened(self) -> None:
        with self._lock:
            self._pages += 1
            # This is most likely the page that was being waited for.
            for wait in self._waits:
                wait.cancel()
            self._waits.clear()
            self._apply()

    def page_closed(self, patience: float = 0.0) -> None:
        """The pause lasts `patience` seconds more."""
        with self._lock:
            self._pages -= 1
            if patience and not self._closed:
                wait = threading.Timer(patience, lambda: self._give_up(wait))
                wait.daemon = True
                self._waits.add(wait)
                wait.start()
            self._apply()

    def close(self) -> None:
        """Leaves the marker as it is, for the next start."""
        with self._lock:
            self._closed = True
            for wait in self._waits:
                wait.cancel()

    def _give_up(self, wait: threading.Timer) -> None:
        with self._lock:
            self._waits.discard(wait)
            self._apply()

    def _apply(self) -> None:
        if self._closed:
            return
        teaching = bool(self._pages or self._waits)
        if self._marker:
            with suppress(OSError):  # On a full disk, the pause still holds for this run.
                if teaching:
                    self._marker.touch()
                else:
                    self._marker.unlink(missing_ok=True)
        self._hold(teaching)
