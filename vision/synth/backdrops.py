"""Real photographs without pigs, as table tops and as cut-out clutter."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from vision.common.arrays import Pixels

# Public domain or CC0, and installed with scikit-image.
_ALWAYS_THERE = ("astronaut", "brick", "chelsea", "coffee", "coins", "grass", "gravel")
_LONGEST = 640
_SMALLEST_SWATCH = 90


@dataclass(frozen=True)
class Backdrops:
    photos: tuple[Pixels, ...] = ()
    cutouts: tuple[Pixels, ...] = ()
    """With a fourth channel, alpha."""
    hands: tuple[Pixels, ...] = ()
    """Likewise."""
    textures: tuple[Pixels, ...] = ()
    """Of wood, cloth and stone, with nothing on them."""

    @classmethod
    def load(
        cls, folders: Iterable[Path] = (), hands: Path | None = None, surfaces: Path | None = None
    ) -> "Backdrops":
        """scikit-image's photographs, and those under `folders` that are not named after pigs.

        `hands` holds hands on green. `surfaces` holds photos of tables, and sheets of swatches
        as WebP.
        """
        paths = [Path(str(files("skimage") / "data" / f"{name}.png")) for name in _ALWAYS_THERE]
        for folder in (*folders, *filter(None, [surfaces])):
            found = sorted(p for p in folder.rglob("*") if p.suffix in (".jpg", ".png"))
            paths += [p for p in found if not any(word in p.stem for word in ("pig", "boar"))]
        photos, cutouts = [], []
        for path in paths:
            with Image.open(path) as image:
                image.thumbnail((_LONGEST, _LONGEST))
                pixels = np.asarray(image.convert("RGBA"))
            if pixels[..., 3].min() == 255:
                photos.append(np.ascontiguousarray(pixels[..., :3]))
            elif pixels[..., 3].mean() > 40 and min(pixels.shape[:2]) > 24:
                cutouts.append(pixels)
        sheets = sorted(surfaces.rglob("*.webp")) if surfaces else []
        return cls(
            tuple(photo for photo in photos if min(photo.shape[:2]) > 100),
            tuple(cutouts),
            tuple(keyed_hands(hands)) if hands else (),
            tuple(swatch for sheet in sheets for swatch in _swatches(_rgb(sheet))),
        )


def keyed_hands(folder: Path) -> list[Pixels]:
    """Photos of hands on green, with the green made clear in a fourth channel."""
    return [_keyed(_rgb(path)) for path in sorted(folder.glob("*.jpg"))]


def _rgb(path: Path) -> Pixels:
    with Image.open(path) as image:
        return np.array(image.convert("RGB"))


def _keyed(photo: Pixels) -> Pixels:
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
