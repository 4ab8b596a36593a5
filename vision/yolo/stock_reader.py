"""Readings whose boxes and poses are a stock detector's, and whose contact is our geometry's."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from vision import doubts
from vision.geometry.fixed_camera import FixedCamera
from vision.pictures import Picture
from vision.reading import Box, Contact, Pig, Pose, Reading
from vision.yolo.detector import PoseDetection, StockDetector

if TYPE_CHECKING:
    from vision.reader import PigReader

_SAME_PIG = 0.3
_SURE_OF_PIG = 0.5
_OVERLAPPING_YET_APART = 0.7
"""The chance that pigs are apart if their boxes meet, when nothing else is known of them."""


class StockReader:
    """What `PigReader` hands over to. `bundled` gives landmarks and outlines, for the 3D fit."""

    def __init__(self, detector: StockDetector, bundled: "PigReader") -> None:
        self.detector, self._bundled = detector, bundled

    def find(self, picture: Picture) -> list[Box]:
        return sorted(found.box for found in _pigs_among(self.detector.detect(picture)))

    def read(
        self,
        picture: Picture,
        camera: FixedCamera | None = None,
        mirrored: bool | None = None,
        within: Sequence[Box] | None = None,
    ) -> Reading:
        """With `within`, only the pigs that lie in those boxes."""
        found = _pigs_among(self.detector.detect(picture), within)
        if not found:
            return Reading(())
        return _merged(found, self._bundled.read_at(picture, [one.box for one in found], camera))


def _pigs_among(
    found: Sequence[PoseDetection], within: Sequence[Box] | None = None
) -> list[PoseDetection]:
    if within is not None:
        found = [found[k] for k in _matches(within, [one.box for one in found]).values()]
    posed = [one for one in found if one.posed]
    # Some datasets draw an Oinker as a third box round both pigs.
    return posed if len(posed) > 1 else list(found)


def _matches(ones: Sequence[Box], others: Sequence[Box]) -> dict[int, int]:
    """One to one, the greatest overlaps first."""
    overlaps = [(a.iou(b), i, j) for i, a in enumerate(ones) for j, b in enumerate(others)]
    matches: dict[int, int] = {}
    for overlap, i, j in sorted(overlaps, reverse=True):
        if overlap > _SAME_PIG and i not in matches and j not in matches.values():
            matches[i] = j
    return matches


def _merged(found: Sequence[PoseDetection], ours: Reading) -> Reading:
    matches = _matches([one.box for one in found], [pig.box for pig in ours.pigs])
    in_contact = ours.contact in (Contact.TOUCHING, Contact.STACKED)
    pigs = [
        _pig(one, ours.pigs[matches[k]] if k in matches else None, in_contact)
        for k, one in enumerate(found)
    ]
    sure = all(one.score >= _SURE_OF_PIG for one in found)
    if in_contact and len(found) == 1:
        # A detector takes a heap for one pig, and has no class for a pig that leans.
        partners = [pig for k, pig in enumerate(ours.pigs) if k not in matches.values()]
        pigs, sure = [*pigs, *partners][-2:], False
    in_order = tuple(sorted(pigs, key=lambda pig: pig.box.centre))
    if len(pigs) != 2:
        return Reading(in_order, camera_angle=ours.camera_angle)
    if not ours.is_throw or len(matches) < len(found):
        ours = _by_boxes(*in_order)
    contact = ours.contact or Contact.APART
    stale = doubts.about_the_throw(ours.pigs, contact, ours.contact_confidence)
    worries = doubts.about_the_throw(in_order, contact, ours.contact_confidence)
    worries += [doubt for doubt in ours.doubts if doubt not in (*stale, doubts.NO_PIG)]
    return replace(ours, pigs=in_order, doubts=(*worries, *([] if sure else [doubts.NO_PIG])))


def _pig(found: PoseDetection, ours: Pig | None, in_contact: bool) -> Pig:
    pose: Pose = max(found.chances, key=found.chances.__getitem__)
    pig = Pig(pose, found.chances[pose], found.box, found.chances)
    if in_contact and not found.posed:
        pig = replace(pig, pose=None, confidence=found.score)
    return replace(pig, outline=ours.outline, landmarks=ours.landmarks) if ours else pig


def _by_boxes(first: Pig, second: Pig) -> Reading:
    """For pigs so unlike ours that the bundled networks cannot place their landmarks."""
    between = first.box.intersection(second.box)
    gap = max(-between.width, -between.height) / max(first.box.side, second.box.side)
    if gap > 0:
        return Reading((first, second), Contact.APART, gap=gap, gap_at=between.centre)
    return Reading((first, second), Contact.APART, _OVERLAPPING_YET_APART)
