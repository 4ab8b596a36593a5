"""Readings whose poses are a stock model's, and whose contact is our geometry's."""

from collections.abc import Sequence
from dataclasses import replace

from vision.geometry.fixed_camera import FixedCamera
from vision.networks.crops import Image
from vision.pictures import Picture
from vision.reader.mirrors import Flipped
from vision.reader.own import OwnModel
from vision.reading import Box, Contact, Pig, Pose, Reading, doubts
from vision.yolo.detector import PoseDetection, StockClassifier, StockDetector
from vision.yolo.network import StockNetwork

_SAME_PIG = 0.3
_SURE_OF_PIG = 0.5
_ABOUT_THE_VIEW = (doubts.POOR_FIT, doubts.TOO_SMALL, doubts.CUT_OFF)
_OVERLAPPING_YET_APART = 0.7
"""The chance that pigs are apart if their boxes meet, when nothing else is known of them."""


class StockModel:
    """A `PigSource`. `bundled` gives landmarks and outlines, for the 3D fit.

    It also gives the boxes for a stock classifier.
    """

    can_be_taught = False

    def __init__(self, network: StockNetwork, bundled: OwnModel) -> None:
        def find(picture: Image) -> list[tuple[Box, float]]:
            pigs, frame = bundled.cascade(picture).find_all(), Box(0, 0, *picture.size)
            return [(pig.prediction.box.intersection(frame), pig.probability) for pig in pigs]

        self._bundled = bundled
        self._detector = (
            StockClassifier(network, find) if network.classifies else StockDetector(network)
        )

    def find(self, picture: Picture, pig_size: float | None, trusted: Sequence[Box]) -> list[Box]:
        return [found.box for found in self._detect(picture)]

    def read(
        self, picture: Picture, camera: FixedCamera, mirrored: bool | None, any_number: bool
    ) -> Reading:
        return self.read_at(picture, None, camera, mirrored)

    def ranked(self, picture: Picture) -> list[tuple[Box, Pose, float]] | None:
        return self._detector.ranked(picture)

    def read_at(
        self,
        picture: Picture,
        within: Sequence[Box] | None,
        camera: FixedCamera,
        mirrored: bool | None,
    ) -> Reading:
        found = self._detect(picture, bool(mirrored), within)
        if not found:
            return Reading(())
        boxes = [one.box for one in found]
        ours = self._bundled.read_at(picture, boxes, camera, mirrored)
        if ours.mirrored and not mirrored:
            # The detector was taught true pigs only, so it looks again the true way round.
            again = self._detect(picture, True, boxes)
            found = again if len(again) == len(found) else found
        return _merged(found, ours)

    def _detect(
        self, picture: Picture, mirrored: bool = False, within: Sequence[Box] | None = None
    ) -> list[PoseDetection]:
        found = self._detector.detect(Flipped(picture) if mirrored else picture)
        if mirrored:
            found = [replace(one, box=one.box.mirrored(picture.size[0])) for one in found]
        if within is not None:
            found = [found[k] for k in _matches(within, [one.box for one in found]).values()]
        posed = [one for one in found if one.posed]
        # Some datasets draw an Oinker as a third box round both pigs.
        return posed if len(posed) > 1 else found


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
    twins = [ours.pigs[matches[k]] if k in matches else None for k in range(len(found))]
    if len(found) == 2 and not (ours.is_throw and all(twins)):
        twins = [twin and replace(twin, touching=False) for twin in twins]  # It touches a third.
    pigs = [_pig(one, twin) for one, twin in zip(found, twins, strict=True)]
    worries = [doubt for doubt in _ABOUT_THE_VIEW if doubt in ours.doubts]
    faint = any(one.score < _SURE_OF_PIG for one in found)
    if ours.is_throw and len(found) == len(matches) == 1 and pigs[0].touching:
        # A detector takes a heap for one pig, and has no class for a pig that leans.
        pigs, faint = [*pigs, ours.pigs[1 - matches[0]]], True
    pigs.sort(key=lambda pig: pig.box.centre)
    reading = Reading(tuple(pigs), camera_angle=ours.camera_angle, mirrored=ours.mirrored)
    if reading.is_throw and ours.is_throw and all(twins):
        reading = replace(ours, pigs=reading.pigs)
    elif reading.is_throw:
        reading = _judged_by_boxes(reading)
    worries += [doubts.NO_PIG] if faint else []
    return replace(reading, doubts=tuple(worries))


def _pig(found: PoseDetection, ours: Pig | None) -> Pig:
    pose: Pose = max(found.chances, key=found.chances.__getitem__)
    sure = found.chances[pose] >= doubts.SURE_OF_POSE and found.score >= _SURE_OF_PIG
    pig = Pig(pose, found.chances[pose], found.box, found.chances, sure=sure)
    if ours is None:
        return pig
    if ours.touching and not found.posed:
        pig = replace(pig, pose=None, confidence=found.score)
    return replace(pig, outline=ours.outline, landmarks=ours.landmarks, touching=ours.touching)


def _judged_by_boxes(reading: Reading) -> Reading:
    """For pigs so unlike ours that the bundled networks cannot place their landmarks."""
    first, second = (pig.box for pig in reading.pigs)
    between = first.intersection(second)
    gap = max(-between.width, -between.height) / max(first.side, second.side)
    if gap > 0:
        return replace(reading, contact=Contact.APART, gap=gap, gap_at=between.centre)
    return replace(reading, contact=Contact.APART, contact_confidence=_OVERLAPPING_YET_APART)
