"""Joins the table, the camera and the model into one live game."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from scorer.batches.service import Batches
from scorer.live import commands
from scorer.live.announcer import Announcer
from scorer.live.camera import LiveCamera
from scorer.live.desk import Desk, ExpectedPhoto
from scorer.live.folder_lock import FolderLock
from scorer.live.mishaps import Mishaps
from scorer.live.play_file import migrate_play_file
from scorer.live.practice import Practice
from scorer.live.preferences import PreferenceStore
from scorer.live.publisher import Json, Publisher
from scorer.live.videos import VideoQueue
from scorer.photos.examples import ExampleStore
from scorer.referee import Halt, Table
from scorer.referee.sources.feed import Watching, video_reader
from scorer.referee.sources.photos import of_upload
from scorer.rules import Setup
from scorer.storage import GameStore, SavedGame
from scorer.storage.models import BUNDLED
from scorer.teaching.game_examples import GameExamples
from vision.cameras.source import CameraError
from vision.common.arrays import Pixels
from vision.pictures.batch import Reader
from vision.reading import Box
from vision.watching.watcher import Watcher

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
        reader = video_reader(model)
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
            self.preferences = preferences = PreferenceStore(store)
            self.table = table = Table(store, preferences.switches)
            examples = (
                None
                if self.examples is None
                else GameExamples(
                    self.examples, store, lambda: self.reader, lambda: self.camera.settings.area
                )
            )
            announcer = Announcer(table, preferences, self.publisher, examples)
            table.listener = announcer.hear
            self.desk = Desk(table, preferences, announcer)
            self.camera = LiveCamera(self._watchers(), preferences, self.publisher, table, source)
            opened.callback(self.camera.close)
            self.videos = VideoQueue(table, self.publisher, folder and folder / "uploads")
            opened.callback(self.videos.close)
            self.batches = Batches(
                folder and folder / "batches", lambda: self.model_path or BUNDLED
            )
            opened.callback(self.batches.close)
            self._opened = opened.pop_all()
        self._clock = clock
        self._ticked = clock()
        self._quitting = threading.Event()

    @property
    def reader(self) -> Reader:
        return self.model.reader

    @property
    def model_path(self) -> Path | None:
        return self.model.path

    def recent_games(self, count: int) -> list[SavedGame]:
        return self.table.store.games(count, problems=[])

    def post(self, topic: str, news: Json) -> None:
        self.publisher.post(topic, news)

    def still(self) -> tuple[Pixels, Box | None]:
        """The camera's picture, and the throwing area in it. Raises `CameraError`."""
        if (frame := self.camera.frame) is None:
            raise CameraError("the camera has no picture; take a photo instead")
        pixels, region = frame.rgb(), self.camera.settings.area
        area = region.box(frame.size) if region else None
        # The pig is not symmetric, so a mirrored picture would teach the wrong side.
        if self.camera.watcher.view.mirrored:
            return pixels[:, ::-1].copy(), area and area.mirrored(frame.size[0])
        return pixels, area

    def hold_for_teaching(self, teaching: bool) -> None:
        """While someone teaches, the camera counts nothing. The players' own pause is apart."""
        self.table.hold(self, Halt.TEACHING if teaching else None)
        self.camera.post()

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
        self.desk.do(command)
        if isinstance(command, commands.Opening) and self.table.game is not before:
            self.camera.rewind()
        self.camera.post()

    def photo(self, expected: ExpectedPhoto, content: bytes) -> None:
        """Plays a photo in the place that is held for it. Raises `SwineherdError`."""
        self.desk.photographed(expected, of_upload(self.table, self.model.reader, content))

    def use(self, model: LoadedModel) -> None:
        self.model = model
        self.camera.use(self._watchers())

    def change_model(self, folder: Path | None) -> None:
        """Raises `ModelError`, and then the old one stays."""
        self.use(self.model.load(folder))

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
        is_busy = self.videos.step(self._watchers(), self.camera.settings)
        self.mishaps.watcher = self.videos.watcher or self.camera.watcher
        for event in self.camera.look(hold=self._holds_video(), wait=not is_busy):
            if self.table.halt is Halt.SETTING_UP:
                self.practice.see(event)
        if self._clock() - self._ticked >= _TICK:
            self._ticked = self._clock()
            self._tick()

    def close(self) -> None:
        self._opened.close()

    def _watchers(self) -> Callable[[], Watching]:
        return self.mishaps.recording(self.model.new_watcher)

    def _holds_video(self) -> bool:
        return False

    def _tick(self) -> None:
        self.table.tick()
        if self.table.game is None and self.camera.has_ended:
            self.camera.rewind()  # Until the names are in, a video serves for setting up.
