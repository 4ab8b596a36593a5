"""A pig's skin, paint and wear."""

import colorsys
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from vision.common.arrays import Floats
from vision.reading.anatomy import LANDMARKS, Triple
from vision.synth.mesh import Finish, single
from vision.synth.mould import Detail, sculpture

_SKINS = (
    (240, 190, 150),  # peach
    (235, 165, 150),  # salmon
    (230, 150, 160),  # pink
    (205, 150, 110),  # tan
    (240, 220, 190),  # cream
    (190, 150, 150),  # greyish mauve
    (215, 135, 85),  # aged orange
    (245, 195, 185),  # pale pink
)
_WEAR_PATTERNS = 120


def linear(colour: Triple | Floats) -> Floats:
    """From 0-255 to linear light. The renderer's gamma is 2, which is cheap to undo."""
    return single((np.asarray(colour) / 255) ** 2)


def from_hsv(hue: float, saturation: float, value: float) -> Floats:
    return single(np.square(colorsys.hsv_to_rgb(hue % 1, saturation, value)))


def any_colour(rng: np.random.Generator) -> Floats:
    return from_hsv(rng.random(), rng.random() ** 1.3, rng.uniform(0.12, 1))


def skin_colour(rng: np.random.Generator) -> Floats:
    a, b = np.array(_SKINS)[rng.integers(len(_SKINS), size=2)]
    return linear(np.clip(a + (b - a) * rng.random() + rng.normal(0, 5, 3), 0, 255))


@dataclass(frozen=True, eq=False)
class Paint:
    skin: Floats
    hooves: Floats
    stain: Floats
    wear: int
    """The seed of what has rubbed off, and of where the skin is stained."""
    finish: Finish

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Paint":
        skin = skin_colour(rng)
        if rng.random() < 0.08:
            skin = from_hsv(rng.uniform(0.76, 1.76), rng.uniform(0, 0.8), rng.uniform(0.45, 1))
        hooves = from_hsv(rng.uniform(0.83, 0.99), rng.uniform(0.4, 0.9), rng.uniform(0.4, 0.95))
        stain = skin * rng.uniform((0.75, 0.65, 0.45), (1.05, 1.1, 1.15))
        finish = Finish(rng.uniform(0, 0.8) ** 2, rng.uniform(6, 40), rng.uniform(0.05, 0.8))
        return cls(skin, hooves, stain, int(rng.integers(_WEAR_PATTERNS)), finish)

    def albedo(self, detail: Detail, foam: bool) -> Floats:
        palette = single([self.skin, self.stain, self.hooves, (0.012, 0.011, 0.013)])
        return np.asarray(_coverage(self.wear, detail, foam) @ palette)


def _mottle(points: Floats, rng: np.random.Generator, frequency: float) -> Floats:
    """Smooth noise over a surface, from about -1 to 1."""
    waves = np.sin(points @ single(rng.normal(0, frequency, (3, 6))) + single(rng.random(6) * 7))
    return np.asarray(waves.sum(axis=1) / 3)


@lru_cache(maxsize=512)
def _coverage(wear: int, detail: Detail, foam: bool) -> Floats:
    """The share of skin, stain, hoof paint and black at each vertex."""
    rng = np.random.default_rng([wear, 2])
    points = sculpture(detail, foam).vertices
    x, y, z = points.T

    def within(margin: Floats) -> Floats:
        return np.asarray(np.clip(margin / detail.value + 0.5, 0, 1))

    def spot(at: tuple[float, float], radius: float) -> Floats:
        return within(radius - np.hypot(x - at[0], z - at[1]))

    dot_x, _, dot_z = LANDMARKS["dot"] + rng.normal(0, 0.014, 3)
    dot = spot((dot_x, dot_z), rng.uniform(0.034, 0.054)) * (y < 0)
    dot *= rng.choice([1, 0.93, 0.75, 0.4], p=[0.6, 0.25, 0.1, 0.05])
    eyes = spot((0.352, 0.462), rng.uniform(0.012, 0.034)) * (abs(y) > 0.04) * (abs(y) < 0.125)
    eyes *= rng.choice([1, 0.7, 0.2], p=[0.6, 0.25, 0.15])
    hooves = within(rng.uniform(0.004, 0.045) - z) * (rng.random() < 0.75)
    snout = within((x - 0.455) * 0.92 - (z - 0.378) * 0.38 - rng.uniform(0.008, 0.024)) * (x > 0.42)
    lip = within(x - 0.39) * (z < 0.29) * (rng.random() < 0.6)
    painted = np.maximum(hooves, np.maximum(snout, lip) * (rng.random() < 0.8))
    painted *= np.clip((_mottle(points, rng, 25) + rng.uniform(-0.3, 1.6)) * 4, 0, 1)

    stain = np.clip(_mottle(points, rng, rng.uniform(2, 7)) + rng.uniform(-0.5, 0.5), 0, 1)
    grime = np.clip(_mottle(points, rng, 30) - 1.0, 0, 0.3) * (rng.random() < 0.15)
    seam = within(0.002 - abs(z - 0.38 - 0.05 * np.sin(9 * x))) * rng.uniform(0, 0.25)
    black = np.max([dot, eyes, grime, seam], axis=0)
    bare = (1 - black) * (1 - painted)
    return single(np.stack([bare * (1 - stain), bare * stain, (1 - black) * painted, black], 1))
