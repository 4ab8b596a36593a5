"""The videos that were dropped on the page: one queue, which outlasts a restart."""

import logging
import secrets
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from scorer.live.publisher import Publisher
from scorer.referee import Halt, Level, Table
from scorer.referee.sources.feed import Watching
from scorer.referee.sources.recording import Recording, examined
from scorer.referee.sources.video import VideoFeed
from scorer.rules import IllegalMoveError
from scorer.storage import Note, SavedGame, StorageError
from scorer.text.terminal import clock
from vision.cameras.frame import Frame
from vision.common.errors import SwineherdError
from vision.watching.settings import Settings

MOST_VIDEOS = 50
_STOPPING_S = 10.0

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Upload:
    game: int
    name: str
    file: str
    marks: bool
    """Whether the camera's area, pen and mirroring hold for it."""


UPLOADS = Note("uploads", tuple[Upload, ...], ())


class VideoQueue:
    """Posts the topic "recording". One thread calls `step`, and any other the rest.

    The uploads lie in `folder`, or a temporary one, until the last of them has been scored.
    """

    def __init__(self, table: Table, publisher: Publisher, folder: Path | None) -> None:
        self.frame: Frame | None = None
        self._table, self._publisher = table, publisher
        self._is_temporary = folder is None
        self._folder = folder or Path(tempfile.gettempdir(), f"swineherd-{secrets.token_hex(8)}")
        self._uploads: tuple[Upload, ...] = ()
        self._recording = Recording()
        self._feed: VideoFeed | None = None
        self._arriving: set[Path] = set()
        self._is_finished = self._is_stopped = False
        self._idle = threading.Event()
        self._idle.set()
        self._go_on()

    @property
    def watcher(self) -> Watching | None:
        """While a video is being scored."""
        feed = self._feed
        return feed.watcher if feed and self._uploads else None

    @contextmanager
    def receiving(self, game: int | None, name: str, marks: bool = True) -> Iterator[Path]:
        """Yields the file to upload to, and then queues it. Raises `SwineherdError`."""
        file = self._folder / secrets.token_hex(8)
        with self._table.lock:
            upload = Upload(self._wanted_game(game).id, name, file.name, marks)
            self._arriving.add(file)
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            yield file
            self._add(upload)
        except BaseException:
            file.unlink(missing_ok=True)
            raise
        finally:
            with self._table.lock:
                self._arriving.discard(file)

    def stop(self) -> None:
        """Waits for it. The throws that were scored stay, and so does the place to go on from."""
        with self._table.lock:
            self._is_stopped = bool(self._uploads)
        self._idle.wait(_STOPPING_S)

    def step(self, new_watcher: Callable[[], Watching], marks: Settings) -> bool:
        """Scores one frame. False if there is nothing to do just now."""
        with self._table.lock:
            if not self._uploads:
                return False
            game = self._table.game
            if self._is_stopped or game is None or game.id != self._uploads[0].game:
                self._end(keep_feed=False)
                return False
        watcher = self._feed.watcher if self._feed else new_watcher()
        try:
            return self._score(game, watcher, marks)
        except Exception as error:
            # The game must outlive a fault in the vision code, to be finished by hand.
            if not isinstance(error, SwineherdError):
                _log.exception("Scoring a video failed")
            name, seconds, _ = self._place()
            self._table.say(f"{name} could not be read past {clock(seconds)}", Level.FAULT)
            with self._table.lock:
                self._end(keep_feed=False)
            return False

    def close(self) -> None:
        """Leaves the queue for the next start."""
        if self._feed:
            self._feed.close()
        if self._is_temporary:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _score(self, game: SavedGame, watcher: Watching, marks: Settings) -> bool:
        with self._table.lock:
            if self._table.game is not game:
                return False
            feed = self._feed = self._feed or VideoFeed(self._table, watcher, self._recording)
            if feed.must_wait:
                return False
            watcher.settings = marks if self._uploads[-1].marks else Settings()
        if feed.step():
            self.frame, self._is_finished = feed.frame, False
            self._post()
            return True
        with self._table.lock:
            if self._arriving or not self._recording.is_read:
                return False  # The next file may finish a throw that this one began.
            if not self._is_finished:
                feed.finish()
                self._is_finished = True
            # A throw that the end cut off is asked about, unless another file completes it.
            if feed.is_mid_throw or not self._table.playing.queue.waiting:
                # On the page, what was said along the way has soon scrolled past.
                when, feed.uncounted = ", ".join(map(clock, feed.uncounted)), []
                rest = when and f". Not counted: the pigs seemed to be set down at {when}"
                self._table.say(f"that is the end of the video{rest}")
                feed.conclude()
                self._end(keep_feed=feed.is_mid_throw)
        return False

    def _wanted_game(self, wanted: int | None) -> SavedGame:
        game = self._table.game
        if game is None or game.state.over or wanted not in (None, game.id):
            raise IllegalMoveError("start a game with the video's players first")
        if len(self._uploads) + len(self._arriving) >= MOST_VIDEOS:
            raise IllegalMoveError(f"at most {MOST_VIDEOS} videos can wait to be scored")
        return game

    def _add(self, upload: Upload) -> None:
        file, duration = examined(self._folder / upload.file, upload.name)
        with self._table.lock:
            game = self._wanted_game(upload.game)
            if self._is_stopped or (self._uploads and self._uploads[0].game != game.id):
                raise IllegalMoveError("the last video is still being stopped; try again")
            is_again = any(file.content == known.content for known in self._recording.files)
            if is_again and self._uploads:
                file.path.unlink()
                return self._table.say(f"{upload.name} is being scored already, and counts once")
            if self._feed and (is_again or self._feed.game is not game):
                self._feed, self._recording = None, Recording()
            self._table.store.write(UPLOADS, (*self._uploads, upload))
            self._recording.add(file, duration)
            self._uploads += (upload,)
            self._idle.clear()
            self._table.hold(self, Halt.RECORDING)
            return self._post()

    def _go_on(self) -> None:
        """With the videos that a restart has interrupted."""
        uploads: tuple[Upload, ...] = ()
        with suppress(StorageError):
            uploads = self._table.store.read(UPLOADS)
        for upload in uploads:
            try:
                self._add(upload)
            except SwineherdError:
                cure = "add it to its game again, and it goes on from where it was"
                self._table.say(f"scoring {upload.name} was interrupted; {cure}", Level.WARNING)
        self._tidy(uploads)

    def _end(self, *, keep_feed: bool) -> None:
        if self._feed and not keep_feed:
            self._feed.close()
        if not keep_feed:
            self._feed, self._recording = None, Recording()
        was, self._uploads = self._uploads, ()
        self.frame, self._is_stopped, self._is_finished = None, False, False
        self._table.hold(self, None)
        self._tidy(was)
        self._idle.set()

    def _tidy(self, stored: tuple[Upload, ...]) -> None:
        if stored != self._uploads:
            with suppress(StorageError):  # The next start would find them played, or gone.
                self._table.store.write(UPLOADS, self._uploads)
        wanted = self._arriving | {self._folder / upload.file for upload in self._uploads}
        for path in set(self._folder.glob("*")) - wanted:
            with suppress(OSError):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        self._post()

    def _place(self) -> tuple[str, float, int]:
        """The file that is being scored, how far, and its number."""
        number, seconds = self._recording.locate(self.frame.time) if self.frame else (-1, 0.0)
        number = max(number, len(self._recording.files) - len(self._uploads))
        return self._recording.files[number].name, seconds, number

    def _post(self) -> None:
        news: dict[str, object] = {"name": None, "at": 0, "length": 0, "next": []}
        if self._uploads:
            name, seconds, number = self._place()
            later = [file.name for file in self._recording.files[number + 1 :]]
            length = round(self._recording.durations[number])
            news = {"name": name, "at": int(seconds), "length": length, "next": later}
        self._publisher.post("recording", news)
