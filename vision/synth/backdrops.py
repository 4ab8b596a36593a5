"""Real photographs without pigs, as table tops and as cut-out clutter."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np
from PIL import Image

from vision.common.arrays import Pixels

# Public domain or CC0, and installed with scikit-image.
_ALWAYS_THERE = ("astronaut", "brick", "chelsea", "coffee", "coins", "grass", "gravel")
_LONGEST = 640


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
    def load(cls, folders: Iterable[Path] = ()) -> "Backdrops":
        """scikit-image's photographs, and those under `folders` that are not named after pigs."""
        paths = [Path(str(files("skimage") / "data" / f"{name}.png")) for name in _ALWAYS_THERE]
        for folder in folders:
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
        large = (photo for photo in photos if min(photo.shape[:2]) > 100)
        return cls(tuple(large), tuple(cutouts))
