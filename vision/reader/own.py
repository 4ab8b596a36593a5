"""Swineherd's own networks and geometry, as a source of boxes, poses and contact."""

from collections.abc import Sequence
from pathlib import Path

from vision.common.bundled import bundled
from vision.geometry.contact import Judge, are_close
from vision.geometry.fixed_camera import FixedCamera
from vision.geometry.interpretation import interpret
from vision.networks.augmentation import refine
from vision.networks.calibration import Calibration
from vision.networks.cascade import Cascade
from vision.networks.classifier import Classifier, Prediction
from vision.networks.crops import Image
from vision.networks.detector import Detector
from vision.networks.manifest import FINDER, READER, Manifest
from vision.networks.session import Session
from vision.networks.verification import Verified, Verifier
from vision.pictures import Picture
from vision.reader import mirrors
from vision.reading import Box, Reading


class OwnModel:
    """A `PigSource`: a model folder, the bundled one by default. Raises ModelError."""

    can_be_taught = True

    def __init__(self, folder: Path | None = None, threads: int | None = None) -> None:
        manifest = Manifest.load(folder or bundled("models"))
        self._detector = Detector(Session(manifest, FINDER, threads))
        self._classifier = Classifier(Session(manifest, READER, threads))
        self._judge, self._calibration = Judge.load(manifest), Calibration.load(manifest)

    def find(self, picture: Picture, pig_size: float | None, trusted: Sequence[Box]) -> list[Box]:
        return self.cascade(picture, pig_size).find_boxes(trusted)

    def read(
        self, picture: Picture, camera: FixedCamera, mirrored: bool | None, any_number: bool
    ) -> Reading:
        cascade = self.cascade(mirrors.Flipped(picture) if mirrored else picture)
        found = cascade.find_all() if any_number else cascade.find_throw()
        return self._reading(picture, found, camera, mirrored)

    def read_at(
        self, picture: Picture, boxes: Sequence[Box], camera: FixedCamera, mirrored: bool | None
    ) -> Reading:
        if mirrored:
            boxes = [box.mirrored(picture.size[0]) for box in boxes]
        found = self.cascade(mirrors.Flipped(picture) if mirrored else picture).find_at(boxes)
        return self._reading(picture, found, camera, mirrored)

    def ranked(self, picture: Picture) -> None:
        """It reports only the pigs that it has verified."""

    def predict(self, picture: Image) -> list[Prediction]:
        """A throw's pigs as the networks leave them, before any geometry."""
        return self._refined(picture, self.cascade(picture).find_throw())

    def cascade(self, picture: Image, pig_size: float | None = None) -> Cascade:
        verifier = Verifier(self._calibration.evidence)
        return Cascade(self._detector, self._classifier, verifier, picture, pig_size)

    def _refined(self, picture: Image, found: Sequence[Verified]) -> list[Prediction]:
        pigs = [pig.prediction for pig in found]
        return refine(self._classifier, picture, pigs, close=len(pigs) == 2 and are_close(pigs))

    def _reading(
        self, picture: Image, found: Sequence[Verified], camera: FixedCamera, mirrored: bool | None
    ) -> Reading:
        """If the picture is said to be `mirrored`, the pigs were `found` in its flipped self."""
        if not found:
            return Reading(())
        flipped, width = mirrors.Flipped(picture), picture.size[0]
        pigs = self._refined(flipped if mirrored else picture, found)
        prior = camera.mirror_prior if mirrored is None else 0.0
        if mirrors.chance_mirrored(pigs, prior) > 0.5:
            # Geometry knows only the true pig, so the pigs are read again the true way round.
            pigs = self._classifier.predict_flipped(flipped, pigs)
            again = [pig._replace(prediction=seen) for pig, seen in zip(found, pigs, strict=True)]
            pigs, prior, mirrored = self._refined(flipped, again), 1 - prior, True
        reading = interpret(
            mirrors.agreeing(pigs, prior),
            [pig.is_sure and not pig.hidden for pig in found],
            Box(0, 0, *picture.size),
            camera.angle,
            self._judge,
            self._calibration,
        )
        return mirrors.flipped_back(reading, width) if mirrored else reading
