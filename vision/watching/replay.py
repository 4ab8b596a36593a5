"""The last few seconds of movement, to show when a throw could not be read, or was a rare one."""

import io
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from PIL import Image

from vision.cameras.frame import Frame

_LONGEST_SIDE = 480
_STEP = 0.095
_FRAMES = 20


@dataclass(frozen=True)
class Replay:
    frames: tuple[tuple[float, bytes], ...]
    """Each frame's time and JPEG file."""

    def animation(self) -> bytes:
        """A looping WebP file, which rests a moment on the last frame. Empty without frames."""
        if not self.frames:
            return b""
        first, *rest = (Image.open(io.BytesIO(jpeg)) for _, jpeg in self.frames)
        steps = [round(1000 * min(b - a, 0.5)) for (a, _), (b, _) in pairwise(self.frames)]
        file = io.BytesIO()
        first.save(
            file, "WEBP", save_all=True, append_images=rest, duration=[*steps, 800], method=0
        )
        return file.getvalue()


class ReplayBuffer:
    """Keeps small frames, and compresses them only when a replay is wanted."""

    def __init__(self) -> None:
        self._frames: deque[Frame] = deque(maxlen=_FRAMES)

    def add(self, frame: Frame) -> None:
        if self._frames and frame.time - self._frames[-1].time < _STEP:
            return
        scale = min(1.0, _LONGEST_SIDE / max(frame.size))
        width, height = (max(1, round(side * scale)) for side in frame.size)
        self._frames.append(Frame(frame.time, frame.thumbnail((width, height))))

    def so_far(self) -> Callable[[], Replay]:
        frames = tuple(self._frames)
        return lambda: Replay(tuple((frame.time, frame.jpeg(quality=75)) for frame in frames))
