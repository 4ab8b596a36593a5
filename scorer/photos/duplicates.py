"""Finds photos that show a throw again: a HEIC and its JPEG, an edit, or a burst."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from scorer.photos.records import Record
from vision.pictures.fingerprints import SAME, Fingerprint, FingerprintIndex
from vision.reading import Pig, Reading

_SAME_SPACING = 0.15
"""How far a crop, a turn or a filter can change the pigs' distance, as a share of it."""

_Poses = tuple[str, ...]


class Shot(NamedTuple):
    """A photo, or one throw of a video."""

    seen: Record
    """As the model read it."""
    label: Reading | None = None
    """As the user settled it."""
    fingerprint: Fingerprint | None = None

    @property
    def record(self) -> Record:
        if self.label is None:
            return self.seen
        return replace(self.seen, reading=self.label, error=None, corrected=True)


class Duplicates:
    def __init__(self) -> None:
        self._fingerprints = FingerprintIndex(most=200)
        self._originals: list[Record] = []
        self._shots: dict[tuple[str, datetime, _Poses], tuple[Record, float]] = {}

    def original_of(self, record: Record, fingerprint: Fingerprint | None) -> Record | None:
        """The first record that showed this throw; None if this is the one."""
        if fingerprint is None:
            return None
        for number, correlation in sorted(self._fingerprints.matches(fingerprint).items()):
            earlier = self._originals[number]
            if record.time_s is not None and earlier.file == record.file:
                continue  # Within a video, the watcher has already told the throws apart.
            # One pig often falls as it once did, so only a burst's next shot may be a near match.
            may_be_burst = fingerprint.pigs != 1 or number == len(self._originals) - 1
            # A pig turned over where it lay looks much the same at this size.
            if correlation >= SAME or (may_be_burst and _poses(record) == _poses(earlier)):
                return earlier
        if original := self._edited_from(record, math.hypot(*fingerprint.layout)):
            return original
        self._fingerprints.add(fingerprint)
        self._originals.append(record)
        return None

    def _edited_from(self, record: Record, spacing: float) -> Record | None:
        """An edit may look quite different, but it keeps its folder and its capture time."""
        if record.taken is None or len(record.pigs) < 2:
            return None
        shot = os.path.dirname(record.file or ""), record.taken, _poses(record)  # noqa: PTH120
        earlier, its_spacing = self._shots.setdefault(shot, (record, spacing))
        alike = math.isclose(spacing, its_spacing, rel_tol=_SAME_SPACING)
        return earlier if alike and earlier.file != record.file else None


def with_labels_shared(shots: Sequence[Shot]) -> Iterator[Shot]:
    """A copy that has no label of its own takes that of the first labelled copy."""
    duplicates, labelled = Duplicates(), dict[int, Shot]()
    throws = [id(duplicates.original_of(one.seen, one.fingerprint) or one.seen) for one in shots]
    for throw, shot in zip(throws, shots, strict=True):
        if shot.label:
            labelled.setdefault(throw, shot)
    for throw, shot in zip(throws, shots, strict=True):
        twin = labelled.get(throw, shot)
        if twin.label and not shot.label:
            shot = shot._replace(label=_moved(twin.label, twin.seen.pigs, shot.seen.pigs))
        yield shot


def _moved(label: Reading, there: Sequence[Pig], here: Sequence[Pig]) -> Reading:
    """The label with the boxes of this copy, which may be scaled, cropped or turned.

    The model saw the pigs `there` in the labelled copy. A pig that it missed keeps its box.
    """
    pigs, left = [], list(here)
    for pig in label.pigs:
        seen = max(there, key=lambda other: other.box.iou(pig.box), default=None)
        if left and seen and seen.box.iou(pig.box):
            twin = next((other for other in left if other.pose is seen.pose), left[0])
            left.remove(twin)
            pig = replace(pig, box=twin.box)
        pigs.append(pig)
    return replace(label, pigs=tuple(sorted(pigs, key=lambda pig: pig.box.centre)))


def _poses(record: Record) -> _Poses:
    return tuple(sorted(pig.pose or "" for pig in record.pigs))
