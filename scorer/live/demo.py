"""The bundled video, played as a live game that needs nobody's help and leaves no trace."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from scorer.live import commands
from scorer.live.game import LiveGame, LoadedModel
from scorer.referee import Question
from scorer.rules import IllegalMoveError
from vision.watching.settings import Region

THINKING_TIME = 6.0
"""Seconds that a question waits for a viewer, before the best guess is taken."""


class DemoGame(LiveGame):
    """The video waits for its first viewer, and stops for a pause or a question.

    Seats pass its turns. The pen is marked only for a bank that they cannot reveal.
    """

    is_demo = True

    def __init__(
        self,
        model: LoadedModel,
        video: Path,
        pen: Region | None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        super().__init__(model, None, str(video), clock)
        self._pen, self._pen_is_marked = pen, False
        self._watched = False
        self._asked: tuple[Question, float] | None = None

    def greet(self) -> None:
        self._watched = True

    def step(self) -> None:
        with self.table.lock:
            referee, options = self.table.referee, self.preferences.current.options
            needed = bool(referee and (not options.hands_free or referee.seating.bank_would_win))
        if needed != self._pen_is_marked:
            self._pen_is_marked = needed
            self.camera.do(commands.Mark(pen=self._pen if needed else None))
        super().step()

    def _holds_video(self) -> bool:
        return not self._watched or self.table.question is not None

    def _tick(self) -> None:
        super()._tick()
        question = self.table.question
        if question is None or self.camera.paused or not self.camera.is_recording:
            self._asked = None
        elif self._asked is None or self._asked[0] != question:
            self._asked = question, self._clock()
        elif self._clock() - self._asked[1] >= THINKING_TIME:
            with suppress(IllegalMoveError), self.table.acting():  # A viewer may be quicker.
                self.table.playing.guess(question)
