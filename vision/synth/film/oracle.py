"""A reader that knows a film's truth, for testing the watcher apart from the networks."""

from collections.abc import Sequence

import numpy as np

from vision.arrays import Pixels
from vision.geometry.fixed_camera import FixedCamera
from vision.reading import Box, Contact, Pig, Pose, Reading
from vision.synth.film.film import Film


class Oracle:
    """It misses a pig, and misreads one, with the chance `faults`. It calls all pigs apart."""

    def __init__(self, film: Film, faults: float = 0.0, seed: int = 0) -> None:
        self._film, self._faults, self._rng = film, faults, np.random.default_rng(seed)
        self.looks = 0

    def find(
        self, picture: Pixels, pig_size: float | None = None, trusted: Sequence[Box] = ()
    ) -> list[Box]:
        self.looks += 1
        return [
            Box(*(box + self._rng.normal(0, 0.025 * box.side, 4)).tolist())
            for box, _ in self._film.seen
            if self._rng.random() >= self._faults
        ]

    def read_at(
        self, picture: Pixels, boxes: Sequence[Box], camera: FixedCamera | None = None
    ) -> Reading:
        pigs = []
        for box, pose in sorted(self._film.seen, key=lambda seen: seen.box.centre):
            if any(box.iou(asked) > 0.4 for asked in boxes):
                if pose is None or self._rng.random() < self._faults / 2:
                    pose = tuple(Pose)[self._rng.integers(len(Pose))]
                pigs.append(Pig(pose, 0.98, box, {pose: 0.98}))
        return Reading(tuple(pigs), Contact.APART if len(pigs) == 2 else None)
