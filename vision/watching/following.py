"""Runs a watcher over a source, to its end."""

import time
from collections.abc import Iterator

from vision.cameras.source import CameraError, CameraState, CameraStatus, Source
from vision.watching.events import Advice, Event
from vision.watching.watcher import Watcher


def follow(
    source: Source, watcher: Watcher, wait: float = 8.0
) -> Iterator[Event | CameraStatus | Advice]:
    """The watcher's events, each change in the source's state, and each piece of advice once.

    Raises CameraError if there is no picture within `wait` seconds. A source that is lost later
    is waited for.
    """
    deadline: float | None = time.monotonic() + wait
    state = CameraState.STARTING
    advised: set[Advice] = set()
    while True:
        frame, status = source.read(), source.status
        if frame is None and deadline is not None:
            if time.monotonic() > deadline or status.state is CameraState.ENDED:
                slow = f"{source.name} gave no picture within {wait:g} s"
                raise CameraError(slow if status.state is state else status.message)
            continue
        deadline = None
        if frame is not None:
            yield from watcher.see(frame)
            yield from (advice for advice in watcher.view.advice if advice not in advised)
            advised.update(watcher.view.advice)
        elif status.state is CameraState.ENDED:
            yield from watcher.finish()
            return
        elif status.state not in (CameraState.LIVE, CameraState.FROZEN):
            yield from watcher.interrupt()  # A frozen source's frames may only be late.
        if status.state not in (state, CameraState.ENDED):
            state = status.state
            yield status
