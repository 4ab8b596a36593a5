"""Real hands and table tops, for the renderer to use."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from vision.common.arrays import Pixels
from vision.synth.backdrops import Backdrops

_SMALLEST_SWATCH = 90


def real_backdrops(folders: Iterable[Path], hands: Path, surfaces: Path) -> Backdrops:
    """`hands` holds hands on green; `surfaces`, photos of tables and WebP sheets of swatches."""
    sheets = sorted(surfaces.rglob("*.webp"))
    return replace(
        Backdrops.load([*folders, surfaces]),
        hands=tuple(_keyed(_rgb(path)) for path in sorted(hands.glob("*.jpg"))),
        textures=tuple(swatch for sheet in sheets for swatch in _swatches(_rgb(sheet))),
    )


def _rgb(path: Path) -> Pixels:
    with Image.open(path) as image:
        return np.array(image.convert("RGB"))


def _keyed(photo: Pixels) -> Pixels:
    """With the green made clear, in a fourth channel."""
    red, green, blue = photo.astype(np.float32).transpose(2, 0, 1)
    skin = cv2.erode((red > 0.85 * green).astype(np.uint8), np.ones((3, 3)))
    alpha = cv2.GaussianBlur(skin * np.float32(255), (0, 0), 0.8)
    # Skin is never greener than this; more is the backdrop's glow.
    despilled = np.minimum(green, 0.5 * (red + blue) + 6)
    return np.dstack([red, despilled, blue, alpha]).astype(np.uint8)


def _swatches(sheet: Pixels) -> list[Pixels]:
    """The squares on a white sheet, without their captions."""
    inked = (sheet.min(axis=2) < 245).astype(np.uint8)
    solid = cv2.morphologyEx(inked, cv2.MORPH_OPEN, np.ones((9, 9)))
    _, _, boxes, _ = cv2.connectedComponentsWithStats(solid)
    return [
        np.ascontiguousarray(sheet[top + 3 : top + height - 3, left + 3 : left + width - 3])
        for left, top, width, height, _ in boxes[1:].tolist()
        if min(width, height) > _SMALLEST_SWATCH and abs(width - height) < 6
    ]
