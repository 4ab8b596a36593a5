"""Scores a video from the page into the game being played, as fast as it can be read."""

import logging
import shutil
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path

from scorer.live.callouts import Callout
from scorer.live.publisher import Publisher
from scorer.live.table import Halt, Table
from scorer.recordings.filmed import EventSource, FilmedThrow, filmed_throws
from scorer.recordings.recording import Recording
from scorer.rules import IllegalMoveError
from scorer.seats.passing import turn_was_passed
from scorer.storage import SavedGame
from scorer.text.terminal import clock
from vision.cameras.frame import Frame
from vision.common.errors import SwineherdError
from vision.watching import events

_POLL = 0.1

_log = logging.getLogger(__name__)


class _CalledOffError(Exception):
    """Somebody stopped it, or its game has ended or been left."""


class DroppedVideo:
    """One at a time, in a thread of its own. Posts the topic "recording".

    The upload lies in `folder`, or the system's temporary folder, only while it is scored.
    """

    def __init__(
        self,
        table: Table,
        publisher: Publisher,
        new_watcher: Callable[[], EventSource],
        folder: Path | None,
    ) -> None:
        self.frame: Frame | None = None
        self._table, self._publisher, self._new_watcher = table, publisher, new_watcher
        self._folder = folder
        self._busy = threading.Lock()
        self._stop = threading.Event()
        self._game: SavedGame
        self._thread: threading.Thread | None = None
        if folder:
            shutil.rmtree(folder, ignore_errors=True)  # Left by a server that was killed.
        self._post(None)

    def reserve(self, game: int | None) -> Path:
        """The file to upload to, before `score` or `release`. Raises `IllegalMoveError`."""
        playing = self._table.game
        if playing is None or playing.state.over or game not in (None, playing.id):
            raise IllegalMoveError("start a game with the video's players first")
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)
        file = Path(tempfile.mkdtemp(prefix="swineherd-", dir=self._folder), "video")
        if not self._busy.acquire(blocking=False):
            file.parent.rmdir()
            raise IllegalMoveError("another video is being scored; wait for it, or stop it")
        self._game = playing
        self._stop.clear()
        return file

    def release(self, file: Path) -> None:
        shutil.rmtree(file.parent, ignore_errors=True)
        self._busy.release()

    def score(self, file: Path, name: str) -> None:
        """Returns at once. Raises `SwineherdError` if it is no video, and then keeps the file."""
        try:
            recording = Recording([file])
        except SwineherdError as error:
            raise SwineherdError(str(error).replace(str(file), name)) from None
        self._table.hold(self, Halt.RECORDING)
        self._post(name, 0, recording.duration)
        self._thread = threading.Thread(target=self._run, args=(recording, name), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Waits for it. The throws that were scored stay."""
        self._stop.set()
        if self._thread:
            self._thread.join()

    def _run(self, recording: Recording, name: str) -> None:
        def on_frame(frame: Frame) -> None:
            self._require_wanted()
            self.frame = frame
            self._post(name, int(frame.time), recording.duration)

        uncounted = []
        try:
            for seen in filmed_throws(recording, self._new_watcher(), on_frame):
                if isinstance(seen, FilmedThrow):
                    self._table.see_recorded(_event(seen), self._game)
                    self._wait_while(lambda: self._table.is_waiting_for_a_person)
                elif isinstance(seen, events.Uncounted):
                    uncounted.append(clock(seen.time))
            self._wait_while(lambda: self._table.is_waiting)
            self._sum_up(recording, name, uncounted)
        except _CalledOffError:
            _log.debug("%s was called off at %s", name, self.frame)
        except Exception as error:
            # The game must outlive a fault in the vision code, to be finished by hand.
            if not isinstance(error, SwineherdError):
                _log.exception("Scoring a video failed")
            reached = clock(self.frame.time if self.frame else 0)
            self._table.say(Callout(f"{name} could not be read past {reached}.", "trouble"))
        finally:
            self.frame = None
            self._table.hold(self, None)
            self.release(recording.files[0])
            self._post(None)

    def _wait_while(self, is_held_up: Callable[[], bool]) -> None:
        while is_held_up():
            self._require_wanted()
            self._stop.wait(_POLL)

    def _require_wanted(self) -> None:
        if self._stop.is_set() or self._table.game is not self._game or self._game.state.over:
            raise _CalledOffError

    def _sum_up(self, recording: Recording, name: str, uncounted: list[str]) -> None:
        file = recording.files[0]
        troubles = [
            text.replace(str(file), file.name).replace(file.name, name, 1)
            for text in (*recording.damage, *recording.warnings)
        ]
        if self._game.last_throw is None:
            troubles.append(f"No throw was seen in {name}")
        elif not turn_was_passed(self._game):
            troubles.append("No turn was seen to pass by a bank: check who made each throw")
        for text in troubles:
            self._table.say(Callout(f"{text}.", "trouble"))
        if uncounted:
            when = ", ".join(uncounted)
            self._table.say(Callout(f"Not counted: the pigs seemed to be set down at {when}."))
        if not troubles:
            self._table.say(Callout("That is the end of the video."))

    def _post(self, name: str | None, seconds: int = 0, length: float = 0.0) -> None:
        self._publisher.post("recording", {"name": name, "at": seconds, "length": round(length)})


def _event(seen: FilmedThrow) -> events.Shown | events.Unread:
    if seen.trouble:
        return events.Unread(
            seen.time, 0, seen.trouble, seen.reading, seen.replay(), direction=seen.direction
        )
    return events.Shown(
        seen.time, 0, seen.reading, seen.pixels, seen.mirrored, direction=seen.direction
    )
