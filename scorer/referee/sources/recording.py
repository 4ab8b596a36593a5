"""One or more video files that hold a game, on one clock."""

import bisect
from collections.abc import Iterator, Sequence
from pathlib import Path

from scorer.referee.sources.files import KnownFile
from scorer.text.terminal import clock
from vision.cameras.frame import Frame
from vision.cameras.video_file import VideoFile
from vision.common.errors import SwineherdError


class Recording:
    """The files follow on from each other, so a throw may straddle a cut between two."""

    def __init__(self, paths: Sequence[Path] = ()) -> None:
        """Raises as `add` does."""
        self.files: list[KnownFile] = []
        self.durations: list[float] = []
        """Seconds, as far as the files say."""
        self.starts = [0.0]
        """When each file that has been reached begins, and then the one after."""
        self.damage: list[str] = []
        self.warnings: list[str] = []
        for path in paths:
            self.add(*examined(path))

    @property
    def is_read(self) -> bool:
        """Whether `frames` has come to the end of every file."""
        return len(self.starts) > len(self.files)

    def add(self, file: KnownFile, duration: float) -> None:
        """Raises `SwineherdError` for a video that is here already, under any name."""
        if any(file.content == earlier.content for earlier in self.files):
            raise SwineherdError(f"{file.name} is given twice, so its throws would count twice")
        self.durations.append(duration)
        self.files.append(file)

    def frames(self, first: int = 0) -> Iterator[Frame]:
        """From that file on. Fills in `starts`, `damage` and `warnings` as it goes."""
        del self.starts[first + 1 :]
        while not self.is_read:
            file, start, last, step = self.files[len(self.starts) - 1], self.starts[-1], 0.0, 1 / 30
            with VideoFile(file.path) as video:
                while (frame := video.read()) is not None:
                    last, step = frame.time, frame.time - last or step
                    yield frame.at(start + frame.time, frame.gap)
            self.starts.append(start + last + step)
            self.damage += [_renamed(video.damage, file)] if video.damage else []
            self.warnings += [_renamed(video.warning, file)] if video.warning else []

    def locate(self, time: float) -> tuple[int, float]:
        """Which file a moment that has been reached is in, and how far into it."""
        number = max(bisect.bisect_right(self.starts[: len(self.files)], time) - 1, 0)
        return number, time - self.starts[number]

    def name(self, time: float) -> str:
        """For people: "game.mp4 at 1:07"."""
        number, seconds = self.locate(time)
        return f"{self.files[number].name} at {clock(seconds)}"


def examined(path: Path, name: str | None = None) -> tuple[KnownFile, float]:
    """The file and its duration. Raises `SwineherdError` if it is no video."""
    try:
        with VideoFile(path) as video:
            duration = video.duration or 0.0
    except SwineherdError as error:
        raise SwineherdError(str(error).replace(str(path), name or str(path))) from None
    return KnownFile.of(path, name), duration


def _renamed(text: str, file: KnownFile) -> str:
    """An upload lies under another name than people know it by."""
    return text.replace(str(file.path), file.path.name).replace(file.path.name, file.name, 1)
