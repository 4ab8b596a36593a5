"""Practice throws, which count in no game and say how well the camera is placed."""

import threading

from scorer.live.publisher import Publisher
from scorer.rules import Throw
from vision.watching import placement
from vision.watching.events import Amended, Event, Shown, Trouble, Unread

THROWS_IN_A_ROUND = 3


class Practice:
    """Thread-safe. Posts the topic "practice". The throw after a verdict begins a new round."""

    def __init__(self, publisher: Publisher) -> None:
        self._publisher = publisher
        self._lock = threading.RLock()
        self._round = 0
        self._labels: list[str] = []
        self._faults: list[set[placement.Verdict]] = []
        self.reset()

    def reset(self) -> None:
        with self._lock:
            self._round += 1
            self._labels, self._faults = [], []
            self._post()

    def see(self, event: Event) -> None:
        with self._lock:
            match event:
                case Unread(trouble=Trouble.SNATCHED):
                    return  # That is no fault of the camera's.
                case Shown() | Unread():
                    if len(self._labels) == THROWS_IN_A_ROUND:
                        self.reset()
                    self._labels.append(_label(event))
                    self._faults.append(placement.faults(event))
                case Amended() if self._labels:
                    self._labels[-1] = _label(event)
                case _:
                    return
            self._post()

    def _post(self) -> None:
        verdict = placement.judge(self._faults) if len(self._faults) == THROWS_IN_A_ROUND else None
        news = {
            "round": self._round,
            "wanted": THROWS_IN_A_ROUND,
            "throws": [*self._labels],
            "verdict": verdict and {"name": verdict, "text": verdict.message},
        }
        self._publisher.post("practice", news)


def _label(event: Shown | Amended | Unread) -> str:
    if isinstance(event, Unread):
        return "Not read"
    return Throw.from_reading(event.reading).label + ("?" if event.reading.doubts else "")
