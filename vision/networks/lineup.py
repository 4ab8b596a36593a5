"""The boxes of one picture that the reader has been shown, and the pigs among them."""

from collections.abc import Sequence

import numpy as np

from vision.networks.belief import (
    FAINT,
    SURE,
    Candidate,
    Spotted,
    believed,
    odds,
    of_a_size,
    part_of,
    same_pig,
)
from vision.networks.crops import Square
from vision.networks.finder import Proposal
from vision.networks.glance import Glance, glance
from vision.networks.heads import Cue
from vision.networks.session import Session
from vision.pictures import Picture
from vision.reading import Box

MOST_PROPOSALS = 12
_SMALLEST = 14
"""Pixels. Below this nothing can be told from a crumb."""
_OUTLINED = 0.35
"""The finder's score that a box from the reader counts as."""
_LEAST_SCORE = 0.0, 0.45, 0.7
"""For a box; one that would be a third pig or is of another size than the pigs; and both."""
_LIKELY = 0.4
_ALONE = 0.93
_RING = np.array([(np.cos(turn), np.sin(turn)) for turn in np.arange(6) * np.pi / 3])
_HALF_A_PIG, _EDGE = 0.4, 4
_BEYOND = 0.1, 0.4, 0.7
"""How far a pig may go on past the picture's edge, in lengths of the part that shows."""


