"""Puts the two networks together: the finder proposes, the reader accepts or turns down."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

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
_GIVEN = 0.8
"""The finder's score that a box from the caller counts as."""
_SECOND_LOOKS = ((1.08, 0.14), (0.95, -0.14), (1.0, 0.0))
"""Scales and rolls."""


class Spotted(NamedTuple):
    look: Glance
    score: float
    """The finder's."""

    @property
    def belief(self) -> float:
        """That this is a pig, by the odds of both networks together."""
        reader, finder = np.clip((self.look.is_pig, self.score), 0.002, 0.998)
        odds = reader / (1 - reader) * (finder / (1 - finder)) ** 1.5 / 3
        return float(odds / (1 + odds))


class Spotter:
    def __init__(self, manifest: Manifest, threads: int | None) -> None:
        self._finder = Finder(Session(manifest, FINDER, threads))
        self._reader = Session(manifest, READER, threads)

    def spot(self, picture: Picture, pig_size: float | None = None) -> list[Spotted]:
        pigs: list[Spotted] = []
        finder = self._finder
        searches = [finder.search_for(picture, pig_size)] if pig_size else finder.search(picture)
        for proposals in searches:
            pigs = self._add(picture, pigs, proposals[:MOST_PROPOSALS])
            if len(pigs) == 1:
                pigs = self._add(picture, pigs, _half_hidden(pigs[0].look))
            if len(pigs) > 1:
                break
        return pigs

    def spot_at(self, picture: Picture, boxes: Sequence[Box]) -> list[Spotted]:
        return self._add(picture, [], [Proposal(_GIVEN, box) for box in boxes])

    def look_again(self, picture: Picture, look: Glance) -> Glance:
        """Crops at other scales and rolls even out the network's whims."""
        square = Square.round(_within(look.box, picture))
        squares = [square._replace(side=square.side * s, roll=roll) for s, roll in _SECOND_LOOKS]
        more = glance(self._reader, picture, squares)
        return pooled([look, *(other for other in more if _same_pig(look, other, 0.3))])

    def _add(
        self, picture: Picture, pigs: list[Spotted], proposals: Sequence[Proposal]
    ) -> list[Spotted]:
        pigs = list(pigs)
        for score, box in proposals:
            if box.side < _SMALLEST or any(_part_of(box, pig.look.box) for pig in pigs):
                continue
            found = Spotted(self._centred(picture, box), score)
            if found.belief < 0.5:
                continue
            pigs = [pig for pig in pigs if not _part_of(pig.look.box, found.look.box)]
            if not any(_same_pig(found.look, pig.look) for pig in pigs):
                pigs.append(found)
        return pigs

    def _centred(self, picture: Picture, box: Box) -> Glance:
        """If the outline shows that the box was well off, look once more."""
        [look] = glance(self._reader, picture, [Square.round(box)])
        if look.is_pig > 0.3 and _within(look.box, picture).iou(box) < 0.72:
            [look] = glance(self._reader, picture, [Square.round(look.box)])
        return look


def _within(box: Box, picture: Picture) -> Box:
    return box.intersection(Box(0, 0, *picture.size))


def _part_of(box: Box, whole: Box) -> bool:
    """Two pigs side by side are of one size, so a small box inside a pig is an ear or a leg."""
    return box.side < 0.5 * whole.side and box.intersection(whole).area > 0.6 * box.area


def _same_pig(one: Glance, other: Glance, reach: float = 0.2) -> bool:
    """Stacked pigs may share a box, but not their snouts and feet."""
    apart = float(np.median(np.linalg.norm(one.landmarks - other.landmarks, axis=1)))
    return apart < reach * max(one.box.side, other.box.side) or one.box.iou(other.box) > 0.85


def _half_hidden(look: Glance) -> list[Proposal]:
    """The finder may take two heaped pigs for one, but the reader outlines the other as well."""
    box = look.neighbour
    return [Proposal(0.35, box)] if box and box.side > 0.5 * look.box.side else []
