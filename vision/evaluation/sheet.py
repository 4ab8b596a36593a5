"""A contact sheet of mistakes."""

import io
import math
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from vision.common.arrays import Pixels
from vision.common.atomic import write_atomically
from vision.common.errors import SwineherdError
from vision.evaluation.matching import PictureResult
from vision.evaluation.report import Viewer, as_it_is
from vision.pictures import Picture, PictureError
from vision.pictures.annotate import CREAM, NIGHT, SURE, TOUCH, captioned
from vision.reading import Box

MOST_TILES = 60
_TILE, _COLUMNS, _GUTTER, _LETTERS = 280, 6, 8, 14


def write_sheet(file: Path, mistakes: Sequence[PictureResult], view: Viewer = as_it_is) -> None:
    """As JPEG, unless the name ends in .png. Raises SwineherdError."""
    content = io.BytesIO()
    kind = "PNG" if file.suffix.lower() == ".png" else "JPEG"
    Image.fromarray(contact_sheet(mistakes, view)).save(content, kind, quality=90)
    try:
        write_atomically(file, content.getvalue())
    except OSError as error:
        raise SwineherdError(f"cannot write {file}: {error.strerror}") from error


def contact_sheet(mistakes: Sequence[PictureResult], view: Viewer = as_it_is) -> Pixels:
    """True boxes are green and found ones red. Of many mistakes, it shows an even spread."""
    shown = mistakes[:: math.ceil(len(mistakes) / MOST_TILES) or 1]
    tiles = [_tile(result, view) for result in shown]
    columns = max(1, min(_COLUMNS, len(tiles)))
    width = _TILE + _GUTTER
    height = max((tile.height for tile in tiles), default=0) + _GUTTER
    rows = math.ceil(len(tiles) / columns)
    sheet = Image.new("RGB", (columns * width + _GUTTER, rows * height + _GUTTER), NIGHT)
    for number, tile in enumerate(tiles):
        row, column = divmod(number, columns)
        sheet.paste(tile, (_GUTTER + column * width, _GUTTER + row * height))
    legend = f"{len(shown)} of {len(mistakes)} mistakes. Green: labelled. Red: found."
    return np.asarray(captioned(sheet, [legend if mistakes else "No mistakes."], _LETTERS))


def _tile(result: PictureResult, view: Viewer) -> Image.Image:
    try:
        tile = _close_up(result, view)
    except PictureError:
        tile = Image.new("RGB", (_TILE, _TILE), CREAM)
    faults = [result.error] if result.error else result.faults[:3]
    asked = " (asked)" if result.reading.doubts else ""
    return captioned(tile, [result.example.path.name + asked, *faults], _LETTERS)


def _close_up(result: PictureResult, view: Viewer) -> Image.Image:
    picture, example = view(result.example)
    boxes = [(pig.box, SURE) for pig in example.pigs if pig.box]
    boxes += [(pig.box, TOUCH) for pig in result.reading.pigs]
    tile, place = close_up(picture, [box for box, _ in boxes], (_TILE, _TILE))
    for box, colour in boxes:
        ImageDraw.Draw(tile).rectangle(place(box), outline=colour)
    return tile


def close_up(
    picture: Picture, boxes: Sequence[Box], size: tuple[int, int]
) -> tuple[Image.Image, Callable[[Box], Box]]:
    """The part that holds the boxes, and what takes a box to its place there."""
    edges = np.array(boxes or [Box(0, 0, *picture.size)])
    span = Box(*edges[:, :2].min(axis=0), *edges[:, 2:].max(axis=0))
    zoom = min(size[0] / max(1.2 * span.width, 16), size[1] / max(1.2 * span.height, 16))
    reach = np.array(size) / zoom / 2
    window = Box(*span.centre - reach, *span.centre + reach)
    whole = Image.fromarray(picture.pixels(zoom))
    part = whole.crop(window.scaled(whole.width / picture.size[0]))

    def place(box: Box) -> Box:
        return Box(*((np.reshape(box, (2, 2)) - window[:2]) * zoom).ravel().tolist())

    return part.resize(size, Image.Resampling.BICUBIC), place
