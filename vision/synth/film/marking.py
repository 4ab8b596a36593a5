"""Compares what a watcher reported with what a video is known to show."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel

from vision.watching.truth import Episode

_LATE = 0.5
"""Seconds into the next episode in which a throw may still be shown."""
_ABOUT_COUNTING = ("set down", "interrupted", "seen to move")


class ReportedEvent(BaseModel):
    """One of the watcher's events."""

    event: str
    time_s: float
    poses: list[str | None] = []
    contact: str | None = None
    doubts: list[str] = []
    direction: float | None = None
    direction_confidence: float | None = None

    @property
    def asks_whether_it_counts(self) -> bool:
        doubted = any(words in doubt for doubt in self.doubts for words in _ABOUT_COUNTING)
        return self.event == "Unread" or doubted


@dataclass
class Marks:
    counts: Counter[str] = field(default_factory=Counter)
    faults: list[tuple[str, Episode]] = field(default_factory=list)
    delays: list[float] = field(default_factory=list)
    """From the pigs settling to the score, on the video's clock."""
    direction_errors: list[float] = field(default_factory=list)

    def fault(self, name: str, episode: Episode, times: int = 1) -> None:
        self.counts[name] += times
        self.faults += [(name, episode)] * times

    def add(self, other: "Marks") -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)


def mark(episodes: Sequence[Episode], reports: Sequence[ReportedEvent]) -> Marks:
    marks = Marks()
    for episode in episodes:
        start = episode.start_s + _LATE if episode is not episodes[0] else -math.inf
        end = episode.end_s + _LATE if episode is not episodes[-1] else math.inf
        during = [report for report in reports if start <= report.time_s < end]
        finals = [report for report in during if report.event == "Final"]
        asked = any(report.asks_whether_it_counts for report in during)
        if episode.poses:
            _mark_throw(marks, episode, finals.pop() if finals else None, asked)
        elif episode.expect == "question":
            # Snatched pigs that were read in time are a throw like any other.
            marks.counts["lost or snatched"] += 1
            marks.fault("lost or snatched, unnoticed", episode, not (asked or finals))
            finals = finals[1:]
        elif "set_down" in (episode.act, episode.expect) or episode.expect == "pen":
            marks.counts["settings-down"] += 1
            marks.fault("settings-down asked about", episode, asked)
        else:
            marks.fault("other questions", episode, asked)
        phantoms = sum(not final.asks_whether_it_counts for final in finals)
        marks.fault("phantoms, unasked", episode, phantoms)
        banks = sum(report.event == "Penned" for report in during)
        marks.fault("wrong or missed banks", episode, banks != (episode.expect == "pen"))
    return marks


def _mark_throw(marks: Marks, episode: Episode, final: ReportedEvent | None, asked: bool) -> None:
    marks.counts["throws"] += 1
    marks.fault("throws asked about, not for poses", episode, asked)
    marks.fault("missed, unasked", episode, not (final or asked))
    if final is None:
        return
    marks.counts["unsure"] += bool(final.doubts)
    if not _is_right(final, episode):
        marks.fault("misread, with a question" if final.doubts else "misread, unasked", episode)
    if episode.settled_s is not None:
        marks.delays.append(final.time_s - episode.settled_s)
    if episode.direction is not None and final.direction is not None:
        marks.direction_errors.append(abs((final.direction - episode.direction + 180) % 360 - 180))


def _is_right(final: ReportedEvent, episode: Episode) -> bool:
    poses = episode.poses or []
    if episode.contact is None or (None in poses and episode.contact == "apart"):
        return True  # The labels do not settle it.
    if episode.contact != "apart" or final.contact != "apart":
        return final.contact == episode.contact
    return Counter(final.poses) == Counter(poses)