class Lineup:
    def __init__(self, reader: Session, picture: Picture, pig_size: float | None = None) -> None:
        self._reader, self._picture, self._pig_size = reader, picture, pig_size
        self._candidates: list[Candidate] = []
        self._looked_under: list[Glance] = []
        self.pigs: list[Spotted] = []

    def consider(self, proposals: Sequence[Proposal]) -> None:
        """Best first. Those that could change nothing are not read."""
        left = list(proposals[:MOST_PROPOSALS])
        while left := [proposal for proposal in left if self._worth_a_look(proposal)]:
            # Two crops at once keep two cores busier than one after the other.
            both = len(left) > 1 and left[1].score > _LIKELY and not self.pigs
            count = 2 if both and not left[0].box.intersection(left[1].box).area else 1
            before = len(self.pigs)
            self.add(left[:count])
            left = left[count:]
            if len(self.pigs) == before and two_sure(self.pigs):
                return  # The likeliest third pig was none, so the rest are the table's pattern.

    def add(self, proposals: Sequence[Proposal]) -> None:
        looks = glance(self._reader, self._picture, [self._round(box) for _, box in proposals])
        for (score, box), look in zip(proposals, looks, strict=True):
            self._candidates.append(Candidate(self._centred(look, box), score))
        self.pigs = believed(self._candidates, self._pig_size)

    def look_under(self) -> None:
        """The finder takes two heaped pigs for one. Told of one, the reader reads the other."""
        for look in [pig.look for pig in self.pigs] or self._vague_heap():
            if look in self._looked_under or not self._hides_another(look):
                continue
            self._looked_under.append(look)
            known = look if "known" in self._reader.inputs else None
            boxes = [box for box in (look.neighbour, look.box) if box and _is_fellow(box, look)]
            others = glance(self._reader, self._picture, [*map(Square.round, boxes)], known)
            other, box = max(zip(others, boxes, strict=True), key=lambda both: both[0].is_pig)
            centred = self._centred(other, box, known)
            other = centred if centred.is_pig > 0.5 else other
            self._candidates.append(Candidate(other, _OUTLINED, known))
            self.pigs = believed(self._candidates, self._pig_size)

    def look_around(self) -> None:
        """The last resort, where the finder has boxed two pigs as one, or missed a neighbour."""
        best = max(self._candidates, key=odds, default=None)
        if not self.pigs and best and best.score > _LIKELY and best.look.is_pig > 0.5:
            self._try_ring(best.look.box, 0.25, 0.7)
        if len(self.pigs) == 1 and self.pigs[0].look.cues[Cue.CLEAR] < _ALONE:
            look = self.pigs[0].look
            self._try_ring(look.box, 0.65, 1, look if "known" in self._reader.inputs else None)

    def _try_ring(self, box: Box, reach: float, size: float, known: Glance | None = None) -> None:
        """Boxes of `size` at `reach` from the middle of this one, both in its lengths."""
        middles = box.centre + reach * box.side * _RING
        half = size * box.side / 2
        boxes = [Box(x - half, y - half, x + half, y + half) for x, y in middles.tolist()]
        looks = glance(self._reader, self._picture, [*map(Square.round, boxes)], known)
        for look in sorted(looks, key=lambda one: -odds(Candidate(one, _OUTLINED)))[:2]:
            [centred] = glance(self._reader, self._picture, [Square.round(look.box)], known)
            self._candidates.append(Candidate(centred, _OUTLINED, known))
        self.pigs = believed(self._candidates, self._pig_size)

    def admit_cut_off(self, box: Box) -> None:
        """Half a pig says little for itself, so the caller's word that it is one counts more."""
        width, height = self._picture.size
        ways = np.array([-box.left, -box.top, box.right - width, box.bottom - height]) > -_EDGE
        if not ways.any() or any(pig.look.box.iou(box) > 0.3 for pig in self.pigs):
            return
        wholes = (Box(*(box + ways * (-1, -1, 1, 1) * box.side * more)) for more in _BEYOND)
        looks = glance(self._reader, self._picture, [*map(Square.round, wholes)])
        look = max(looks, key=lambda one: odds(Candidate(one, _OUTLINED)))
        if look.is_pig > _HALF_A_PIG and not any(same_pig(look, p.look, 0.4) for p in self.pigs):
            self.pigs.append(Spotted(look, look.is_pig / 2))

    def _vague_heap(self) -> list[Glance]:
        best = max((one for one in self._candidates if not one.known), key=odds, default=None)
        heaped = best and odds(best) > FAINT and best.look.cues[Cue.CLEAR] < 0.3
        return [best.look] if best and heaped else []

    def _round(self, box: Box) -> Square:
        """A thin box at the picture's edge is part of a pig that goes on outside."""
        width, height = self._picture.size
        across, down = (max(0.0, 0.9 * box.side - length) for length in (box.width, box.height))
        return Square.round(
            Box(
                box.left - across * (box.left < 2),
                box.top - down * (box.top < 2),
                box.right + across * (box.right > width - 2),
                box.bottom + down * (box.bottom > height - 2),
            )
        )

    def _hides_another(self, look: Glance) -> bool:
        others = (pig.look.box for pig in self.pigs if pig.look is not look)
        if any(box.distance(look.box) < 1.3 * look.box.side for box in others):
            return False
        if len(self.pigs) > 1:
            return bool(look.cues[Cue.CLEAR] < 0.2)
        outlined = look.neighbour is not None and _is_fellow(look.neighbour, look)
        return outlined or bool(look.cues[Cue.CLEAR] < _ALONE)

    def _centred(self, look: Glance, box: Box, known: Glance | None = None) -> Glance:
        """If the outline shows that the box was well off, look once more."""
        inside = look.box.intersection(Box(0, 0, *self._picture.size))
        if look.is_pig > 0.3 and inside.iou(box) < 0.72:
            [look] = glance(self._reader, self._picture, [Square.round(look.box)], known)
        return look

    def _worth_a_look(self, proposal: Proposal) -> bool:
        score, box = proposal
        sure = [pig.look.box for pig in self.pigs if pig.belief > SURE]
        odd_size = bool(sure) and not any(of_a_size(box, pig.side) for pig in sure)
        if box.side < _SMALLEST or score < _LEAST_SCORE[(len(sure) > 1) + odd_size]:
            return False
        return not any(part_of(box, pig) or box.iou(pig) > 0.75 for pig in sure)


def two_sure(pigs: Sequence[Spotted]) -> bool:
    return sum(pig.belief > SURE for pig in pigs) > 1


def _is_fellow(box: Box, look: Glance) -> bool:
    return box.side > 0.4 * look.box.side
