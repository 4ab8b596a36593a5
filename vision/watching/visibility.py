"""What has become of a pig's place in another thumbnail. Far cheaper than running the detector."""

import numpy as np

from vision.common.arrays import Mask, Pixels
from vision.networks.change import LENGTH, SIDE, ChangeClassifier, Place, PlaceChange
from vision.reading import Box
from vision.watching.likeness import correlation, patch
from vision.watching.thumbnail import Thumbnail

_TOO_DARK = 0.25
_LEAST_CORRELATION = 0.7
_OFFSETS = (np.arange(SIDE) + 0.5 - SIDE / 2) / LENGTH


def change_at(
    classifier: ChangeClassifier, thumbnail: Thumbnail, box: Box, other: Thumbnail
) -> PlaceChange:
    """The pig is in `box` of `thumbnail`. A place out of the picture or in the dark is covered."""
    there = other.carry(box, thumbnail)
    own, view = thumbnail.patch(box, SIDE, LENGTH), thumbnail.patch(box, SIDE, LENGTH, other)
    if not other.shows(there) or view.mean() < _TOO_DARK * own.mean():
        return PlaceChange(Place.COVERED, touched=False)
    shared = _inside(thumbnail, box) & _inside(other, there)
    [change] = classifier.classify([(_filled(own, shared), _filled(view, shared))])
    # The network sees a pig too coarsely to tell every pose from every other.
    if change.place is Place.SAME:
        alike = correlation(patch(thumbnail, box), patch(thumbnail, box, other))
        if alike < _LEAST_CORRELATION:
            return change._replace(place=Place.STIRRED)
    return change


def _inside(thumbnail: Thumbnail, box: Box) -> Mask:
    """The part of a view that is in the picture."""
    small = box.scaled(thumbnail.scale)
    across, down = (
        np.abs(middle + _OFFSETS * small.side - length / 2) < length / 2
        for middle, length in zip(small.centre, thumbnail.pixels.shape[1::-1], strict=True)
    )
    return np.outer(down, across)


def _filled(view: Pixels, seen: Mask) -> Pixels:
    """Smeared edges would pass for a hand."""
    if seen.all() or not seen.any():
        return view
    return np.where(seen[..., None], view, np.median(view[seen], axis=0).astype(np.uint8))
