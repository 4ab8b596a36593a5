"""Measures contact end to end on rendered pairs, beside judging by boxes and by outlines."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np

from measuring.common import heading, row
from vision.geometry.contact import PLAINLY_APART
from vision.reader import PigReader
from vision.reading import Contact, Pig, Reading, doubts
from vision.synth.sets import close_shot, shot_of, thrown, unseen_studio
from vision.synth.studio import Shot

_WORKERS = 2
"""Each has its own seed, so the figures depend on this."""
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


def contact(pairs: int = 1000, throws: int = 2000, model: Path | None = None) -> None:
    """Oinker and Piggyback on close pairs and scattered throws, and the time of the 3D fit."""
    with ProcessPoolExecutor(_WORKERS, get_context("spawn")) as pool:
        work = partial(_trials, model, pairs // _WORKERS, throws // _WORKERS)
        shares = list(pool.map(work, range(_WORKERS)))
    close, near = ([t for share in shares for t in share[k]] for k in (0, 1))
    _show_methods(close)
    for truth in (Contact.TOUCHING, Contact.STACKED):
        some = [t for t in close if t.truth is truth]
        missed = sum(t.scored and t.reading.contact is Contact.APART for t in some)
        lost = sum(not t.reading.is_throw for t in some)
        print(f"Of {len(some)} {truth}: {missed} scored as apart, {lost} not seen as two pigs.")
    angles = [abs(t.reading.camera_angle - t.angle) for t in close if t.reading.camera_angle]
    gaps = [abs(t.reading.gap - t.gap) for t in close if t.reading.gap and t.gap]
    print(f"Median error: {np.median(angles):.1f} degrees, {np.median(gaps):.3f} lengths of gap.")
    false = sum(t.scored and t.reading.contact is not Contact.APART for t in near)
    unsure = sum(t.unsure_of_contact for t in near)
    print(
        f"Of {throws} scattered throws, {len(near)} were near enough to photograph:"
        f" {false} scored as a false Oinker or Piggyback, {unsure} unsure about contact."
    )
    _time_close_pairs(PigReader(model), min(pairs, 40))


def _trials(
    model: Path | None, pairs: int, throws: int, seed: int
) -> tuple[list[Trial], list[Trial]]:
    """Close pairs; and of throws over 10 by 10 pig lengths, those near enough to be mistaken."""
    cv2.setNumThreads(1)
    reader, rng = PigReader(model, threads=1), np.random.default_rng([seed, 7])

    def trial(shot: Shot) -> Trial:
        lying, meet = shot.layout, bool((shot.mask(0) & shot.mask(1)).any())
        truth = lying.contact or Contact.APART
        return Trial(truth, lying.gap or 0, shot.angle, meet, reader.read(shot.pixels))

    close = [trial(shot_of("close", seed, number)) for number in range(pairs)]
    scattered = (thrown(unseen_studio(), rng) for _ in range(throws))
    near = (lying for lying in scattered if (lying.gap or 0) < _OUT_OF_REACH)
    return close, [trial(close_shot(unseen_studio(), rng, lying)) for lying in near]


def _time_close_pairs(reader: PigReader, count: int) -> None:
    times = []
    for number in range(count):
        pixels = shot_of("close", 99, number).pixels
        began = time.perf_counter()
        reading = reader.read(pixels)
        if reading.is_throw and (reading.gap or 0) < PLAINLY_APART:
            times.append(time.perf_counter() - began)
    print(f"A close pair takes {1000 * np.median(times):.0f} ms, the median of {len(times)}.")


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


def _show_methods(trials: Sequence[Trial]) -> None:
    """The share called rightly, by kind of pair, method and camera angle."""
    kinds = {
        "touching": [t for t in trials if t.truth is Contact.TOUCHING],
        "stacked": [t for t in trials if t.truth is Contact.STACKED],
        "apart, outlines meet": [t for t in trials if t.outlines_meet and t.gap > 0.1],
    }
    heading("pairs", "method", *(f"{low}-{high}°" for low, high in BANDS), "all")
    for kind, some in kinds.items():
        groups = [[t for t in some if _band(t.angle) == band] for band in BANDS] + [some]
        row(kind, "count", *map(len, groups))
        for name, method in METHODS.items():
            rights = [[method(t.reading) is t.truth for t in group] for group in groups]
            row("", name, *(f"{np.mean(right):.1%}" if right else "-" for right in rights))


def _band(angle: float) -> tuple[int, int]:
    return next((band for band in BANDS if angle < band[1]), BANDS[-1])
