"""Compares what a watcher reported with what a video is known to show."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from pydantic import BaseModel

from vision.watching.cycle import Doubt
from vision.watching.truth import Episode

_LATE = 0.5
"""Seconds into the next episode in which a throw may still be shown."""


class Fault(StrEnum):
    """A question, or an error that was made without one."""

    WATCHER_ASKS = "asked whether it counts"
    READER_ASKS = "asked what it was"
    SEATS_ASK = "asked whose it was"
    MISSED = "missed"
    UNNOTICED = "lost or snatched, unnoticed"
    DOUBLED = "doubled or imagined"
    MISREAD = "misread"
    WRONG_PLAYER = "to the wrong player"
    BANK = "wrong or missed bank in the pen"

    @property
    def is_question(self) -> bool:
        return self in (Fault.WATCHER_ASKS, Fault.READER_ASKS, Fault.SEATS_ASK)


class ReportedEvent(BaseModel):
    """One of the watcher's events."""

    event: str
    time_s: float
    poses: list[str | None] = []
    contact: str | None = None
    doubts: list[str] = []
    direction: float | None = None
    direction_confidence: float | None = None
    chance: float | None = None
    """That the pigs were thrown, of the event `Weighed`."""

    @property
    def asks_whether_it_counts(self) -> bool:
        return self.event == "Unread" or not set(self.doubts).isdisjoint(Doubt)


@dataclass
class Marks:
    counts: Counter[str] = field(default_factory=Counter)
    faults: list[tuple[Fault, Episode]] = field(default_factory=list)
    delays: list[float] = field(default_factory=list)
    """From the pigs settling to the score, on the video's clock."""
    direction_errors: list[float] = field(default_factory=list)
    chances: list[tuple[float, bool]] = field(default_factory=list)
    """Each chance of a throw that the watcher gave, and whether it was one."""

    def fault(self, name: Fault, episode: Episode, times: int = 1) -> None:
        self.counts[name] += times
        self.faults += [(name, episode)] * times

    def add(self, other: "Marks") -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)


def episode_at(episodes: Sequence[Episode], time: float) -> Episode:
    """The one that a report made at this time is about."""
    return next((each for each in episodes if time < each.end_s + _LATE), episodes[-1])


def mark(episodes: Sequence[Episode], reports: Sequence[ReportedEvent]) -> Marks:
    marks = Marks()
    for episode in episodes:
        during = [report for report in reports if episode_at(episodes, report.time_s) is episode]
        finals = [report for report in during if report.event == "Final"]
        asked = [report for report in during if report.asks_whether_it_counts]
        if episode.poses:
            sure = [final for final in finals if final not in asked]
            own = (sure or finals)[-1] if finals else None
            _mark_throw(marks, episode, own, during)
            finals = [final for final in finals if final is not own]
        elif episode.expect == "question":
            # Snatched pigs that were read in time are a throw like any other.
            marks.counts["lost or snatched"] += 1
            marks.fault(Fault.UNNOTICED, episode, not (asked or finals))
            finals, asked = finals[1:], asked[1:]
        marks.fault(Fault.WATCHER_ASKS, episode, len(asked))
        marks.fault(Fault.DOUBLED, episode, sum(final not in asked for final in finals))
        banks = sum(report.event == "Penned" for report in during)
        marks.fault(Fault.BANK, episode, banks != (episode.expect == "pen") and not asked)
        if episode.expect != "question":
            weighed = (report.chance for report in during if report.chance is not None)
            marks.chances += [(chance, bool(episode.poses)) for chance in weighed]
    return marks


def _mark_throw(
    marks: Marks, episode: Episode, final: ReportedEvent | None, during: Sequence[ReportedEvent]
) -> None:
    marks.counts["throws"] += 1
    if final is None:
        if not any(report.asks_whether_it_counts for report in during):
            marks.fault(Fault.MISSED, episode)
            marks.counts["missed, but offered"] += any(r.event == "Uncounted" for r in during)
        return
    marks.fault(Fault.READER_ASKS, episode, bool(final.doubts) and not final.asks_whether_it_counts)
    marks.fault(Fault.MISREAD, episode, not (final.doubts or _is_right(final, episode)))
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
