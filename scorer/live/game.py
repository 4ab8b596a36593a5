"""Joins the table, the camera and the model into one live game."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from scorer.live import commands
from scorer.live.camera import LiveCamera
from scorer.live.camera_run import Watching
from scorer.live.dropped_video import DroppedVideo
from scorer.live.folder_lock import FolderLock
from scorer.live.mishaps import Mishaps
from scorer.live.play_file import migrate_play_file
from scorer.live.practice import Practice
from scorer.live.preferences import PreferenceStore
from scorer.live.publisher import Publisher
from scorer.live.table import ExpectedPhoto, Halt, Table
from scorer.rules import InvalidMoveError, Setup
from scorer.storage import GameStore, SavedGame
from scorer.teaching.examples.store import ExampleStore
from scorer.teaching.game_examples import GameExamples
from vision.common.cores import limit_threads_for_video
from vision.pictures import Picture
from vision.pictures.batch import Reader
from vision.reader import PigReader
from vision.watching.events import Event
from vision.watching.watcher import Watcher

NOTICING_TIME = 0.4
"""About how many seconds the pigs are in the air before the watcher reports a throw."""
_TICK = 1.0


@dataclass(frozen=True)
class LoadedModel:
    """One model, at work on photos and on video."""

    reader: Reader
    new_watcher: Callable[[], Watching]
    path: Path | None = None
    """What it was loaded from; None is the bundled model."""

    @classmethod
    def load(cls, model: Path | None) -> "LoadedModel":
        """Raises `ModelError`."""
        reader = PigReader(model, limit_threads_for_video())
        return cls(reader, partial(Watcher, reader), model)


class LiveGame:
    """Call `run` or `step` on the main thread, and everything else from any thread.

    Everything is kept in `folder`, or nowhere if that is None. Raises `SwineherdError`, as when
    another server has that folder.
    """

    is_demo = False

    def __init__(
        self,
        model: LoadedModel,
        folder: Path | None,
        source: str | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.model = model
        self.publisher = Publisher()
        self.practice = Practice(self.publisher)
        self.examples = ExampleStore(folder / "examples") if folder else None
        self.mishaps = Mishaps(folder)
        with ExitStack() as opened:
            self._folder_lock = FolderLock(folder) if folder else None
            if self._folder_lock:
                opened.callback(self._folder_lock.release)
            store = GameStore.open(folder) if folder else GameStore.in_memory()
            opened.callback(store.close)
            if folder:
                migrate_play_file(folder / "play.json", store)
            preferences = PreferenceStore(store)
            examples = GameExamples(self.examples, store) if self.examples else None
            self.table = Table(store, preferences, self.publisher, examples)
            new_watcher = self.mishaps.recording(model.new_watcher)
            self.camera = LiveCamera(
                new_watcher, preferences, self.publisher, self._see, source, self._game
            )
            opened.callback(self.camera.close)
            uploads = folder and folder / "uploads"
            self.video = DroppedVideo(self.table, self.publisher, self._new_watcher, uploads)
            opened.callback(self.video.stop)
            self._opened = opened.pop_all()
        self._clock = clock
        self._ticked = clock()
        self._pausing = threading.Lock()
        self._quitting = threading.Event()
        self._pass_on_pause()

    @property
    def teaching(self) -> bool:
        """While someone teaches, the camera counts nothing. The players' own pause is apart."""
        return self.table.halt is Halt.TEACHING

    @teaching.setter
    def teaching(self, teaching: bool) -> None:
        self.table.hold(self, Halt.TEACHING if teaching else None)
        self._pass_on_pause()

    def serving_at(self, address: str) -> None:
        """Lets a second server on this folder say where the first one is."""
        if self._folder_lock:
            self._folder_lock.sign(address)

    def seat(self, setup: Setup) -> None:
        """Starts that game, unless it is the very one that a restart has interrupted."""
        game = self.table.game
        same = game and (game.setup.players, game.setup.rules) == (setup.players, setup.rules)
        if game is None or game.state.over or not same:
            self.do(commands.NewGame(players=setup.players, first=setup.first, rules=setup.rules))

    def do(self, command: commands.Command) -> None:
        """Raises `SwineherdError`."""
        if isinstance(command, commands.Mark | commands.UseCamera):
            self.camera.do(command)
            return
        before = self.table.game
        self.table.do(command)
        self._pass_on_pause()
        if isinstance(command, commands.Enter):
            self.camera.note_manual_throw()
        if isinstance(command, commands.Opening) and self.table.game is not before:
            self.camera.rewind()

    def photo(self, expected: ExpectedPhoto, content: bytes) -> None:
        """Plays a photo in the place that the table holds for it. Raises `SwineherdError`."""
        picture = Picture.from_bytes(content)
        reading = self.model.reader.read(picture)
        if not reading.is_throw:
            found = {0: "no pigs", 1: "only one pig"}.get(
                len(reading.pigs), f"{len(reading.pigs)} pigs"
            )
            raise InvalidMoveError(f"that photo shows {found}; a throw needs exactly two")
        self.table.photographed(expected, reading, picture)
        self.camera.note_manual_throw()

    def use(self, model: LoadedModel) -> None:
        self.model = model
        self.camera.use(self.mishaps.recording(model.new_watcher))

    def greet(self) -> None:
        """Someone has come to look."""

    def run(self, warn: Callable[[str], None]) -> None:
        """Steps until `quit`, and tells `warn` each time that the camera fails."""
        known = None
        while not self._quitting.is_set():
            self.step()
            if (trouble := self.camera.trouble) and trouble != known:
                warn(f"{trouble} (the game goes on by hand)")
            known = trouble

    def quit(self) -> None:
        """Tells every device, and ends `run`."""
        self.publisher.amend("server", quit=True)
        self._quitting.set()

    def step(self) -> None:
        """Handles one frame, or waits a moment for one."""
        self.camera.look(hold=self._holds_video())
        if self._clock() - self._ticked >= _TICK:
            self._ticked = self._clock()
            self._tick()

    def close(self) -> None:
        self._opened.close()

    def _see(self, event: Event) -> None:
        if self.table.halt is Halt.SETTING_UP:
            self.practice.see(event)
        self.table.see(event, NOTICING_TIME)

    def _new_watcher(self) -> Watcher:
        return Watcher(PigReader(self.model.path, limit_threads_for_video()))

    def _pass_on_pause(self) -> None:
        """A camera that is being tried for a new game still shows what it reads."""
        with self._pausing:
            paused = self.table.halt in (Halt.PAUSED, Halt.TEACHING, Halt.RECORDING)
            if paused != self.camera.paused:
                self.camera.do(commands.Pause(paused=paused))

    def _game(self) -> SavedGame | None:
        return self.table.game

    def _holds_video(self) -> bool:
        return False

    def _tick(self) -> None:
        self.table.tick()
        self._pass_on_pause()
        if self.table.game is None and self.camera.has_ended:
            self.camera.rewind()  # Until the names are in, a video serves for setting up.
