"""Compares what a watcher reported with what a film shows."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from vision.cameras.frame import Frame
from vision.reading import Contact, Reading
from vision.synth.film.moments import MISTHROWS, Act, Case
from vision.watching.events import Event, Final, Penned, Unread
from vision.watching.watcher import Watcher

_LATE = 0.5
"""Seconds into the next act in which a throw may still be shown."""


@dataclass
class Marks:
    throws: int = 0
    missed: list[Act] = field(default_factory=list)
    phantoms: list[Act] = field(default_factory=list)
    misread: list[Act] = field(default_factory=list)
    unsure: int = 0
    misthrows: int = 0
    unnoticed: list[Act] = field(default_factory=list)
    """Misthrows that raised no question, and were not read after all."""
    needless_questions: list[Act] = field(default_factory=list)
    pens: int = 0
    wrong_banks: list[Act] = field(default_factory=list)
    """Missed in the pen, or made without it."""
    delays: list[float] = field(default_factory=list)
    """From the pigs settling to the score, on the film's clock."""

    def add(self, other: "Marks") -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)


def watch(watcher: Watcher, frames: Iterable[Frame]) -> list[Event]:
    return [event for frame in frames for event in watcher.see(frame)] + watcher.finish()


def mark(acts: Sequence[Act], events: Sequence[Event]) -> Marks:
    marks = Marks()
    for act in acts:
        start = act.start + _LATE if act is not acts[0] else -math.inf
        end = act.end + _LATE if act is not acts[-1] else math.inf
        during = [event for event in events if start <= event.time < end]
        finals = [event for event in during if isinstance(event, Final)]
        if act.poses:
            marks.throws += 1
            if not finals:
                marks.missed.append(act)
            else:
                final = finals.pop()
                marks.delays.append(final.time - act.settled)
                marks.unsure += bool(final.reading.doubts)
                marks.misread += [] if _is_right(final.reading, act) else [act]
        asked = any(isinstance(event, Unread) for event in during)
        if act.case in MISTHROWS:
            marks.misthrows += 1
            # Snatched pigs that were read in time are a throw like any other.
            read = act.case is Case.SNATCH and bool(finals) and bool(finals.pop())
            marks.unnoticed += [] if asked or read else [act]
        elif asked:
            marks.needless_questions.append(act)
        marks.phantoms += [act] * len(finals)
        marks.pens += act.case is Case.PEN
        if sum(isinstance(event, Penned) for event in during) != (act.case is Case.PEN):
            marks.wrong_banks.append(act)
    return marks


def _is_right(reading: Reading, act: Act) -> bool:
    if act.contact is None or None in act.poses:
        return True  # The labels do not settle it.
    if act.contact is not Contact.APART or reading.contact is not Contact.APART:
        return reading.contact is act.contact
    return sorted(pig.pose or "" for pig in reading.pigs) == sorted(p or "" for p in act.poses)
