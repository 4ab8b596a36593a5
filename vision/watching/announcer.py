"""Stage 6: reads the pigs that have landed, and says of each throw what the events promise."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

from vision.reading import Contact
from vision.watching.cycle import Doubt, Finding, Found
from vision.watching.events import Trouble
from vision.watching.observation import Observation, Pigs
from vision.watching.readout import Readout, result
from vision.watching.tuning import Tuning

Read = Callable[[Pigs], Readout]


class Ruling(StrEnum):
    """Each but the last is the event of its name."""

    BEGAN = "began"
    DROPPED = "dropped"
    SHOWN = "shown"
    AMENDED = "amended"
    FINAL = "final"
    UNREAD = "unread"
    PENNED = "penned"
    UNCOUNTED = "uncounted"
    IGNORED = "ignored"


@dataclass(frozen=True)
class Decision:
    verdict: Ruling
    reason: str
    time: float
    number: int
    """Of the throw."""
    pigs: Pigs = ()
    readout: Readout | None = None
    trouble: Trouble | None = None
    chance: float | None = None
    """That the pigs were thrown, if that was weighed."""


@dataclass
class OpenThrow:
    """From its beginning until it is final."""

    landing: Finding | None = None
    pigs: Pigs = ()
    """As they lie now."""
    readout: Readout | None = None
    """The one on show, or else the best so far."""
    shown_at: float | None = None


class Announcer:
    def __init__(self, tuning: Tuning) -> None:
        self.throw: OpenThrow | None = None
        self._tuning, self._number, self._time = tuning, 0, 0.0
        self._decisions: list[Decision] = []

    def update(
        self, time: float, findings: list[Finding], seen: Observation, read: Read
    ) -> list[Decision]:
        self._time, self._decisions = time, []
        for finding in findings:
            self._hear(finding, read)
        if (throw := self.throw) and throw.pigs:
            self._look(throw, seen, read)
        if seen.is_last:
            self._close("the video has ended")
        return self._decisions

    def _hear(self, finding: Finding, read: Read) -> None:
        reason, pigs = finding.reason, finding.pigs
        match finding.found:
            case Found.FLYING:
                self._begin(finding)
            case Found.LANDED_AGAIN if self.throw and _same_score(read(pigs), self.throw.readout):
                self.throw.pigs = pigs
            case Found.LANDED | Found.LANDED_AGAIN:
                throw = self._begin(finding)
                throw.landing, throw.pigs = finding, pigs
            case Found.MOVED if self.throw and self.throw.landing:
                self.throw.pigs = pigs
                self._decide(Ruling.IGNORED, reason, pigs)
            case Found.SNATCHED if self.throw:
                self._ask(Trouble.SNATCHED, pigs, None)
            case Found.LOST if self.throw:
                self._ask(Trouble.ONE_PIG, pigs, None)
            case Found.TAKEN | Found.NO_THROW:
                self._close(reason)
            case Found.PENNED:
                self._close(reason)
                self._decide(Ruling.PENNED, reason, pigs, chance=finding.chance)
            case Found.SET_DOWN:
                self._close(reason)
                readout = read(pigs)
                ruling = Ruling.UNCOUNTED if readout.reading.is_throw else Ruling.IGNORED
                self._decide(ruling, reason, pigs, readout, chance=finding.chance)
            case _:
                self._decide(Ruling.IGNORED, reason, pigs)

    def _look(self, throw: OpenThrow, seen: Observation, read: Read) -> None:
        """A sure reading is shown at once, and a doubtful one when more frames have not helped."""
        in_view = {pig.id: pig for pig in seen.pigs if pig.in_view}
        rested = self._time - max(pig.since for pig in throw.pigs)
        if all(pig.id in in_view for pig in throw.pigs):
            throw.pigs = tuple(in_view[pig.id] for pig in throw.pigs)
            readout = _doubted(read(throw.pigs), throw, seen)
            ready = readout.complete or not readout.reading.doubts
            if throw.shown_at is None:
                throw.readout = readout
                if readout.complete or (ready and readout.reading.is_throw):
                    self._announce(throw)
            elif ready and readout.reading.is_throw and _differs(readout, throw.readout):
                throw.readout = readout
                self._decide(Ruling.AMENDED, "it reads differently", throw.pigs, readout)
        elif throw.shown_at is None and throw.readout and rested > 2 * self._tuning.stillness:
            self._announce(throw)
        if throw is self.throw and rested > self._tuning.topple_time:
            self._close("the pigs have lain long enough")

    def _announce(self, throw: OpenThrow) -> None:
        pigs = throw.readout.reading.pigs if throw.readout else ()
        if throw.landing and len(pigs) == 2:
            throw.shown_at, (reason, chance) = (
                self._time,
                (throw.landing.reason, throw.landing.chance),
            )
            self._decide(Ruling.SHOWN, reason, throw.pigs, throw.readout, chance=chance)
        elif pigs:
            trouble = Trouble.CROWDED if len(pigs) > 2 else Trouble.ONE_PIG
            self._ask(trouble, throw.pigs, throw.readout)
        else:
            self._decide(Ruling.DROPPED, "no pigs landed")
            self.throw = None

    def _ask(self, trouble: Trouble, pigs: Pigs, readout: Readout | None) -> None:
        time = max(pig.since for pig in pigs)
        unread = Decision(
            Ruling.UNREAD, trouble.message, time, self._number, pigs, readout, trouble
        )
        self._decisions.append(unread)
        self.throw = None

    def _begin(self, finding: Finding) -> OpenThrow:
        if self.throw is None or self.throw.landing:
            self._close("another throw has begun")
            self.throw, self._number = OpenThrow(), self._number + 1
            self._decide(Ruling.BEGAN, finding.reason, finding.pigs)
        return self.throw

    def _close(self, reason: str) -> None:
        if self.throw and self.throw.shown_at is None:
            self._announce(self.throw)
        if self.throw and (time := self.throw.shown_at) is not None:
            final = Decision(Ruling.FINAL, reason, time, self._number, readout=self.throw.readout)
            self._decisions.append(final)
        self.throw = None

    def _decide(
        self,
        verdict: Ruling,
        reason: str,
        pigs: Pigs = (),
        readout: Readout | None = None,
        chance: float | None = None,
    ) -> None:
        self._decisions.append(
            Decision(verdict, reason, self._time, self._number, pigs, readout, chance=chance)
        )


def _doubted(readout: Readout, throw: OpenThrow, seen: Observation) -> Readout:
    """With what is in doubt about the throw itself, and why."""
    reading, doubts = readout.reading, list(throw.landing.doubts if throw.landing else ())
    if doubts:
        doubts += (each.message[0].lower() + each.message[1:] for each in seen.hindrances)
    # The reader looks under a lone pig for another, and may imagine one.
    tracks = {min(throw.pigs, key=lambda t: t.box.distance(pig.box)).id for pig in reading.pigs}
    if len(tracks) == 1 and reading.contact in (Contact.STACKED, Contact.TOUCHING):
        doubts.append(Doubt.ONE_ARRIVED)
    return replace(readout, reading=replace(reading, doubts=(*reading.doubts, *map(str, doubts))))


def _same_score(new: Readout, old: Readout | None) -> bool:
    return old is not None and result(new.reading) == result(old.reading)


def _differs(new: Readout, old: Readout | None) -> bool:
    return (
        old is None
        or not _same_score(new, old)
        or bool(new.reading.doubts) != bool(old.reading.doubts)
    )
