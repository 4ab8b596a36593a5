"""Tells whether two pictures show the same throw.

Whole-picture hashes cannot: under a fixed camera, all throws look alike but for two small pigs.
So this compares where the pigs lie relative to each other, and then a tiny patch of each.
"""

import struct
import sys
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.common.arrays import Floats, Pixels
from vision.pictures.picture import Picture
from vision.reading import Box

ALIKE = 0.9
"""The correlation of two shots of one throw, such as a hand-held burst."""
SAME = 0.985
"""The correlation of two files of one shot."""

_SIDE = 10
_HEADER = struct.Struct("<Iff")
_MOVED = 0.0, 0.6, 0.3  # In pig lengths, for no pig, one and more.
_TINT = 24  # Of 255: how far exposure and white balance drift within a burst.
_FLAT = 2.0  # Of 255: contrast that is only noise.


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """What is kept of a picture in order to know it again: some 600 bytes."""

    pigs: int
    layout: tuple[float, float]
    """From one pig to the other, or from the corner to a lone pig, in pig lengths."""
    patches: Pixels
    """Of two pigs; a lone pig, or a picture without any, is there twice."""

    @classmethod
    def of(cls, picture: Picture, boxes: Sequence[Box]) -> "Fingerprint":
        ordered = sorted(boxes) or [Box(0, 0, *picture.size)]
        first, last = ordered[0], ordered[-1]
        origin = first.centre if len(boxes) > 1 else (0, 0)
        x, y = np.subtract(last.centre, origin) / max((first.side + last.side) / 2, 1)
        patches = np.stack([picture.cut_out(box, _SIDE) for box in (first, last)])
        return cls(len(boxes), (x, y), patches)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Fingerprint":
        pigs, x, y = _HEADER.unpack_from(data)
        patches = np.frombuffer(data, np.uint8, offset=_HEADER.size)
        return cls(pigs, (x, y), patches.reshape(2, _SIDE, _SIDE, 3))

    def to_bytes(self) -> bytes:
        return _HEADER.pack(self.pigs, *self.layout) + self.patches.tobytes()

    def swapped(self) -> "Fingerprint":
        """With the pigs in the other order."""
        return Fingerprint(self.pigs, (-self.layout[0], -self.layout[1]), self.patches[::-1])


class FingerprintIndex:
    """Fingerprints, numbered as they were added.

    Of those that lie alike, only the latest `most` are compared, which bounds the time taken.
    """

    def __init__(self, most: int = sys.maxsize) -> None:
        self._most = most
        self._layouts = np.empty((64, 3), np.float32)
        self._patches: list[Pixels] = []

    def add(self, fingerprint: Fingerprint) -> None:
        count = len(self._patches)
        if count == len(self._layouts):
            self._layouts = np.concatenate([self._layouts, self._layouts])
        self._layouts[count] = (*fingerprint.layout, fingerprint.pigs)
        self._patches.append(fingerprint.patches)

    def matches(self, fingerprint: Fingerprint) -> dict[int, float]:
        """The number and correlation, up to 1, of each fingerprint that is at least ALIKE."""
        found = self._matches(fingerprint)
        return self._matches(fingerprint.swapped()) | found if fingerprint.pigs > 1 else found

    def _matches(self, fingerprint: Fingerprint) -> dict[int, float]:
        layouts = self._layouts[: len(self._patches)]
        moved = np.hypot(*(layouts[:, :2] - fingerprint.layout).T)
        # Pigs' lengths are only known to a few parts in a hundred, which adds up over a table.
        allowed = _MOVED[min(fingerprint.pigs, 2)] + 0.06 * np.hypot(*fingerprint.layout)
        near = np.flatnonzero((layouts[:, 2] == fingerprint.pigs) & (moved < allowed))[
            -self._most :
        ]
        if not near.size:
            return {}
        others = np.stack([self._patches[number] for number in near])
        correlation = patch_correlation(others, fingerprint.patches).min(axis=1)
        least = ALIKE if fingerprint.pigs else SAME
        return {int(n): float(v) for n, v in zip(near, correlation, strict=True) if v >= least}


def patch_correlation(these: Pixels, those: Pixels) -> Floats:
    """The correlation of RGB patches, or 0 where their colours differ. Leading axes broadcast."""
    within = (-3, -2, -1)
    this, that = these.astype(np.float32), those.astype(np.float32)
    tints = [patch.mean(axis=(-3, -2), keepdims=True) for patch in (this, that)]
    this, that = this - tints[0], that - tints[1]
    shared = (this * that).mean(axis=within) + _FLAT**2
    spreads = [(patch**2).mean(axis=within) + _FLAT**2 for patch in (this, that)]
    same_tint = np.abs(tints[0] - tints[1]).max(axis=within) < _TINT
    return np.where(same_tint, shared / np.sqrt(spreads[0] * spreads[1]), 0.0)
