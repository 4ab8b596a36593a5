"""Reads the chosen camera, shows each frame to its watcher, and passes on what that sees."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace

from scorer.live import commands
from scorer.live.camera_run import CameraRun, Watching
from scorer.live.preferences import PreferenceStore
from scorer.live.publisher import Json, Publisher
from scorer.live.sources import BROWSER, GIVEN, NONE, SourceCatalogue, SourceChoice
from scorer.storage import Note, SavedGame, StorageError
from vision.cameras.frame import Frame
from vision.cameras.listing import HotPlug
from vision.cameras.opening import is_url
from vision.cameras.pushed import PushedSource
from vision.cameras.source import CameraError, CameraState
from vision.reading import Box
from vision.watching.events import Dropped, Event, Penned, Shown, Unread, View
from vision.watching.settings import Settings

PLAYED_TO: Note[dict[str, float]] = Note("played_to", dict[str, float], {})
"""For each recording, the time of the last thing that a game took from it."""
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
        report: Callable[[Event], None],
        source: str | None = None,
        game: Callable[[], SavedGame | None] = lambda: None,
    ) -> None:
        self._preferences, self._publisher = preferences, publisher
        self._report, self._game = report, game
        self._lock = threading.RLock()
        self._catalogue = SourceCatalogue(preferences)
        self._new_watcher = self._watcher_maker = new_watcher
        self._paused = False
        self._entered_at: float | None = None
        self._choice = self._catalogue.first(source)
        self._pushed = PushedSource()
        self._reopen = threading.Event()
        self._hot_plug = HotPlug()
        self._run = self._open(self._choice, self._pushed)
        opened, is_given = self._run.source, self._choice.label == GIVEN
        self._given_name = opened.name if opened and is_given else None
        self._is_new_stream = is_given and is_url(source or "")
        self._adopt_marks()
        self._post()

    # What any thread may read.

    @property
    def frame(self) -> Frame | None:
        return self._run.frame

    @property
    def watcher(self) -> Watching:
        return self._run.watcher

    @property
    def paused(self) -> bool:
        return self._paused

    @property
    def settings(self) -> Settings:
        return self._preferences.current.marks.get(self._choice.identity, Settings())

    @property
    def is_recording(self) -> bool:
        source = self._run.source
        return source is not None and source.is_recording

    @property
    def has_ended(self) -> bool:
        return self._run.state is CameraState.ENDED

    @property
    def trouble(self) -> str | None:
        """Why there is no picture, when there should be one."""
        run = self._run
        if run.source is None or run.fault:
            return run.fault
        status = run.source.status
        return run.source.damage if status.state in _UNTROUBLED else status.message

    def sources(self) -> list[Json]:
        with self._lock:
            return self._catalogue.listing(self._given_name)

    # What any thread may ask for.

    def do(self, command: commands.Mark | commands.Pause | commands.UseCamera) -> None:
        """Raises `SwineherdError`."""
        with self._lock:
            match command:
                case commands.Pause():
                    self._paused = command.paused
                case commands.Mark():
                    named = command.model_fields_set - {"type"}
                    changes = {key: getattr(command, key) for key in named}
                    marked = {self._choice.identity: replace(self.settings, **changes)}
                    self._preferences.update(marks=self._preferences.current.marks | marked)
                case commands.UseCamera():
                    self._choose(self._catalogue.choose(command.source, command.device))
            self._post()

    def add_stream(self, url: str) -> None:
        """Keeps it and changes over to it. Raises `SwineherdError`."""
        with self._lock:
            self._choose(self._catalogue.add_stream(url))
            self._post()

    def accept_certificate(self) -> None:
        """Of the stream in use, which was refused for it. Raises `SwineherdError`."""
        with self._lock:
            if self._reopen.is_set() or self._run.state is not CameraState.UNTRUSTED:
                raise CameraError("the camera in use has no certificate that needs accepting")
            is_new = self._is_new_stream
            self._choose(self._catalogue.accept_certificate(self._choice))
            self._is_new_stream = is_new
            self._post()

    def remove_stream(self, identity: str) -> None:
        """Raises `StorageError`."""
        with self._lock:
            if self._choice.identity == identity:
                self._choose(self._catalogue.choose(NONE))
            self._catalogue.remove_stream(identity)
            self._post()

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

    def note_manual_throw(self) -> None:
        """If the camera missed the throw that was just entered, it must not count it later."""
        with self._lock:
            self._entered_at = time.monotonic()

    def rewind(self) -> None:
        """Plays a recording from where the current game left it: for a new game, its start."""
        if self.is_recording:
            self._reopen.set()

    # The camera's own thread.

    def look(self, *, hold: bool = False) -> None:
        """Handles one frame, or waits a moment for one. `hold` stops a recording where it is."""
        self._hot_plug.refresh()
        if self._reopen.is_set():
            self._switch()
        run = self._run
        with self._lock:
            settings, paused, new_watcher = self.settings, self._paused, self._new_watcher
            entered_at, self._entered_at = self._entered_at, None
            overtaken = self._reopen.is_set()
        if overtaken:
            return
        if new_watcher is not self._watcher_maker:
            self._pass_on(run.finish())
            run.watcher, self._watcher_maker = new_watcher(), new_watcher
        if entered_at is not None:
            run.note_manual_throw(entered_at)
        if run.watcher.settings != settings:
            run.watcher.settings = settings
        run.watcher.paused = paused
        is_held = hold and self.is_recording and run.frame is not None
        if not is_held:
            self._pass_on(run.step(_WAIT))
        if is_held or run.fault or run.state in (None, CameraState.ENDED):
            self._reopen.wait(_WAIT)
        with self._lock:
            self._keep_new_stream()
            self._post()

    def close(self) -> None:
        self._run.close()

    def _switch(self) -> None:
        with self._lock:
            self._reopen.clear()
            choice, pushed = self._choice, self._pushed
        self._report(Dropped(0, 0))  # Whatever was under way belongs to no game now.
        self._run.close()
        try:
            self._run = self._open(choice, pushed)
        except CameraError as error:
            self._run = CameraRun(None, self._watcher_maker())
            self._run.fault = str(error)

    def _open(self, choice: SourceChoice, pushed: PushedSource) -> CameraRun:
        _log.debug("Opening source %s (%s)", choice.label, choice.identity)
        start, self._content = 0.0, choice.content
        if choice.address and (game := self._game()):
            with suppress(StorageError):
                start = game.read(PLAYED_TO).get(self._content, 0.0)
        source = pushed if choice.label == BROWSER else choice.open(start)
        return CameraRun(source, self._watcher_maker(), start)

    def _pass_on(self, events: list[Event]) -> None:
        for event in events:
            if self._reopen.is_set():  # It belongs to a game or camera that is over.
                return
            counts = isinstance(event, Shown | Unread | Penned)
            if counts and self.is_recording and (game := self._game()):
                with suppress(StorageError):  # The table will say so, when it stores the throw.
                    game.write(PLAYED_TO, game.read(PLAYED_TO) | {self._content: event.time})
            self._report(event)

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
        if self._is_new_stream and self._run.frame and not self.is_recording:
            self._is_new_stream = False
            with suppress(StorageError, CameraError):
                self._catalogue.remember(self._catalogue.add_stream(self._choice.address or ""))

    def _post(self) -> None:
        run, choice = self._run, self._choice
        state, message = "off", "No camera: enter throws by hand"
        if self._reopen.is_set():
            if choice.label != NONE:
                state, message = CameraState.STARTING, "Opening the camera"
        elif run.fault:
            state, message = "failed", run.fault
        elif run.source:
            status = run.source.status
            state, message = status.state, status.message
        news: Json = {
            "source": choice.label,
            "id": choice.identity,
            "name": choice.webcam.name if choice.webcam else None,
            "device": choice.device,
            "state": state,
            "message": message,
            "warning": run.source and run.source.warning,
            "has_picture": run.frame is not None,
            "paused": self._paused,
            **asdict(self.settings),
            **_overlay(run.watcher.view if state == CameraState.LIVE else View()),
        }
        self._publisher.post("camera", news)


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
