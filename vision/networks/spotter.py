"""Puts the two networks together: the finder proposes, the reader accepts or turns down."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from vision.networks.belief import SURE, Spotted, part_of, same_pig
from vision.networks.crops import Square
from vision.networks.finder import Finder, Proposal
from vision.networks.glance import Glance, glance, pooled
from vision.networks.lineup import Lineup, two_sure
from vision.networks.manifest import FINDER, READER, Manifest
from vision.networks.session import Session
from vision.pictures import Picture
from vision.reading import Box

_GIVEN = 0.8
"""The finder's score that a box from the caller counts as."""
_SAME_BOX = 0.3
_ALL_AGREE = 0.6
_SECOND_LOOKS = ((1.08, 0.14), (0.95, -0.14))
_ALL_ROUND = (((1.05, 0.6), (1.05, -0.6)), _SECOND_LOOKS, ((1.15, -0.3), (1.0, 0.3)))
_PAIR_ROUNDS = (
    ((1.05, 0.1), (0.97, -0.1)),
    ((0.92, 0.0), (0.97, 0.18), (1.0, -0.18), (1.06, 0.33), (1.06, -0.33)),
)
"""Scales and rolls."""


class Spotter:
    def __init__(self, manifest: Manifest, threads: int | None) -> None:
        self._finder = Finder(Session(manifest, FINDER, threads))
        self._reader = Session(manifest, READER, threads)

    def spot(self, picture: Picture) -> list[Spotted]:
        lineup = Lineup(self._reader, picture)
        for proposals in self._finder.search(picture):
            lineup.consider(proposals)
            lineup.look_under()
            if two_sure(lineup.pigs):
                break
        lineup.look_around()
        return lineup.pigs

    def spot_at(self, picture: Picture, boxes: Sequence[Box]) -> list[Spotted]:
        lineup = Lineup(self._reader, picture)
        lineup.add([Proposal(_GIVEN, box) for box in boxes])
        if len(lineup.pigs) < 2:
            lineup.look_under()
            for box in boxes:
                lineup.admit_cut_off(box)
        return lineup.pigs

    def boxes(self, picture: Picture, pig_size: float | None, trusted: Sequence[Box]) -> list[Box]:
        """The reader is spared the pigs that the finder sees where they are `trusted` to be.

        It looks under none: over the many frames of a video, it would imagine a heap in some.
        """
        finder, lineup = self._finder, Lineup(self._reader, picture, pig_size)
        searches = [finder.search_for(picture, pig_size)] if pig_size else finder.search(picture)
        again: dict[Box, Box] = {}
        for proposals in searches:
            for box in trusted:
                if same := [seen for _, seen in proposals if seen.iou(box) > _SAME_BOX]:
                    best = max(same, key=box.iou)
                    heaped = any(box.iou(other) > 0.1 for other in trusted if other is not box)
                    again[box] = box if heaped or best.iou(box) < 0.6 else best
            lineup.consider([p for p in proposals if not any(_repeats(p.box, b) for b in again)])
            if len(again) + sum(pig.belief > SURE for pig in lineup.pigs) > 1:
                break
        new = (_within(pig.look.box, picture) for pig in lineup.pigs)
        return [*again.values(), *(b for b in new if not any(_repeats(b, old) for old in again))]

    def look_again(self, picture: Picture, look: Glance, *, all_round: bool = False) -> Glance:
        """Crops at other scales and rolls even out the network's whims.

        `all_round` takes more of them, turned further, unless the first few agree.
        """
        looks = [look]
        for ways in _ALL_ROUND if all_round else [_SECOND_LOOKS]:
            more = glance(self._reader, picture, _squares(look, picture, ways))
            looks += [other for other in more if same_pig(look, other, 0.3)]
            if np.min([one.kinds for one in looks], axis=0).max() > _ALL_AGREE:
                break
        return pooled(looks)

    def look_at_pair(self, picture: Picture, looks: Sequence[Glance]) -> list[Glance]:
        """Each of two close pigs again, now that the reader can be told which is the other."""
        pair = list(looks)
        for ways, pig in product(_PAIR_ROUNDS, sorted((0, 1), key=lambda k: looks[k].vagueness)):
            look, other = pair[pig], pair[1 - pig]
            more = glance(self._reader, picture, _squares(look, picture, ways), other)
            more = [one for one in more if one.is_pig > 0.5 and not same_pig(one, other)]
            best = min([look, *more], key=lambda one: one.vagueness)
            rest = (one for one in (look, *more) if one is not best)
            pair[pig] = pooled([best, *(one for one in rest if same_pig(best, one, 0.3))])
        return pair


def _within(box: Box, picture: Picture) -> Box:
    return box.intersection(Box(0, 0, *picture.size))


def _squares(look: Glance, picture: Picture, ways: Sequence[tuple[float, float]]) -> list[Square]:
    square = Square.round(_within(look.box, picture))
    return [square._replace(side=square.side * scale, roll=roll) for scale, roll in ways]


def _repeats(box: Box, whole: Box) -> bool:
    return box.iou(whole) > _SAME_BOX or part_of(box, whole)
