"""When the networks are worth running."""

import numpy as np

from vision.arrays import Pixels
from vision.watching.changes import Blobs, Change, window
from vision.watching.glimpse import Glimpse
from vision.watching.settings import Settings

_KEEN = 0.12
_BUSY = 0.19
_LAZY = 0.45
_AFTERWARDS = (0.12, 0.45, 1.1)
"""Looks after the last movement, in case the finder misses at first."""
_IDLE = 5.0


class Pace:
    """Compares glimpses, which costs about a hundredth of a look."""

    def __init__(self, first: Glimpse) -> None:
        self._looked = self._stirred = first

    def calm_for(self, glimpse: Glimpse) -> float:
        return glimpse.time - self._stirred.time

    def is_due(self, glimpse: Glimpse, settings: Settings, *, keen: bool, content: bool) -> bool:
        """`keen` while pigs are settling; `content` when two lie in view, accounted for."""
        mask = None if glimpse.idle else Change(glimpse, self._stirred).mask
        moved = mask is not None and _stirs(mask, settings)
        if moved:
            self._stirred = glimpse

        waited, calm = glimpse.time - self._looked.time, self.calm_for(glimpse)
        if keen:
            return waited >= _KEEN
        if moved and mask is not None:
            blobs = Blobs.of(mask, 9) if _BUSY <= waited < _LAZY else None
            # An arm or a passer-by reaches the edge of the picture; a loose pig does not.
            loose = blobs and not all(map(blobs.at_edge, range(len(blobs.boxes))))
            return waited >= _LAZY or bool(loose)
        delays = _AFTERWARDS[:1] if content else _AFTERWARDS
        return waited >= _IDLE or any(calm - waited < delay <= calm for delay in delays)

    def looked(self, glimpse: Glimpse) -> None:
        self._looked = glimpse


def _stirs(mask: Pixels, settings: Settings) -> bool:
    """Whether anything changed where pigs matter."""
    size = mask.shape[1], mask.shape[0]
    regions = [settings.area, settings.pen] if settings.area else []
    parts = [window(mask, region.box(size)) for region in regions if region] or [mask]
    return any(np.count_nonzero(part) >= 4 for part in parts)
