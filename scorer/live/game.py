"""Joins the table, the camera and the model into one live game."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from scorer.examples.store import ExampleStore
from scorer.live import commands
from scorer.live.bulletin import Bulletin
from scorer.live.lessons import Lessons
from scorer.live.lookout import Lookout, Watching
from scorer.live.memory import Notebook
from scorer.live.table import Table
from scorer.rules import InvalidMoveError, Setup
from scorer.storage import GameStore
from vision.cores import threads_for_video
from vision.pictures import Picture
from vision.pictures.batch import Reader
from vision.reader import PigReader
from vision.watching.settings import Settings
from vision.watching.watcher import Watcher

NOTICING_TIME = 0.4
"""About how many seconds the pigs are in the air before the watcher reports a throw."""
_TICK = 1.0


@dataclass(frozen=True)
class Eyes:
    """One model, at work on photos and on video."""

    reader: Reader
    watcher: Watching

    @classmethod
    def load(cls, model: Path | None) -> "Eyes":
        """Raises `ModelError`."""
        reader = PigReader(model, threads_for_video())
        return cls(reader, Watcher(reader, Settings()))


class LiveGame:
    """Call `run` or `step` on the main thread, and everything else from any thread.

    Everything is kept in `folder`, or nowhere if that is None. Raises `SwineherdError`.
    """

    is_demo = False

    def __init__(
        self,
        eyes: Eyes,
        folder: Path | None,
        source: str | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.eyes = eyes
        self.bulletin = Bulletin()
        self.examples = ExampleStore(folder / "examples") if folder else None
        notebook = Notebook(folder and folder / "play.json")
        store = GameStore.open(folder) if folder else GameStore.in_memory()
        try:
            lessons = Lessons(self.examples, store) if self.examples else None
            self.table = Table(store, notebook, self.bulletin, lessons)
            report = partial(self.table.see, lag=NOTICING_TIME)
            self.lookout = Lookout(eyes.watcher, notebook, self.bulletin, report, source)
        except BaseException:
            store.close()
            raise
        self._clock = clock
        self._ticked = clock()

    def seat(self, setup: Setup) -> None:
        """Starts that game, unless it is the very one that a restart has interrupted."""
        game = self.table.game
        same = game and (game.setup.players, game.setup.rules) == (setup.players, setup.rules)
        if game is None or game.state.over or not same:
            self.do(commands.NewGame(players=setup.players, first=setup.first, rules=setup.rules))

    def do(self, command: commands.Command) -> None:
        """Raises `SwineherdError`."""
        if isinstance(command, commands.Mark | commands.Pause | commands.UseCamera):
            self.lookout.do(command)
            return
        before = self.table.game
        self.table.do(command)
        if isinstance(command, commands.Opening) and self.table.game is not before:
            self.lookout.rewind()

    def photo(self, content: bytes) -> None:
        """Plays a photo as the next throw. Raises `SwineherdError`."""
        picture = Picture.from_bytes(content)
        reading = self.eyes.reader.read(picture)
        if not reading.is_throw:
            found = {0: "no pigs", 1: "only one pig"}.get(
                len(reading.pigs), f"{len(reading.pigs)} pigs"
            )
            raise InvalidMoveError(f"that photo shows {found}; a throw needs exactly two")
        self.table.photographed(reading, picture)

    def use(self, eyes: Eyes) -> None:
        self.eyes, self.lookout.watcher = eyes, eyes.watcher

    def greet(self) -> None:
        """Someone has come to look."""

    def run(self, warn: Callable[[str], None]) -> None:
        """Steps until interrupted, and tells `warn` each time that the camera fails."""
        known = None
        while True:
            self.step()
            if (trouble := self.lookout.trouble) and trouble != known:
                warn(f"{trouble} (the game goes on by hand)")
            known = trouble

    def step(self) -> None:
        """Handles one frame, or waits a moment for one."""
        self.lookout.look(hold=self._holds_video())
        if self._clock() - self._ticked >= _TICK:
            self._ticked = self._clock()
            self._tick()

    def close(self) -> None:
        self.lookout.close()
        self.table.store.close()

    def _holds_video(self) -> bool:
        return False

    def _tick(self) -> None:
        self.table.tick()
        if self.table.game is None and self.lookout.has_ended:
            self.lookout.rewind()  # Until the names are in, a video serves for setting up.
