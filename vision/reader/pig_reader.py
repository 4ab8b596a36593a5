"""From a picture to a Reading: find the pigs, read their poses, judge contact."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from vision.common.arrays import Pixels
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
from vision.reader import mirrors, quality
from vision.reading import Box, Reading, doubts
from vision.reading.combining import combine
from vision.yolo.detector import StockDetector
from vision.yolo.files import is_stock
from vision.yolo.stock_reader import StockReader

__all__ = ["PigReader", "combine"]


class PigReader:
    """Reads pictures with one model, the bundled one by default. Threads may share it.

    Raises ModelError if the model cannot be loaded. Its methods may raise PictureError.
    """

    def __init__(self, model: Path | None = None, threads: int | None = None) -> None:
        self.stock: StockReader | None = None
        """Takes over, if the model is a stock ultralytics detector."""
        if model and is_stock(Path(model)):
            self.stock = StockReader(StockDetector(Path(model), threads), PigReader(None, threads))
            return
        manifest = Manifest.load(Path(model) if model else bundled("models"))
        self._detector = Detector(Session(manifest, FINDER, threads))
        self._classifier = Classifier(Session(manifest, READER, threads))
        self._judge, self._calibration = Judge.load(manifest), Calibration.load(manifest)

    def read(
        self,
        picture: Picture | Pixels,
        camera: FixedCamera | None = None,
        *,
        mirrored: bool | None = None,
        any_number: bool = False,
    ) -> Reading:
        """Whether the picture is `mirrored` is worked out, unless it is said.

        With `any_number` the search goes on past a throw's two pigs, for up to 50.
        """
        picture = _as_picture(picture)
        if self.stock:
            return self.stock.read(picture, camera, mirrored)
        cascade = self.cascade(mirrors.Flipped(picture) if mirrored else picture)
        found = cascade.find_all() if any_number else cascade.find_throw()
        if not found:
            return Reading((), advice=quality.why_no_pigs(picture.fitted(quality.SIDE)))
        return self._reading(picture, found, camera or FixedCamera(), mirrored)

    def find(
        self, picture: Picture | Pixels, pig_size: float | None = None, trusted: Sequence[Box] = ()
    ) -> list[Box]:
        """Quicker if `pig_size`, the longer side of a pig's box in pixels, is roughly known.

        Quicker too for pigs that are `trusted` to lie where they were found before.
        """
        picture = _as_picture(picture)
        if self.stock:
            return self.stock.find(picture)
        return sorted(self.cascade(picture, pig_size).find_boxes(trusted))

    def read_at(
        self,
        picture: Picture | Pixels,
        boxes: Sequence[Box],
        camera: FixedCamera | None = None,
        *,
        mirrored: bool | None = None,
    ) -> Reading:
        """Without the detector. Boxes that hold no pig are dropped."""
        picture = _as_picture(picture)
        if self.stock:
            return self.stock.read(picture, camera, mirrored, within=boxes)
        if mirrored:
            boxes = [box.mirrored(picture.size[0]) for box in boxes]
        found = self.cascade(mirrors.Flipped(picture) if mirrored else picture).find_at(boxes)
        return self._reading(picture, found, camera or FixedCamera(), mirrored)

    def cascade(self, picture: Image, pig_size: float | None = None) -> Cascade:
        verifier = Verifier(self._calibration.evidence)
        return Cascade(self._detector, self._classifier, verifier, picture, pig_size)

    def refined(self, picture: Image, found: Sequence[Verified]) -> list[Prediction]:
        pigs = [pig.prediction for pig in found]
        return refine(self._classifier, picture, pigs, close=len(pigs) == 2 and are_close(pigs))

    def _reading(
        self, picture: Image, found: Sequence[Verified], camera: FixedCamera, mirrored: bool | None
    ) -> Reading:
        """If the picture is said to be `mirrored`, the pigs were `found` in its flipped self."""
        if not found:
            return Reading(())
        flipped, width = mirrors.Flipped(picture), picture.size[0]
        pigs = self.refined(flipped if mirrored else picture, found)
        prior = camera.mirror_prior if mirrored is None else 0.0
        if mirrors.chance_mirrored(pigs, prior) > 0.5:
            # Geometry knows only the true pig, so the pigs are read again the true way round.
            pigs = self._classifier.predict_flipped(flipped, pigs)
            again = [pig._replace(prediction=seen) for pig, seen in zip(found, pigs, strict=True)]
            pigs, prior, mirrored = self.refined(flipped, again), 1 - prior, True
        reading = interpret(
            mirrors.agreeing(pigs, prior),
            [pig.is_sure and not pig.hidden for pig in found],
            Box(0, 0, *picture.size),
            camera.angle,
            self._judge,
            self._calibration,
        )
        if mirrored:
            reading = mirrors.flipped_back(reading, width)
        # Last, since they speak of left and right as the players see them.
        return replace(reading, doubts=(*doubts.about_the_pigs(reading), *reading.doubts))


def _as_picture(picture: Picture | Pixels) -> Picture:
    return picture if isinstance(picture, Picture) else Picture.from_pixels(picture)
