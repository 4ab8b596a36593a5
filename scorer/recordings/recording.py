"""One or more video files that hold a game, on one clock."""

import bisect
from collections.abc import Iterator, Sequence
from pathlib import Path

from scorer.text.terminal import clock
from vision.cameras.frame import Frame
from vision.cameras.video_file import VideoFile
from vision.common.errors import SwineherdError


class Recording:
    """The files follow on from each other, so a throw may straddle a cut between two.

    Raises `SwineherdError` unless each is a video, named once.
    """

    def __init__(self, files: Sequence[Path]) -> None:
        self.files = tuple(files)
        self.duration = 0.0
        """Seconds, as far as the files say."""
        self.starts: list[float] = []
        """When each file that has been reached began."""
        self.damage: list[str] = []
        self.warnings: list[str] = []
        for number, file in enumerate(self.files):
            with VideoFile(file) as video:
                self.duration += video.duration or 0.0
            if any(file.samefile(earlier) for earlier in self.files[:number]):
                raise SwineherdError(f"{file} is named twice, so its throws would count twice")

    def frames(self) -> Iterator[Frame]:
        """From the beginning. Fills in `starts`, `damage` and `warnings` as it goes."""
        self.starts, self.damage, self.warnings = [], [], []
        start = 0.0
        for file in self.files:
            self.starts.append(start)
            last, step = 0.0, 1 / 30
            with VideoFile(file) as video:
                while (frame := video.read()) is not None:
                    last, step = frame.time, frame.time - last or step
                    yield frame.at(start + frame.time, frame.gap)
            start += last + step
            self.damage += filter(None, [video.damage])
            self.warnings += filter(None, [video.warning])

    def locate(self, time: float) -> tuple[int, float]:
        """Which file a moment that has been reached is in, and how far into it."""
        number = max(bisect.bisect_right(self.starts, time) - 1, 0)
        return number, time - self.starts[number]

    def name(self, time: float) -> str:
        """For people: "game.mp4 at 1:07"."""
        number, seconds = self.locate(time)
        return f"{self.files[number]} at {clock(seconds)}"
