"""Reads the chosen camera, shows each frame to its watcher, and passes on what that sees."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from scorer.live import commands
from scorer.live.preferences import PreferenceStore
from scorer.live.publisher import Json, Publisher
from scorer.live.sources import BROWSER, GIVEN, NONE, SourceCatalogue, SourceChoice
from scorer.referee import Halt, Referee, Table
from scorer.referee.sources.camera import CameraFeed
from scorer.referee.sources.feed import Watching
from scorer.referee.sources.files import KnownFile, progress
from scorer.storage import StorageError
from vision.cameras.frame import Frame
from vision.cameras.listing import HotPlug
from vision.cameras.opening import is_url
from vision.cameras.pushed import PushedSource
from vision.cameras.source import CameraError, CameraState
from vision.reading import Box
from vision.watching.events import Event, View
from vision.watching.settings import Settings

_WAIT = 0.2
_UNTROUBLED = (CameraState.STARTING, CameraState.LIVE, CameraState.ENDED)

_log = logging.getLogger(__name__)


class CameraTakenError(CameraError):
    """A browser sent a frame, but is not the chosen camera."""


class LiveCamera:
    """Owns the camera's state, and posts it as the topic "camera".

    Any thread may say what is wanted, which one lock guards. Only the thread that calls `look`
    opens, reads and closes sources and runs the watcher, and it holds no lock meanwhile.
    Raises `CameraError` if `source` is a file or URL that cannot be used.
    """

    def __init__(
        self,
        new_watcher: Callable[[], Watching],
        preferences: PreferenceStore,
        publisher: Publisher,
        table: Table,
        source: str | None = None,
    ) -> None:
        self._preferences, self._publisher, self._table = preferences, publisher, table
        self._lock = threading.RLock()
        self._catalogue = SourceCatalogue(preferences)
        self._new_watcher = self._watcher_maker = new_watcher
        self._choice = self._catalogue.first(source)
        self._pushed = PushedSource()
        self._reopen = threading.Event()
        self._hot_plug = HotPlug()
        self._feed = self._open(self._choice, self._pushed)
        opened, is_given = self._feed.source, self._choice.label == GIVEN
        self._given_name = opened.name if opened and is_given else None
        self._is_new_stream = is_given and is_url(source or "")
        self._adopt_marks()
        self.post()

    # What any thread may read.

    @property
    def frame(self) -> Frame | None:
        return self._feed.frame

    @property
    def watcher(self) -> Watching:
        return self._feed.watcher

    @property
    def paused(self) -> bool:
        """A camera that is being tried for a new game still shows what it reads."""
        return self._table.halt not in (None, Halt.SETTING_UP)

    @property
    def settings(self) -> Settings:
        return self._preferences.current.marks.get(self._choice.identity, Settings())

    @property
    def is_recording(self) -> bool:
        return self._feed.is_recording

    @property
    def has_ended(self) -> bool:
        return self._feed.state is CameraState.ENDED

    @property
    def trouble(self) -> str | None:
        """Why there is no picture, when there should be one."""
        feed = self._feed
        if feed.source is None or feed.fault:
            return feed.fault
        status = feed.source.status
        return feed.source.damage if status.state in _UNTROUBLED else status.message

    def sources(self, addresses: bool = False) -> list[Json]:
        with self._lock:
            return self._catalogue.listing(self._given_name, addresses)

    # What any thread may ask for.

    def do(self, command: commands.Mark | commands.UseCamera) -> None:
        """Raises `SwineherdError`."""
        with self._lock:
            match command:
                case commands.Mark():
                    named = command.model_fields_set - {"type"}
                    changes = {key: getattr(command, key) for key in named}
                    marked = {self._choice.identity: replace(self.settings, **changes)}
                    self._preferences.update(marks=self._preferences.current.marks | marked)
                case commands.UseCamera():
                    self._choose(self._catalogue.choose(command.source, command.device))
            self.post()

    def add_stream(self, url: str, replaces: str | None = None) -> None:
        """Keeps it and changes over to it. Raises `SwineherdError`."""
        with self._lock:
            self._choose(self._catalogue.add_stream(url, replaces))
            self.post()

    def accept_certificate(self) -> None:
        """Of the stream in use, which was refused for it. Raises `SwineherdError`."""
        with self._lock:
            if self._reopen.is_set() or self._feed.state is not CameraState.UNTRUSTED:
                raise CameraError("the camera in use has no certificate that needs accepting")
            is_new = self._is_new_stream
            self._choose(self._catalogue.accept_certificate(self._choice))
            self._is_new_stream = is_new
            self.post()

    def remove_stream(self, identity: str) -> None:
        """Raises `StorageError`."""
        with self._lock:
            if self._choice.identity == identity:
                self._choose(self._catalogue.choose(NONE))
            self._catalogue.remove_stream(identity)
            self.post()

    def push(self, device: str, jpeg: bytes, clock: float | None) -> None:
        """A frame from a browser. Raises `CameraError`."""
        with self._lock:
            if self._choice.label != BROWSER or self._choice.device not in ("", device):
                raise CameraTakenError("another camera is in use")
            self._pushed.push(jpeg, clock)
            if self._choice.device != device:  # After a restart, the one that was filming goes on.
                self._choice = SourceChoice.browser(device)
                self._adopt_marks()

    def use(self, new_watcher: Callable[[], Watching]) -> None:
        """Changes over to another model's watchers."""
        with self._lock:
            self._new_watcher = new_watcher

    def rewind(self) -> None:
        """Plays a recording from where the current game left it: for a new game, its start."""
        if self.is_recording:
            self._reopen.set()

    # The camera's own thread.

    def look(self, *, hold: bool = False, wait: bool = True) -> list[Event]:
        """Handles one frame, or waits a moment for one. `hold` stops a recording where it is."""
        self._hot_plug.refresh()
        if self._reopen.is_set():
            self._switch()
        feed, seen, patience = self._feed, [], _WAIT if wait else 0.0
        with self._lock:
            settings, new_watcher = self.settings, self._new_watcher
            if self._reopen.is_set():
                return []
        if new_watcher is not self._watcher_maker:
            seen += feed.finish()
            feed.watcher, self._watcher_maker = new_watcher(), new_watcher
        feed.watcher.settings, feed.watcher.paused = settings, self.paused
        is_held = (hold or self.paused) and feed.is_recording and feed.frame is not None
        if not is_held:
            seen += feed.step(patience)
        if is_held or feed.fault or feed.state in (None, CameraState.ENDED):
            self._reopen.wait(patience)
        with self._lock:
            self._keep_new_stream()
            self.post()
        return seen

    def close(self) -> None:
        self._feed.close()

    def _switch(self) -> None:
        with self._lock:
            self._reopen.clear()
            choice, pushed = self._choice, self._pushed
        self._table.observe(Referee.look_away)
        self._feed.close()
        try:
            self._feed = self._open(choice, pushed)
        except CameraError as error:
            self._feed = CameraFeed(self._table, self._watcher_maker())
            self._feed.fault = str(error)

    def _open(self, choice: SourceChoice, pushed: PushedSource) -> CameraFeed:
        _log.debug("Opening source %s (%s)", choice.label, choice.identity)
        file, start = KnownFile(Path(), choice.identity, "", ""), 0.0
        if choice.address and not is_url(choice.address):
            file = KnownFile.of(Path(choice.address))
        with self._table.lock, suppress(StorageError):
            if choice.address and (game := self._table.game):
                start = progress(game, [file]).get(file.content, 0.0)
        source = pushed if choice.label == BROWSER else choice.open(start)
        return CameraFeed(self._table, self._watcher_maker(), source, file.content, start)

    # Under the lock.

    def _choose(self, choice: SourceChoice) -> None:
        self._catalogue.remember(choice)
        self._choice, self._pushed = choice, PushedSource()
        self._is_new_stream = False
        self._reopen.set()
        self._adopt_marks()

    def _adopt_marks(self) -> None:
        """Marks kept under a mere number or "browser" go to the first device that is known."""
        marks, choice = dict(self._preferences.current.marks), self._choice
        if choice.label in marks and choice.identity not in marks:
            marks[choice.identity] = marks.pop(choice.label)
            with suppress(StorageError):
                self._preferences.update(marks=marks)

    def _keep_new_stream(self) -> None:
        """A stream given with `--source` is the next run's camera too, once it has worked."""
        if self._is_new_stream and self._feed.frame and not self.is_recording:
            self._is_new_stream = False
            with suppress(StorageError, CameraError):
                self._catalogue.remember(self._catalogue.add_stream(self._choice.address or ""))

    def post(self) -> None:
        with self._lock:
            self._publisher.post("camera", self._news())

    def _news(self) -> Json:
        feed, choice = self._feed, self._choice
        state, message = "off", "No camera: enter throws by hand"
        if self._reopen.is_set():
            if choice.label != NONE:
                state, message = CameraState.STARTING, "Opening the camera"
        elif feed.fault:
            state, message = "failed", feed.fault
        elif feed.source:
            status = feed.source.status
            state, message = status.state, status.message
        return {
            "source": choice.label,
            "id": choice.identity,
            "name": choice.webcam.name if choice.webcam else None,
            "device": choice.device,
            "state": state,
            "message": message,
            "warning": feed.source and feed.source.warning,
            "has_picture": feed.frame is not None,
            "paused": self.paused,
            **asdict(self.settings),
            **_overlay(feed.watcher.view if state == CameraState.LIVE else View()),
        }


def _overlay(view: View) -> Json:
    def whole(box: Box) -> list[int]:
        return [round(edge) for edge in box]

    return {
        "phase": view.phase,
        "doing": view.phase.message,
        "size": view.size,
        "mirrored": view.mirrored,
        "pigs": [{"pose": pig.pose, "box": whole(pig.box)} for pig in view.pigs],
        "ignored": [whole(box) for box in view.ignored],
        "advice": [{"name": advice, "text": advice.message} for advice in view.advice],
    }
