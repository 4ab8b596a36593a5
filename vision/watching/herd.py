"""Every pig on the table, followed from one look to the next."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations, permutations

from vision.arrays import Floats
from vision.cameras.frame import Frame
from vision.networks.sentry import Place, Sighting
from vision.reading import Box
from vision.watching.glimpse import Glimpse
from vision.watching.hindsight import Arrival, Hindsight
from vision.watching.likeness import likeness, portrait, resemblance, shift
from vision.watching.sighting import sight

_SAME_PLACE, _SLIP, _SLIDE = 0.25, 0.2, 2.5
"""Pig lengths."""
_STILL_FOR = 0.12
_IN_PLACE_FOR = 0.24
"""Seconds after which a pig that rocks or spins is at rest too."""
_RECOGNISED = 0.7
_MISSES = 8
_REFRESH_AFTER = 1.0
_REMEMBER_FOR = 30.0
_QUICKEST = 0.7
"""Seconds. Nobody picks up two pigs and throws the same again sooner."""
_BLINK, _LOOKS_AWAY = 0.45, 10.0
PLAINLY_BARE, LONG_BARE = 0.97, 3.0
"""Sums of chances, over glimpses in a row."""
_BLURRED = 0.6
_MOST = 24


@dataclass(eq=False)
class Spot:
    """A pig at one place. `box` and `portrait` are of the glimpse in which it was last `seen`."""

    box: Box
    seen: Glimpse
    portrait: Floats = field(repr=False)
    since: float
    arrival: Arrival | None = None
    """None until it is at rest."""
    placed: bool = False
    """Ruled, together with its fellow, to be held or set down."""
    known: bool = False
    """Accounted for: it cannot be part of a new throw."""
    hidden: bool = False
    """Known, but covered, moved or gone since it was seen."""
    touched: int = 0
    """In how many glimpses a hand has been on it since it was hidden."""
    bare: float = 0.0
    """The chances that its place is bare, summed over the latest glimpses in which it seemed so."""
    left: bool = False
    """Whether its place has been plainly bare since it was hidden."""
    slid: bool = False
    """Whether it moved off across the picture as it lay, as it does when the camera turns."""
    misses: int = 0

    @property
    def is_swept(self) -> bool:
        """Whether it seems to have moved only because the camera did."""
        return self.slid and not self.touched

    def at(self, glimpse: Glimpse) -> Box:
        return glimpse.carry(self.box, self.seen)

    def note(self, box: Box, frame: Frame, glimpse: Glimpse) -> None:
        self.box, self.seen, self.portrait = box, glimpse, portrait(frame.bgr, box)

    def likeness(self, glimpse: Glimpse) -> float:
        return likeness(self.seen.patch(self.box), self.seen.patch(self.box, glimpse))

    def sighting(self, glimpse: Glimpse) -> Sighting:
        return _sighting(self.seen, self.box, glimpse)

    def is_in(self, glimpse: Glimpse) -> bool:
        return self.sighting(glimpse).place is Place.SAME

    def has_just_settled(self, hindsight: Hindsight, glimpse: Glimpse) -> bool:
        in_place = glimpse.time - self.since >= _IN_PLACE_FOR
        return self.arrival is None and (in_place or hindsight.still_for(self.box) >= _STILL_FOR)

    def has_slid(self, glimpse: Glimpse) -> bool:
        small = self.box.scaled(glimpse.scale)
        found = shift(self.seen.pixels, glimpse.pixels, small, _SLIDE * small.side, _BLURRED)
        return found > _SLIP * small.side or self.is_carried_off(glimpse)

    def is_carried_off(self, glimpse: Glimpse) -> bool:
        """Whether the camera is known to have turned since it was seen."""
        return self.at(glimpse).distance(self.box) > _SLIP * self.box.side


@lru_cache(maxsize=8)
def _sighting(seen: Glimpse, box: Box, glimpse: Glimpse) -> Sighting:
    return sight(seen, box, [glimpse])[0]


class Herd:
    def __init__(self) -> None:
        self._spots: list[Spot] = []
        self._taken: dict[Spot, float] = {}
        """Pigs whose places were seen bare, and until when they may prove never to have left."""

    @property
    def fresh(self) -> list[Spot]:
        return [spot for spot in self._spots if not spot.known]

    @property
    def lying(self) -> list[Spot]:
        """Known, and in view."""
        return [spot for spot in self._spots if spot.known and not spot.hidden]

    @property
    def hidden(self) -> list[Spot]:
        return [spot for spot in self._spots if spot.hidden]

    def check(self, glimpse: Glimpse) -> None:
        """Notice, without the finder, which known pigs are gone, and what is at their places."""
        # Where the camera has turned, what comes into view may well look like a hand.
        lost = [] if glimpse.firm else [spot for spot in self.hidden if spot.is_swept]
        lay = self.lying
        for spot in lay:
            spot.hidden, spot.touched = not spot.is_in(glimpse), 0
            spot.bare, spot.left = 0.0, False
            # One that was known again in mid-slide is sliding still.
            spot.slid = spot.hidden and (spot.slid or spot.has_slid(glimpse))
        for spot in self.hidden:
            there = spot.sighting(glimpse)
            spot.touched += there.is_handled and spot not in lost
            spot.bare = (spot.bare + there.chances[Place.BARE]) * (there.place is Place.BARE)
            spot.left |= spot.bare > LONG_BARE
        if not glimpse.firm and any(spot.is_swept for spot in lay):
            for spot in lay:  # The same swing may have taken a pig out of the picture.
                spot.slid, spot.touched = spot.hidden, 0

    def update(self, boxes: Sequence[Box], frame: Frame, glimpse: Glimpse) -> None:
        """Take in what the finder found. A pig that it missed is kept if it looks the same."""
        left = list(boxes)[:_MOST]
        kept = [spot for spot in self.hidden if glimpse.time - spot.seen.time < _REMEMBER_FOR]
        kept = kept[-_MOST:]
        for spot in self.lying + self.fresh:
            expected = spot.at(glimpse)
            box = min(left, key=expected.distance, default=None)
            reach = _SAME_PLACE * expected.side * (1.6 if spot.known else 1)
            if box is not None and box.distance(expected) < reach:
                left.remove(box)
                spot.misses = 0
            elif spot.misses < _MISSES and spot.is_in(glimpse):
                box = expected
                spot.misses += 1
            else:
                spot.hidden = spot.known
                continue
            # A known pig keeps its picture for a while, or a slow change would pass unnoticed.
            due = glimpse.time - spot.seen.time > _REFRESH_AFTER
            if not spot.known or (due and spot.likeness(glimpse) > 0.9):
                spot.note(box, frame, glimpse)
            kept.append(spot)
        self._spots = kept + [Spot(b, glimpse, portrait(frame.bgr, b), glimpse.time) for b in left]
        # Beside two pigs that the finder does see, a missed one was a ghost, as in a dissolve.
        if sum(not spot.misses for spot in self.fresh) > 1:
            self.forget([spot for spot in self.fresh if spot.misses])

    def judge(self, hindsight: Hindsight, glimpse: Glimpse) -> None:
        """Say how each pig that has come to rest got there, and know the old ones again."""
        for spot in self.fresh:
            if spot.has_just_settled(hindsight, glimpse):
                replaces = any(_apart(old, spot) < 1 for old in self.hidden)
                spot.arrival = hindsight.arrival(spot.box, replaces_pig=replaces)

        self._taken = {spot: until for spot, until in self._taken.items() if glimpse.time < until}
        for first, second in combinations(self.fresh, 2):
            for one, other in permutations([*self.hidden, *self._taken], 2):
                if not (first.known or second.known) and _same_pair((one, other), (first, second)):
                    self._merge(one, first)
                    self._merge(other, second)
        for spot in self.fresh:
            old = min(self.hidden, key=lambda old: _apart(old, spot), default=None)
            if old and spot.arrival and self._is_back(old, spot):
                self._merge(old, spot)
            spot.known |= spot.arrival is Arrival.STAYED

    def take(self, spot: Spot, glimpse: Glimpse) -> None:
        """Its place is bare, unless the camera's movement was misjudged."""
        self.forget([spot])
        # A pig slides off in a hand too, but then the table shows that the camera kept still.
        # In a swing of the camera, a blurred pig may pass for a hand once or twice.
        picked_up = spot.touched > 2 * spot.slid and glimpse.firm
        slid = spot.slid or (not spot.touched and spot.is_carried_off(glimpse))
        doubt = _BLINK if picked_up else _LOOKS_AWAY if slid else _QUICKEST
        self._taken[spot] = glimpse.time + doubt

    def forget(self, spots: Sequence[Spot]) -> None:
        self._spots = [spot for spot in self._spots if spot not in spots]

    def _is_back(self, old: Spot, spot: Spot) -> bool:
        """A place that was never seen bare has its old pig, whatever flew past meanwhile."""
        if (apart := _apart(old, spot)) >= 2 * _SAME_PLACE:
            # Along stripes the camera's movement is misjudged, and pigs seem to glide.
            glided = old.is_swept and spot.arrival is Arrival.THROWN
            spare = old.arrival is None and apart < 1
            return glided and (spare or (apart < _SLIDE and _resembles(old, spot)))
        # Of two pigs that come to bare places, one may fall as an old one lay, by chance.
        by_chance = old.left and len(self.fresh) > 1
        return spot.arrival is Arrival.STAYED or (not by_chance and _resembles(old, spot))

    def _merge(self, old: Spot, spot: Spot) -> None:
        """The old spot lives on, since others may refer to it."""
        old.box, old.seen, old.hidden = spot.box, spot.seen, False
        if spot.arrival:  # On the move it may be blurred.
            old.portrait = spot.portrait
        spot.known = True
        self.forget([spot])
        if self._taken.pop(old, None) is not None:
            self._spots.append(old)


def _apart(old: Spot, spot: Spot) -> float:
    return old.at(spot.seen).distance(spot.box) / spot.box.side


def _resembles(old: Spot, spot: Spot, turned: float = 0.0) -> bool:
    return resemblance(old.portrait, spot.portrait, turned) > _RECOGNISED


def _same_pair(old: tuple[Spot, Spot], new: tuple[Spot, Spot]) -> bool:
    """Whether two pigs lie to each other and look as two did before, wherever the camera went."""
    before, now = (_span(*(spot.at(pair[0].seen) for spot in pair)) for pair in (old, new))
    if not before or abs(abs(before) - abs(now)) > _SAME_PLACE + 0.15 * abs(now):
        return False
    turned = math.degrees(cmath.phase(now / before))
    return abs(turned) < 45 and all(map(_resembles, old, new, (turned, turned)))


def _span(one: Box, other: Box) -> complex:
    """From one pig to the other, in pig lengths."""
    return (complex(*other.centre) - complex(*one.centre)) * 2 / (one.side + other.side)
