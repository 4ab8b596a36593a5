"""Table tops: wood, cloth, felt, stone, paper, plastic and patterns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from vision.common.arrays import Floats, Pixels
from vision.synth.lettering import scribble
from vision.synth.paint import any_colour, from_hsv, skin_colour

Rng = np.random.Generator


@dataclass(frozen=True, eq=False)
class Tabletop:
    texture: Pixels
    """Repeats, mirrored, across the table."""
    texel: float = 0.02
    """The width of one of the texture's pixels, in pig lengths."""
    turn: float = 0.0
    offset: tuple[float, float] = (0.0, 0.0)
    gloss: float = 0.0
    """From 0 for felt to 1 for a top that glares and mirrors the pigs."""


def _noise(rng: Rng, size: int, across: float, along: float | None = None) -> Floats:
    """Smooth noise of about unit deviation, with features of the given size in pixels."""
    cells = (int(size / across) + 2, int(size / (along or across)) + 2)
    coarse = rng.standard_normal(cells, np.float32)
    return np.asarray(cv2.resize(coarse, (size, size), interpolation=cv2.INTER_CUBIC), np.float32)


def _clouds(rng: Rng, size: int, largest: float) -> Floats:
    return np.asarray(sum(_noise(rng, size, max(largest / 2**k, 1)) / 1.5**k for k in range(5)))


def _mix(a: Floats, b: Floats, share: Floats) -> Floats:
    return np.asarray(a + (b - a) * np.clip(share, 0, 1)[..., None])


def _base(rng: Rng) -> Floats:
    """A table's colour, with the usual gamma. A fifth are close to a pig's own."""
    pick = rng.random()
    if pick < 0.2:
        return np.sqrt(skin_colour(rng)) * rng.uniform(0.7, 1.05)
    if pick < 0.55:
        return np.sqrt(from_hsv(rng.random(), rng.uniform(0, 0.12), rng.uniform(0.1, 1)))
    return np.sqrt(any_colour(rng))


def _wood(rng: Rng, size: int) -> Floats:
    hue, saturation = rng.uniform(0.01, 0.11), rng.uniform(0.25, 0.75)
    light = np.sqrt(from_hsv(hue, saturation, rng.uniform(0.3, 0.95)))
    rows = np.arange(size, dtype=np.float32)[:, None]
    rings = (rows / rng.uniform(5, 40) + _noise(rng, size, 60, 220) * rng.uniform(0.2, 1.6)) % 1
    grain = rings**3 * rng.random() + _noise(rng, size, 1.5, 40) * rng.uniform(0.05, 0.3) + 0.2
    wood = _mix(light, light**1.5 * rng.uniform(0.4, 0.85), grain)
    if rng.random() < 0.4:
        width = int(rng.integers(40, 200))
        for top in range(int(rng.integers(width)), size, width):
            wood[top:] *= rng.uniform(0.88, 1.12)
            wood[top : top + 2] *= 0.4
    return wood


def _cloth(rng: Rng, size: int) -> Floats:
    thread = np.sin(np.arange(size, dtype=np.float32) * rng.uniform(0.5, 2))
    weave = (
        thread[:, None] * thread + _noise(rng, size, 1.5, 20) / 2 + _noise(rng, size, 20, 1.5) / 2
    )
    folds = _noise(rng, size, 50, 150) * rng.uniform(0, 0.1)
    return np.asarray(_base(rng) * (1 + weave * rng.uniform(0.03, 0.2) + folds)[..., None])


def _felt(rng: Rng, size: int) -> Floats:
    nap = _noise(rng, size, rng.uniform(1, 3)) * rng.uniform(0.02, 0.2)
    return np.asarray(_base(rng) * (1 + nap + _clouds(rng, size, 60) * 0.02)[..., None])


