"""Pigs in flight, which are too blurred for the finder, as lone blobs of their size and colour."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Floats, Pixels
from vision.reading import Box
from vision.watching.changes import Blobs, Change, grown, middle, window
from vision.watching.glimpse import Glimpse

_SMUDGES = 4


class Likely(NamedTuple):
    """What a pig is likely to look like in a glimpse."""

    length: float
    colour: Floats

    @classmethod
    def of(cls, box: Box, glimpse: Glimpse) -> "Likely":
        return cls(box.side * glimpse.scale, glimpse.patch(box)[12:20, 12:20].mean(axis=(0, 1)))

    def blobs(self, change: Change, picture: Pixels, background: Pixels) -> list[Box]:
        """Those of the change's blobs that the picture shows, and that may be pigs."""
        blobs = Blobs.of(change.solid, round(self.length / 2))
        found = []
        for number, (box, area) in enumerate(zip(blobs.boxes, blobs.areas, strict=True)):
            sized = 0.15 < area / self.length**2 < 1.5 and box.side < 3 * self.length
            if sized and not blobs.at_edge(number):
                blob = window(blobs.labels, box) == number
                own, behind = (
                    np.linalg.norm(window(each, box)[blob].mean(axis=0) - self.colour)
                    for each in (picture, background)
                )
                if own < 0.7 * behind:
                    found.append(box)
        if found and not change.hand_stands_out(self.length):
            # A hand of the table's colour breaks up into bits of just this size.
            hands = Blobs.of(change.mask, round(self.length))
            found = [box for box in found if not hands.hand_on(box)]
        return found

    def faint_blobs(self, change: Change, lately: Change) -> list[Box]:
        """Whatever of about a pig's size has changed at all, and has more detail than before.

        What has also changed `lately` is likelier to be a pig than the place of an earlier one.
        """
        blobs = Blobs.of(change.mask, round(self.length / 2))
        found = [
            grown(box, max(0.0, 0.9 * self.length / box.side - 1) / 2)
            for box, area in zip(blobs.boxes, blobs.areas, strict=True)
            if area > 0.03 * self.length**2
            and box.side < 2.2 * self.length
            and _contrast(change.own, box) > _contrast(change.theirs, box)
        ]
        frame = Box(0, 0, *change.mask.shape[::-1])
        ever, late = (each.broad_steps(round(self.length / 3)) for each in (change, lately))
        smudges = self._smudges(0.25 * ever + 0.75 * np.minimum(ever, late), found)
        return [box.intersection(frame) for box in found + smudges]

    def _smudges(self, steps: Floats, found: Sequence[Box]) -> list[Box]:
        """A pig of the table's colour changes no pixel much, but many together a little."""
        side = round(self.length) | 1
        steps = np.asarray(cv2.blur(steps, (side, side)), np.float32)
        least, smudges = 0.5 + 2 * float(middle(steps[::6, ::6].ravel())), list(found)
        for number in range(len(found) + _SMUDGES):
            if number == len(smudges):
                _, most, _, (x, y) = cv2.minMaxLoc(steps)
                if most < least:
                    break
                smudges.append(Box(x - side / 2, y - side / 2, x + side / 2, y + side / 2))
            window(steps, grown(smudges[number], 0.7))[:] = 0
        return smudges[len(found) :]

    def flights(self, blobs: Sequence[Sequence[Box]]) -> int:
        """How many of the blobs of successive glimpses are elsewhere just before and after."""
        return sum(
            all(blob.distance(other) > 0.3 * self.length for other in (*before, *after))
            for before, during, after in zip(blobs, blobs[1:], blobs[2:], strict=False)
            for blob in during
        )


def _contrast(pixels: Pixels, box: Box) -> float:
    return float(window(pixels, box).std(axis=(0, 1)).sum())
