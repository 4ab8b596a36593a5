"""Watches a recording to its end, and hands over each throw once it can change no more."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Protocol

from scorer.photos.records import Record
from scorer.recordings.recording import Recording
from scorer.rules import Throw
from vision.cameras.frame import Frame
from vision.common.arrays import Pixels
from vision.reading import Reading
from vision.watching import events
from vision.watching.settings import Settings
from vision.watching.watcher import Watcher

_RUN_UP_STEP = 0.25
_RUN_UP_FRAMES = 10


class EventSource(Protocol):
    def see(self, frame: Frame) -> Iterable[events.Event]: ...

    def finish(self) -> Iterable[events.Event]: ...


@dataclass(frozen=True)
class FilmedThrow:
    time: float
    reading: Reading
    direction: events.Direction | None
    pixels: Pixels = field(repr=False)
    run_up: tuple[Frame, ...] = field(repr=False)
    """The last seconds before the pigs lay still, which show the thrower's arm."""
    trouble: events.Trouble | None = None
    """Why the pigs could not be read."""
    mirrored: bool = False

    @property
    def throw(self) -> Throw | None:
        """The best reading, sure or not."""
        return Record(None, self.reading).throw

    @property
    def doubt(self) -> str | None:
        return self.trouble.message if self.trouble else Record(None, self.reading).reason

    def replay(self) -> events.Replay:
        return events.Replay(tuple((frame.time, frame.jpeg(640)) for frame in self.run_up))


def load_watcher(model: str | None, settings: Settings) -> Watcher:
    from scorer.storage.models import chosen_model
    from vision.common.cores import limit_threads_for_video
    from vision.reader import PigReader

    return Watcher(PigReader(chosen_model(model), limit_threads_for_video()), settings)


def filmed_throws(
    recording: Recording, watcher: EventSource, on_frame: Callable[[Frame], None]
) -> Iterator[FilmedThrow | events.Penned | events.Uncounted]:
    """In the order of play. `on_frame` is called once the watcher has seen each frame."""
    recent: deque[Frame] = deque(maxlen=_RUN_UP_FRAMES)

    def watched() -> Iterator[events.Event]:
        for frame in recording.frames():
            if not recent or frame.time - recent[-1].time >= _RUN_UP_STEP:
                recent.append(frame)
            yield from watcher.see(frame)
            on_frame(frame)
        yield from watcher.finish()

    shown: FilmedThrow | None = None
    penned: list[events.Penned] = []
    for event in watched():
        match event:
            case events.Shown(time=time, reading=reading, direction=direction):
                shown = FilmedThrow(time, reading, direction, event.pixels, tuple(recent))
            case events.Final(reading=reading, pixels=pixels) if shown:
                direction = event.direction or shown.direction
                yield replace(
                    shown,
                    reading=reading,
                    pixels=pixels,
                    direction=direction,
                    mirrored=event.mirrored,
                )
                shown = None
            case events.Unread(time=time, reading=reading, direction=direction):
                pixels, trouble = recent[-1].rgb(), event.trouble
                yield FilmedThrow(time, reading, direction, pixels, tuple(recent), trouble)
            case events.Uncounted():
                yield event
            case events.Penned():
                penned.append(event)
        # A bank follows the throw before it, even if that is made final only later.
        if shown is None:
            yield from penned
            penned.clear()