def _stone(rng: Rng, size: int) -> Floats:
    if rng.random() < 0.5:
        veins = np.exp(-np.abs(_clouds(rng, size, 120)) * rng.uniform(2, 9))
        return _mix(_base(rng), _base(rng), veins)
    granite = _mix(_base(rng), _base(rng) * 0.7, _clouds(rng, size, rng.uniform(4, 20)) + 0.3)
    return _mix(granite, _base(rng), _noise(rng, size, rng.uniform(2, 7)) * 3 - 3)


def _plain(rng: Rng, size: int) -> Floats:
    colour = _base(rng) * (1 + _clouds(rng, size, 150) * rng.uniform(0, 0.03))[..., None]
    sparkle = np.maximum(_noise(rng, size, 1.3) - 0.5, 0) * rng.choice([0, 0.03, 0.15])
    return np.asarray(colour + sparkle[..., None])


def _paper(rng: Rng, size: int) -> Floats:
    tone = from_hsv(rng.uniform(0.05, 0.7), rng.uniform(0, 0.15), rng.uniform(0.75, 1))
    sheet = np.full((size, size, 3), np.sqrt(tone) * 255, np.uint8)
    spacing = int(rng.integers(14, 60))
    if rng.random() < 0.5:
        sheet[::spacing] = np.sqrt(any_colour(rng)) * 255
    if rng.random() < 0.25:
        sheet[:, ::spacing] = sheet[0, 0]
    for _ in range(rng.integers(0, size // 12)):
        scribble(sheet, rng, rng.uniform(8, 36))
    return (sheet / 255).astype(np.float32)


def _pattern(rng: Rng, size: int) -> Floats:
    y, x = np.mgrid[:size, :size].astype(np.float32) / rng.uniform(3, 16)
    shares = (
        np.sin(x) * 4 + rng.uniform(-2, 2),  # stripes
        np.sin(x) * np.sin(y) * 30,  # chequers
        (np.cos(x) + np.cos(y) - rng.uniform(0.5, 1.5)) * 6,  # spots
        np.sin(x + np.sin(y) * 2) * 4,  # waves
    )
    return _mix(_base(rng), _base(rng), shares[rng.integers(len(shares))])


def _print(rng: Rng, size: int) -> Floats:
    """Flowers, leaves and the like, on an oilcloth or a box lid."""
    cloth = np.full((size, size, 3), _base(rng) * 255, np.uint8)
    inks = [(_base(rng) * 255).tolist() for _ in range(4)]
    for _ in range(rng.integers(5, 40) * (size // 256) ** 2):
        centre, reach, ink = rng.uniform(0, size, 2), rng.uniform(4, 30), inks[rng.integers(4)]
        for turn in rng.uniform(0, 2 * np.pi, rng.integers(1, 7)):
            x, y = centre + reach * np.array([np.cos(turn), np.sin(turn)]) * 0.7
            petal = ((x, y), (reach * 1.5, reach * rng.uniform(0.3, 1)), np.degrees(turn))
            cv2.ellipse(cloth, petal, ink, -1, cv2.LINE_AA)
        cv2.circle(cloth, centre.astype(int).tolist(), int(reach / 5), inks[0], -1, cv2.LINE_AA)
    return (cloth / 255).astype(np.float32)


_MAKERS: dict[str, Callable[[Rng, int], Floats]] = {
    "wood": _wood,
    "cloth": _cloth,
    "felt": _felt,
    "stone": _stone,
    "plain": _plain,
    "paper": _paper,
    "pattern": _pattern,
    "print": _print,
}
USUAL_KINDS: tuple[str, ...] = ("wood",) * 4 + ("plain",) * 4 + ("felt", "cloth", "stone") * 2
USUAL_KINDS += ("paper", "pattern", "print")
BOLD_KINDS = ("stone", "stone", "pattern", "print")


@lru_cache(maxsize=800)
def texture(kind: str, seed: int, size: int = 256) -> Pixels:
    top = _MAKERS[kind](np.random.default_rng([seed, 3]), size)
    return np.clip(top * 255, 0, 255).astype(np.uint8)
