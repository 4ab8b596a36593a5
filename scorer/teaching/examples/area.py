"""Blanks what lies outside the throwing area, where an unlabelled pig would be learnt as table."""

from collections.abc import Sequence

import numpy as np

from vision.pictures import Picture
from vision.reading import Box

_MARGIN = 0.2
"""Round a pig's box, in pig lengths: enough for its shadow."""


def within_area(picture: Picture, area: Box, pigs: Sequence[Box]) -> tuple[Picture, Box]:
    """The picture with the rest in the table's colour, and the bounds of what is left.

    As in a game, a pig that straddles the edge belongs to the side that its middle is on.
    """
    pixels = picture.pixels()
    inside = [pig for pig in pigs if _holds(area, pig)]
    shown = np.zeros(pixels.shape[:2], bool)
    shown[_slices(area)] = True
    table = np.median(pixels[shown][::7], axis=0).astype(np.uint8)
    for spare in set(pigs) - set(inside):
        shown[_slices(_grown(spare))] = False
    for pig in inside:
        shown[_slices(_grown(pig))] = True
    lefts, tops, rights, bottoms = zip(area, *map(_grown, inside), strict=True)
    bounds = Box(int(min(lefts)), int(min(tops)), int(max(rights)) + 1, int(max(bottoms)) + 1)
    blanked = Picture.from_pixels(np.where(shown[..., None], pixels, table))
    return blanked, bounds.intersection(Box(0, 0, *picture.size))


def _holds(area: Box, pig: Box) -> bool:
    x, y = pig.centre
    return area.left <= x <= area.right and area.top <= y <= area.bottom


def _grown(box: Box) -> Box:
    by = _MARGIN * box.side
    return Box(box.left - by, box.top - by, box.right + by, box.bottom + by)


def _slices(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = (max(0, int(edge)) for edge in box)
    return slice(top, bottom + 1), slice(left, right + 1)
