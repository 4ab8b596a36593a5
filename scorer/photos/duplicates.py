"""Flags photos that show a throw again: a HEIC and its JPEG, an edit, or a burst."""

import math
import os
from datetime import datetime

from scorer.photos.records import Record
from vision.pictures.fingerprints import SAME, Fingerprint, FingerprintIndex

_SAME_SPACING = 0.15
"""How far a crop, a turn or a filter can change the pigs' distance, as a share of it."""

_Poses = tuple[str, ...]


class Duplicates:
    def __init__(self) -> None:
        self._fingerprints = FingerprintIndex(most=200)
        self._originals: list[tuple[str | None, _Poses]] = []
        self._shots: dict[tuple[str, datetime, _Poses], tuple[str | None, float]] = {}

    def original_of(self, record: Record, fingerprint: Fingerprint) -> str | None:
        """The first file that showed this throw; None if this is the one."""
        poses = tuple(sorted(pig.pose or "" for pig in record.pigs))
        for number, correlation in sorted(self._fingerprints.matches(fingerprint).items()):
            file, its_poses = self._originals[number]
            if record.time_s is not None and file == record.file:
                continue  # Within a video, the watcher has already told the throws apart.
            # One pig often falls as it once did, so only a burst's next shot may be a near match.
            may_be_burst = fingerprint.pigs != 1 or number == len(self._originals) - 1
            # A pig turned over where it lay looks much the same at this size.
            if correlation >= SAME or (may_be_burst and poses == its_poses):
                return file
        if original := self._edited_from(record, poses, math.hypot(*fingerprint.layout)):
            return original
        self._fingerprints.add(fingerprint)
        self._originals.append((record.file, poses))
        return None

    def _edited_from(self, record: Record, poses: _Poses, spacing: float) -> str | None:
        """An edit may look quite different, but it keeps its folder and its capture time."""
        if record.taken is None or len(poses) < 2:
            return None
        shot = os.path.dirname(record.file or ""), record.taken, poses  # noqa: PTH120
        file, its_spacing = self._shots.setdefault(shot, (record.file, spacing))
        alike = math.isclose(spacing, its_spacing, rel_tol=_SAME_SPACING)
        return file if alike and file != record.file else None
