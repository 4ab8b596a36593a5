"""Reads the chosen camera, shows each frame to the watcher, and passes on what it sees."""

import hashlib
import logging
import re
import threading
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Protocol

from scorer.live import commands
from scorer.live.bulletin import Bulletin, Json
from scorer.live.memory import Notebook
from vision.cameras.frame import Frame
from vision.cameras.opening import open_source
from vision.cameras.pushed import PushedSource
from vision.cameras.source import CameraError, CameraState, Source
from vision.cameras.video_file import VideoFile
from vision.reading import Box
from vision.watching.events import Dropped, Event, View
from vision.watching.settings import Settings

BROWSER = "browser"
NONE = "none"
GIVEN = "given"
"""Stands for the file or URL of `--source`, which no device may see or choose freely."""
_WAIT = 0.2
_UNTROUBLED = (CameraState.STARTING, CameraState.LIVE, CameraState.ENDED)

_log = logging.getLogger(__name__)


class CameraTakenError(CameraError):
    """A browser sent a frame, but is not the chosen camera."""


class Watching(Protocol):
    """What the lookout needs of a `Watcher`."""

    settings: Settings
    paused: bool

    @property
    def view(self) -> View: ...

    def see(self, frame: Frame) -> list[Event]: ...

    def finish(self) -> list[Event]: ...


class Lookout:
    """Posts the topic "camera". Only the thread that calls `look` opens and closes sources.

    Raises `CameraError` if `source` is a file or URL that cannot be used.
    """

    def __init__(
        self,
        watcher: Watching,
        notebook: Notebook,
        bulletin: Bulletin,
        report: Callable[[Event], None],
        source: str | None = None,
    ) -> None:
        self.watcher = watcher
        """May be replaced from any thread."""
        self.frame: Frame | None = None
        self.paused = False
        self._notebook, self._bulletin, self._report = notebook, bulletin, report
        source = notebook.memory.camera if source is None else source
        self._given = None if _is_choosable(source) else source
        self._choice = GIVEN if self._given is not None else source
        self._device = ""
        self._watching = watcher
        self._source = self._open()
        self.given_name = self._source.name if self._source and self._given else None
        self._trouble: str | None = None
        self._reopen = threading.Event()
        self._post()

    @property
    def is_recording(self) -> bool:
        return isinstance(self._source, VideoFile)

    @property
    def has_ended(self) -> bool:
        return self._source is not None and self._source.status.state is CameraState.ENDED

    @property
    def trouble(self) -> str | None:
        """Why there is no picture, when there should be one."""
        source = self._source
        if source is None or self._trouble:
            return self._trouble
        status = source.status
        return source.damage if status.state in _UNTROUBLED else status.message

    @property
    def settings(self) -> Settings:
        return self._notebook.memory.marks.get(self._marks_key, Settings())

    def do(self, command: commands.Mark | commands.Pause | commands.UseCamera) -> None:
        """Raises `SwineherdError`."""
        match command:
            case commands.Pause():
                self.paused = command.paused
            case commands.Mark():
                named = command.model_fields_set - {"type"}
                settings = replace(self.settings, **{key: getattr(command, key) for key in named})
                self._notebook.note(marks=self._notebook.memory.marks | {self._marks_key: settings})
            case commands.UseCamera(source=choice):
                if not (_is_choosable(choice) or (choice == GIVEN and self._given)):
                    raise CameraError(
                        f"choose a camera's number, {BROWSER} or {NONE}; "
                        "files and streams are given with --source"
                    )
                self._choice, self._device = choice, command.device
                self._reopen.set()
                if choice != GIVEN:
                    self._notebook.note(camera=choice)
        self._post()

    def push(self, device: str, jpeg: bytes, clock: float | None) -> None:
        """A frame from a browser. Raises `CameraError`."""
        if self._choice != BROWSER or self._device not in ("", device):
            raise CameraTakenError("another camera is in use")
        self._device = device  # After a restart, the browser that was filming carries on.
        if isinstance(source := self._source, PushedSource):
            source.push(jpeg, clock)

    def rewind(self) -> None:
        """Plays a video file from its start."""
        if self.is_recording:
            self._reopen.set()

    def look(self, *, hold: bool = False) -> None:
        """Handles one frame, or waits a moment for one. `hold` stops a video file where it is."""
        if self._reopen.is_set():
            self._switch()
        if self._watching is not self.watcher:
            self._pass_on(self._watching.finish)
            self._watching = self.watcher
        source = self._source
        if source is None or (hold and self.is_recording and self.frame):
            self._reopen.wait(_WAIT)
        elif frame := source.read(_WAIT):
            self.frame = frame
            self._see(frame)
        elif source.status.state is not CameraState.LIVE:
            self._pass_on(self._watching.finish)
            if self.has_ended:
                self._reopen.wait(_WAIT)
            else:
                self.frame = None
        self._post()

    def close(self) -> None:
        if self._source:
            self._source.close()

    @property
    def _marks_key(self) -> str:
        if self._choice != GIVEN:
            return self._choice
        # A stream's URL may hold a password.
        return hashlib.sha256(ascii(self._given).encode()).hexdigest()[:12]

    def _open(self) -> Source | None:
        if self._choice == NONE:
            return None
        if self._choice == BROWSER:
            return PushedSource()
        is_given = self._choice == GIVEN and self._given is not None
        return open_source(str(self._given) if is_given else self._choice, paced=True)

    def _switch(self) -> None:
        self._pass_on(self._watching.finish)
        self._reopen.clear()
        self._report(Dropped(0, 0))  # Whatever was under way belongs to no game now.
        self.close()
        self._source = self.frame = self._trouble = None
        try:
            self._source = self._open()
        except CameraError as error:
            self._trouble = str(error)

    def _see(self, frame: Frame) -> None:
        watcher = self._watching
        if watcher.settings != self.settings:
            watcher.settings = self.settings
        watcher.paused = self.paused
        self._pass_on(lambda: watcher.see(frame))

    def _pass_on(self, watch: Callable[[], list[Event]]) -> None:
        try:
            seen = watch()
        except Exception:
            # The game must outlive a fault in the vision code, to be finished by hand.
            if self._trouble is None:
                _log.exception("The watcher failed on a frame")
            self._trouble = "The picture could not be read; the terminal says why"
            time.sleep(_WAIT)
            return
        self._trouble = None
        if not self._reopen.is_set():  # Else it belongs to a game or camera that is over.
            for event in seen:
                self._report(event)

    def _post(self) -> None:
        source, view = self._source, self._watching.view
        state, message = "off", "No camera: enter throws by hand"
        if source:
            status = source.status
            state, message = status.state, status.message
        if self._trouble:
            state, message = "failed", self._trouble
        news: Json = {
            "source": self._choice,
            "device": self._device,
            "state": state,
            "message": message,
            "has_picture": self.frame is not None,
            "paused": self.paused,
            **asdict(self.settings),
            **_overlay(view if state == CameraState.LIVE else View()),
        }
        self._bulletin.post("camera", news)


def _is_choosable(source: str) -> bool:
    return source in (BROWSER, NONE) or re.fullmatch("[0-9]{1,2}", source) is not None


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
