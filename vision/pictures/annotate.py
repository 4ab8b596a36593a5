"""Draws a reading over its picture."""

import io
import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vision.common.arrays import Pixels
from vision.pictures import Picture
from vision.reading import Box, Contact, Pig, Point, Reading

LONGEST_SIDE = 1600
_SHORTEST_WIDTH = 640

Colour = tuple[int, int, int]
SURE: Colour = (127, 227, 180)
UNSURE: Colour = (255, 203, 71)
TOUCH: Colour = (255, 125, 110)
NIGHT: Colour = (12, 38, 33)
CREAM: Colour = (255, 246, 233)


def annotate(picture: Picture | Pixels, reading: Reading, caption: str = "") -> Pixels:
    """A copy with outlines, poses and the gap, above a strip with the caption and camera angle.

    Large pictures come out LONGEST_SIDE long, and thumbnails are enlarged to fit the words.
    """
    if not isinstance(picture, Picture):
        picture = Picture.from_pixels(picture)
    image = Image.fromarray(picture.fitted(LONGEST_SIDE))
    if (growth := _SHORTEST_WIDTH / max(image.size)) > 1:
        size = round(image.width * growth), round(image.height * growth)
        image = image.resize(size, Image.Resampling.BICUBIC)
    pen = _Pen(image, max(image.size) / max(picture.size))
    colour = UNSURE if reading.doubts else SURE
    for pig in reading.pigs:
        pen.outline(pig, colour)
    for pig in reading.pigs:
        pen.tag(_pig_words(pig), pig.box.scaled(pen.scale), colour)
    if reading.gap_at is not None and reading.gap is not None and reading.gap < 1:
        pen.ring(reading.gap_at, CREAM if reading.contact is Contact.APART else TOUCH)
    lines = [caption, _geometry_words(reading), *reading.doubts]
    return np.asarray(captioned(image, lines, pen.unit))


def to_jpeg(pixels: Pixels, quality: int = 88) -> bytes:
    content = io.BytesIO()
    Image.fromarray(pixels).save(content, "JPEG", quality=quality)
    return content.getvalue()


def captioned(image: Image.Image, lines: Sequence[str], height: int) -> Image.Image:
    """Above a strip of text, wrapped to the picture's width. `height` is that of the letters."""
    font, margin, step = _font(height), height // 2, round(height * 1.3)
    width = max(image.width, 12 * height)
    rows = [row for line in lines if line for row in _wrapped(line, font, width - 2 * margin)]
    if not rows:
        return image
    sheet = Image.new("RGB", (width, image.height + 2 * margin + step * len(rows)), NIGHT)
    sheet.paste(image, ((width - image.width) // 2, 0))
    draw = ImageDraw.Draw(sheet)
    for number, row in enumerate(rows):
        draw.text((margin, image.height + margin + number * step), row, CREAM, font)
    return sheet


class _Pen:
    def __init__(self, image: Image.Image, scale: float) -> None:
        self.scale = scale
        self.unit = max(14, max(image.size) // 48)
        self._frame = Box(0, 0, *image.size)
        self._draw = ImageDraw.Draw(image)
        self._tags: list[Box] = []

    def outline(self, pig: Pig, colour: Colour) -> None:
        left, top, right, bottom = pig.box
        points = pig.outline or ((left, top), (right, top), (right, bottom), (left, bottom))
        ring = [(x * self.scale, y * self.scale) for x, y in (*points, points[0])]
        width = max(2, min(self.unit // 7, round(pig.box.side * self.scale / 40)))
        self._draw.line(ring, NIGHT, width + 2, "curve")
        self._draw.line(ring, colour, width, "curve")

    def ring(self, at: Point, colour: Colour) -> None:
        centre = at[0] * self.scale, at[1] * self.scale
        self._draw.circle(centre, self.unit / 3, outline=colour, width=max(2, self.unit // 10))

    def tag(self, words: str, pig: Box, colour: Colour) -> None:
        """Above the pig, or else below it, or wherever it covers no other tag."""
        font, height = _font(self.unit), self.unit * 1.4
        width = font.getlength(words) + self.unit * 0.8
        left = max(0, min(pig.centre[0] - width / 2, self._frame.right - width))
        tops = (pig.top - height * 1.2, pig.bottom + height * 0.2, pig.top, pig.bottom - height)
        places = [Box(left, top, left + width, top + height) for top in tops]
        place = min(places, key=self._awkwardness)
        self._tags.append(place)
        self._draw.rounded_rectangle(place, height / 3, colour)
        self._draw.text(place.centre, words, NIGHT, font, "mm")

    def _awkwardness(self, place: Box) -> int:
        hidden = place.area - place.intersection(self._frame).area
        return round(hidden + sum(place.intersection(tag).area for tag in self._tags))


def _pig_words(pig: Pig) -> str:
    pose = pig.pose.value.replace("_", " ") if pig.pose else "leaning"
    return f"{pose} {math.floor(pig.confidence * 100)}%"


def _geometry_words(reading: Reading) -> str:
    parts = [str(reading.contact)] if reading.contact else []
    if reading.gap is not None:
        parts.append(f"gap {reading.gap:.2f} pig lengths")
    if reading.camera_angle is not None:
        parts.append(f"camera {reading.camera_angle:.0f}° above the table")
    return ", ".join(parts)


@lru_cache(maxsize=16)
def _font(height: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(height)


def _wrapped(
    line: str, font: ImageFont.FreeTypeFont | ImageFont.ImageFont, width: int
) -> list[str]:
    rows: list[str] = []
    for word in line.split():
        if rows and font.getlength(f"{rows[-1]} {word}") <= width:
            rows[-1] += f" {word}"
        else:
            rows.append(word)
    return rows
