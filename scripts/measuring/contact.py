"""Measures contact end to end on rendered pairs, beside judging by boxes and by outlines."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.reader import PigReader
from vision.reading import Contact, Pig, Reading, doubts
from vision.synth.layout import Layout
from vision.synth.sets import close_shot, shot_of, thrown, unseen_studio
from vision.synth.studio import Shot

BANDS = ((30, 45), (45, 60), (60, 75), (75, 90))
_OUT_OF_REACH = 1.0
"""Pig lengths. From 30 degrees up, pigs with such a gap are plainly apart in the picture."""


@dataclass(frozen=True)
class Trial:
    truth: Contact
    gap: float
    angle: float
    outlines_meet: bool
    reading: Reading

    @property
    def scored(self) -> bool:
        return self.reading.is_throw and not self.reading.doubts

    @property
    def unsure_of_contact(self) -> bool:
        contact = self.reading.contact
        return contact is not None and (
            self.reading.contact_confidence < doubts.SURE_OF_CONTACT[contact]
            or doubts.POOR_FIT in self.reading.doubts
        )


def _trial(reader: PigReader, shot: Shot) -> Trial:
    lying, meet = shot.layout, bool((shot.mask(0) & shot.mask(1)).any())
    truth = lying.contact or Contact.APART
    return Trial(truth, lying.gap or 0, shot.angle, meet, reader.read(shot.pixels))


def close_trials(reader: PigReader, count: int, seed: int) -> Iterator[Trial]:
    for number in range(count):
        yield _trial(reader, shot_of("close", seed, number))


def scattered_trials(reader: PigReader, count: int, seed: int) -> Iterator[Trial]:
    """Of `count` throws over 10 by 10 pig lengths, only those near enough to be mistaken."""
    rng = np.random.default_rng([seed, 7])
    for _ in range(count):
        lying: Layout = thrown(unseen_studio(), rng)
        if (lying.gap or 0) < _OUT_OF_REACH:
            yield _trial(reader, close_shot(unseen_studio(), rng, lying))


def by_boxes(reading: Reading) -> Contact | None:
    if not reading.is_throw:
        return None
    first, second = (pig.box for pig in reading.pigs)
    return _by_overlap(first.intersection(second).area / min(first.area, second.area), 0.65)


def by_outlines(reading: Reading) -> Contact | None:
    if not reading.is_throw:
        return None
    first, second = map(_filled, reading.pigs)
    shared, *areas = (int(mask.sum()) for mask in (first & second, first, second))
    return _by_overlap(shared / max(min(areas), 1), 0.35)


def _filled(pig: Pig) -> np.ndarray[tuple[int, int], np.dtype[np.uint8]]:
    canvas = np.zeros((256, 320), np.uint8)
    if pig.outline:
        ring = np.rint(pig.outline).astype(np.int32)
        cv2.fillPoly(canvas, [ring], (1,))
        cv2.polylines(canvas, [ring], True, (1,), 2)
    return canvas


def _by_overlap(share: float, heaped: float) -> Contact:
    if not share:
        return Contact.APART
    return Contact.STACKED if share > heaped else Contact.TOUCHING


METHODS: dict[str, Callable[[Reading], Contact | None]] = {
    "3D fit": lambda reading: reading.contact,
    "outlines": by_outlines,
    "boxes": by_boxes,
}


def table(trials: Sequence[Trial]) -> list[list[str]]:
    """The share called rightly, by kind of pair, method and camera angle."""
    kinds = {
        "touching": [t for t in trials if t.truth is Contact.TOUCHING],
        "stacked": [t for t in trials if t.truth is Contact.STACKED],
        "apart, outlines meet": [t for t in trials if t.outlines_meet and t.gap > 0.1],
    }
    rows = [["pairs", "method", *(f"{low}-{high}°" for low, high in BANDS), "all"]]
    for kind, some in kinds.items():
        groups = [[t for t in some if _band(t.angle) == band] for band in BANDS] + [some]
        rows.append([kind, "count", *(str(len(group)) for group in groups)])
        for name, method in METHODS.items():
            rights = [[method(t.reading) is t.truth for t in group] for group in groups]
            rows.append(["", name, *(f"{np.mean(r):.1%}" if r else "-" for r in rights)])
    return rows


def _band(angle: float) -> tuple[int, int]:
    return next((band for band in BANDS if angle < band[1]), BANDS[-1])
