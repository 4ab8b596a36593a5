"""Paints out what nobody has labelled, since a spare pig there would be learnt as table."""

from collections.abc import Iterable, Sequence

import numpy as np

from vision.pictures import Picture
from vision.reading import Box

_MARGIN = 0.2
"""Round a pig's box, in pig lengths: enough for its shadow."""


def painted_out(picture: Picture, area: Box, pigs: Sequence[Box], spares: Iterable[Box]) -> Picture:
    """All but the `area` and the `pigs` takes the table's colour, and so do the `spares`."""
    pixels = picture.pixels()
    shown = np.zeros(pixels.shape[:2], bool)
    shown[_slices(area)] = True
    table = np.median(pixels[shown][::7], axis=0).astype(np.uint8)
    for boxes, is_shown in (spares, False), (pigs, True):
        for box in boxes:
            shown[_slices(_grown(box))] = is_shown
    return Picture.from_pixels(np.where(shown[..., None], pixels, table))


def within_area(picture: Picture, area: Box, pigs: Sequence[Box]) -> tuple[Picture, Box]:
    """The picture with the rest painted out, and the bounds of what is left."""
    inside = [pig for pig in pigs if holds(area, pig)]
    lefts, tops, rights, bottoms = zip(area, *map(_grown, inside), strict=True)
    bounds = Box(int(min(lefts)), int(min(tops)), int(max(rights)) + 1, int(max(bottoms)) + 1)
    painted = painted_out(picture, area, inside, set(pigs) - set(inside))
    return painted, bounds.intersection(Box(0, 0, *picture.size))


def holds(area: Box, pig: Box) -> bool:
    """As in a game, a pig that straddles the edge belongs to the side that its middle is on."""
    x, y = pig.centre
    return area.left <= x <= area.right and area.top <= y <= area.bottom


def _grown(box: Box) -> Box:
    by = _MARGIN * box.side
    return Box(box.left - by, box.top - by, box.right + by, box.bottom + by)


def _slices(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = (max(0, int(edge)) for edge in box)
    return slice(top, bottom + 1), slice(left, right + 1)
