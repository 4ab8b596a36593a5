"""Puts the two networks together: the finder proposes, the reader accepts or turns down."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.networks.belief import SURE, Candidate, Spotted, believed, part_of, same_pig
from vision.networks.crops import Square
from vision.networks.finder import Finder, Proposal
from vision.networks.glance import Glance, glance, pooled
from vision.networks.manifest import FINDER, READER, Manifest
from vision.networks.session import Session
from vision.pictures import Picture
from vision.reading import Box

MOST_PROPOSALS = 12
_SMALLEST = 14
"""Pixels. Below this nothing can be told from a crumb."""
_GIVEN, _OUTLINED = 0.8, 0.35
"""The finder's scores that a box from the caller, or from the reader, counts as."""
_THIRD_PIG = 0.4
_SECOND_LOOKS = ((1.08, 0.14), (0.95, -0.14), (1.0, 0.0))
"""Scales and rolls."""


class Spotter:
    def __init__(self, manifest: Manifest, threads: int | None) -> None:
        self._finder = Finder(Session(manifest, FINDER, threads))
        self._reader = Session(manifest, READER, threads)

    def spot(self, picture: Picture, pig_size: float | None = None) -> list[Spotted]:
        finder = self._finder
        searches = [finder.search_for(picture, pig_size)] if pig_size else finder.search(picture)
        candidates: list[Candidate] = []
        pigs: list[Spotted] = []
        for proposals in searches:
            for score, box in proposals[:MOST_PROPOSALS]:
                if _worth_a_look(Proposal(score, box), pigs):
                    candidates.append(Candidate(self._centred(picture, box), score))
                    pigs = believed(candidates)
            # The finder may take two heaped pigs for one, but the reader outlines the other too.
            if len(pigs) == 1 and (hidden := _neighbour(pigs[0].look)):
                candidates.append(Candidate(self._centred(picture, hidden), _OUTLINED))
                pigs = believed(candidates)
            if _two_sure(pigs):
                break
        return pigs

    def spot_at(self, picture: Picture, boxes: Sequence[Box]) -> list[Spotted]:
        return believed([Candidate(self._centred(picture, box), _GIVEN) for box in boxes])

    def look_again(self, picture: Picture, look: Glance) -> Glance:
        """Crops at other scales and rolls even out the network's whims."""
        square = Square.round(_within(look.box, picture))
        squares = [square._replace(side=square.side * s, roll=roll) for s, roll in _SECOND_LOOKS]
        more = glance(self._reader, picture, squares)
        return pooled([look, *(other for other in more if same_pig(look, other, 0.3))])

    def look_turned(self, picture: Picture, look: Glance, weight: float) -> Glance:
        """The reader expects an upright camera, which a hand-held one above the table is not.

        Crops turned by quarters speak only as far as they agree with each other.
        """
        square = Square.round(_within(look.box, picture))
        turned = [square._replace(roll=quarters * np.pi / 2) for quarters in (1, 2, 3)]
        agreed = np.cbrt(np.prod([one.kinds for one in glance(self._reader, picture, turned)], 0))
        kinds = look.kinds + weight * agreed
        return replace(look, kinds=kinds / kinds.sum())

    def _centred(self, picture: Picture, box: Box) -> Glance:
        """If the outline shows that the box was well off, look once more."""
        [look] = glance(self._reader, picture, [Square.round(box)])
        if look.is_pig > 0.3 and _within(look.box, picture).iou(box) < 0.72:
            [look] = glance(self._reader, picture, [Square.round(look.box)])
        return look


def _within(box: Box, picture: Picture) -> Box:
    return box.intersection(Box(0, 0, *picture.size))


def _two_sure(pigs: Sequence[Spotted]) -> bool:
    return sum(pig.belief > SURE for pig in pigs) > 1


def _worth_a_look(proposal: Proposal, pigs: Sequence[Spotted]) -> bool:
    score, box = proposal
    if box.side < _SMALLEST or (_two_sure(pigs) and score < _THIRD_PIG):
        return False
    return not any(part_of(box, pig.look.box) for pig in pigs if pig.belief > SURE)


def _neighbour(look: Glance) -> Box | None:
    box = look.neighbour
    return box if box and box.side > 0.4 * look.box.side else None
