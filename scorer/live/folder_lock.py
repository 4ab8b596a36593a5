"""One server to a data folder: a second would play the first one's waiting moves again."""

import os
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from scorer.storage import StorageError

_AT = ", at "


class FolderInUseError(StorageError):
    """Another server has this data folder. `address` is empty while it starts or stops."""

    def __init__(self, folder: Path, owner: str) -> None:
        super().__init__(
            f"Swineherd is already running with {folder}{owner and f' ({owner})'}; open its page "
            "or quit it, or set SWINEHERD_HOME to another folder"
        )
        self.address = owner.partition(_AT)[2]


class FolderLock:
    """Held until `release`, or until the process ends in any way. Raises `StorageError`."""

    def __init__(self, folder: Path) -> None:
        # Windows lets nobody read a locked file, so the owner is named in another.
        self._owner = folder / "play.owner"
        self._lock = FileLock(folder / "play.lock", thread_local=False)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(blocking=False)
        except Timeout:
            raise FolderInUseError(folder, self._signature()) from None
        except OSError as error:
            raise StorageError(f"cannot use {folder}: {error.strerror}") from error
        self.sign()

    def sign(self, address: str = "") -> None:
        """Says who holds the lock, for a server that is turned away."""
        public, _, _secret = address.partition("?")
        with suppress(OSError):
            self._owner.write_text(f"process {os.getpid()}{public and _AT}{public}", "utf-8")

    def release(self) -> None:
        if self._lock.is_locked:
            with suppress(OSError):
                self._owner.unlink()
            self._lock.release()

    def _signature(self) -> str:
        try:
            return self._owner.read_text("utf-8", "replace")
        except OSError:
            return ""
