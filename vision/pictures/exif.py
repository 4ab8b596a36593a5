"""Which way up a photo is and when it was taken. Broken metadata counts as none."""

import re
from datetime import datetime
from typing import NamedTuple

from PIL import Image

from vision.pictures.formats import DAMAGE

_ORIENTATION, _CHANGED, _DETAILS = 0x0112, 0x0132, 0x8769
_TAKEN, _TAKEN_ZONE, _TAKEN_FRACTION = 0x9003, 0x9011, 0x9291
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class Exif(NamedTuple):
    orientation: int = 1
    taken: datetime | None = None

    @property
    def turn(self) -> Image.Transpose | None:
        """What brings the stored pixels upright."""
        return _TURNS.get(self.orientation)

    @property
    def sideways(self) -> bool:
        return self.orientation >= 5


def read_exif(image: Image.Image) -> Exif:
    try:
        # The base method, because the PNG reader's own decodes the whole picture first.
        tags = Image.Image.getexif(image)
        orientation = tags.get(_ORIENTATION)
    except DAMAGE:
        return Exif()
    # These two readers turn the pixels themselves.
    if orientation not in _TURNS or image.format in ("TIFF", "HEIF"):
        orientation = 1
    try:
        return Exif(int(orientation), _taken(tags))
    except DAMAGE:
        return Exif(int(orientation))


def _taken(tags: Image.Exif) -> datetime | None:
    details = tags.get_ifd(_DETAILS)
    parts = re.findall("[0-9]+", str(details.get(_TAKEN) or tags.get(_CHANGED) or ""))
    if len(parts) < 6:
        return None
    text = "{}-{}-{}T{}:{}:{}".format(*parts)
    if fraction := re.match("[0-9]{1,6}", str(details.get(_TAKEN_FRACTION, ""))):
        text += f".{fraction[0]}"
    if zone := re.match("[+-][0-9]{2}:[0-9]{2}", str(details.get(_TAKEN_ZONE, ""))):
        text += zone[0]
    return datetime.fromisoformat(text)
