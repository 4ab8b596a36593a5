"""What became of a pig's place in other glimpses, by the sentry's account."""

from collections.abc import Sequence

import numpy as np

from vision.arrays import Floats, Mask
from vision.networks.sentry import LENGTH, SIDE, Place, Sighting, sightings
from vision.reading import Box
from vision.watching.glimpse import Glimpse
from vision.watching.likeness import likeness

_TOO_DARK = 0.25
_LEAST_LIKENESS = 0.7
_RATHER_STIRRED, _COVERED = np.array([0.4, 0.6, 0, 0]), np.eye(len(Place))[Place.COVERED]
_MARGIN = (SIDE - LENGTH) // 2
_OFFSETS = (np.arange(SIDE) + 0.5 - SIDE / 2) / LENGTH


def sight(glimpse: Glimpse, box: Box, others: Sequence[Glimpse]) -> list[Sighting]:
    """A place that is out of the picture or in the dark counts as covered."""
    own, inside = glimpse.patch(box, None, _MARGIN, LENGTH), _inside(glimpse, box)
    shared = [inside & _inside(other, other.carry(box, glimpse)) for other in others]
    pairs = [
        (_filled(own, both), _filled(glimpse.patch(box, other, _MARGIN, LENGTH), both))
        for other, both in zip(others, shared, strict=True)
    ]
    found = sightings(pairs)
    for number, ((_, view), both) in enumerate(zip(pairs, shared, strict=True)):
        if found[number].place is Place.SAME:
            # The sentry sees a pig too coarsely to tell every pose from every other.
            alike = likeness(glimpse.patch(box), glimpse.patch(box, others[number]))
            if alike < _LEAST_LIKENESS:
                found[number] = found[number]._replace(chances=_RATHER_STIRRED)
        if not both[SIDE // 2, SIDE // 2]:
            found[number] = found[number]._replace(chances=_COVERED, touched_there=0.0)
        elif view.mean() < _TOO_DARK * own.mean():
            found[number] = found[number]._replace(chances=_COVERED)
    return found


def _inside(glimpse: Glimpse, box: Box) -> Mask:
    """The part of a view that is in the picture."""
    small = box.scaled(glimpse.scale)
    across, down = (
        np.abs(middle + _OFFSETS * small.side - length / 2) < length / 2
        for middle, length in zip(small.centre, glimpse.pixels.shape[1::-1], strict=True)
    )
    return np.outer(down, across)


def _filled(view: Floats, seen: Mask) -> Floats:
    """Smeared edges would pass for a hand."""
    if seen.all() or not seen.any():
        return view
    return np.where(seen[..., None], view, np.median(view[seen], axis=0))
