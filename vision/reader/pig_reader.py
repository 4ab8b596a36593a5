"""From a picture to a Reading, whichever kind of model finds the pigs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from vision.common.arrays import Pixels
from vision.geometry.fixed_camera import FixedCamera
from vision.pictures import Picture
from vision.reader import quality
from vision.reader.own import OwnModel
from vision.reader.stock import StockModel
from vision.reading import Box, Pose, Reading, doubts
from vision.yolo.files import is_stock
from vision.yolo.network import StockNetwork


class PigSource(Protocol):
    """One kind of model, behind `PigReader`. Its readings doubt only the picture."""

    can_be_taught: bool

    def find(
        self, picture: Picture, pig_size: float | None, trusted: Sequence[Box]
    ) -> list[Box]: ...

    def read(
        self, picture: Picture, camera: FixedCamera, mirrored: bool | None, any_number: bool
    ) -> Reading: ...

    def read_at(
        self, picture: Picture, boxes: Sequence[Box], camera: FixedCamera, mirrored: bool | None, /
    ) -> Reading: ...

    def ranked(self, picture: Picture) -> Sequence[tuple[Box, Pose, float]] | None: ...


class PigReader:
    """Reads pictures with one model, the bundled one by default. Threads may share it.

    `model` is a model folder or a stock ultralytics model; or give a `source` that is loaded.
    Raises ModelError if the model cannot be loaded. Its methods may raise PictureError.
    """

    def __init__(
        self,
        model: Path | None = None,
        threads: int | None = None,
        *,
        source: PigSource | None = None,
    ) -> None:
        self._source = source or _load(Path(model) if model else None, threads)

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
        reading = self._source.read(picture, camera or FixedCamera(), mirrored, any_number)
        if reading.pigs:
            return _doubted(reading)
        untaught = quality.UNFAMILIAR if self._source.can_be_taught else None
        return Reading((), advice=quality.flaw(picture.fitted(quality.SIDE)) or untaught)

    def find(
        self, picture: Picture | Pixels, pig_size: float | None = None, trusted: Sequence[Box] = ()
    ) -> list[Box]:
        """Quicker if `pig_size`, the longer side of a pig's box in pixels, is roughly known.

        Quicker too for pigs that are `trusted` to lie where they were found before.
        """
        return sorted(self._source.find(_as_picture(picture), pig_size, trusted))

    def read_at(
        self,
        picture: Picture | Pixels,
        boxes: Sequence[Box],
        camera: FixedCamera | None = None,
        *,
        mirrored: bool | None = None,
    ) -> Reading:
        """Only the pigs in these boxes. Boxes that hold no pig are dropped."""
        picture, camera = _as_picture(picture), camera or FixedCamera()
        return _doubted(self._source.read_at(picture, boxes, camera, mirrored))

    def ranked(self, picture: Picture) -> Sequence[tuple[Box, Pose, float]] | None:
        """Boxes with poses and scores for mAP, if the model has fainter ones than `read` gives."""
        return self._source.ranked(picture)


def _load(model: Path | None, threads: int | None) -> PigSource:
    if model and is_stock(model):
        return StockModel(StockNetwork(model, threads), OwnModel(None, threads))
    return OwnModel(model, threads)


def _doubted(reading: Reading) -> Reading:
    """These come last of all, since they speak of left and right as the players see them."""
    return replace(reading, doubts=(*doubts.about_the_pigs(reading), *reading.doubts))


def _as_picture(picture: Picture | Pixels) -> Picture:
    return picture if isinstance(picture, Picture) else Picture.from_pixels(picture)
