"""What a living room does to a few small views of one place, for the watcher's two networks."""

import cv2
import numpy as np

from vision.common.arrays import Floats
from vision.synth.studio import Rng, log_uniform


def troubled(views: Floats, pig_length: float, rng: Rng) -> Floats:
    """Most come back as they were. `views` is views x height x width x colours, oldest first."""
    for trouble, share in (_screen, 0.08), (_reflection, 0.04), (_bands, 0.12), (_shadow, 0.06):
        if rng.random() < share:
            views = trouble(views, pig_length, rng)
    return views


def _along(views: Floats, pig_length: float, angle: float) -> Floats:
    """Each pixel's distance from the middle in one direction, in pig lengths."""
    down, across = np.indices(views.shape[1:3], np.float32) - views.shape[1] / 2
    return np.asarray((across * np.cos(angle) + down * np.sin(angle)) / pig_length, np.float32)


def _bands(views: Floats, pig_length: float, rng: Rng) -> Floats:
    """A lamp's flicker, through a rolling shutter."""
    waves = _along(views, pig_length, np.pi / 2) / log_uniform(rng, 1.5, 12)
    phases = rng.random() + rng.uniform(-0.5, 0.5) * np.arange(len(views))[:, None, None]
    gain = 1 + log_uniform(rng, 0.03, 0.25) * np.sin(2 * np.pi * (waves + phases))
    return np.asarray(views * gain[..., None], np.float32)


def _shadow(views: Floats, pig_length: float, rng: Rng) -> Floats:
    """Of someone who passes the lamp."""
    steps = np.arange(len(views))[:, None, None] - rng.uniform(0, len(views))
    off = _along(views, pig_length, rng.uniform(0, 7)) - steps * log_uniform(rng, 0.3, 3)
    inside = np.clip((rng.uniform(1, 5) - np.abs(off)) / log_uniform(rng, 0.1, 2), 0, 1)
    return np.asarray(views * (1 - rng.uniform(0.2, 0.65) * inside[..., None]), np.float32)


def _reflection(views: Floats, pig_length: float, rng: Rng) -> Floats:
    """Under glass, everything has a faint second image."""
    ghosts = np.roll(views, round(pig_length * rng.uniform(0.3, 1)), axis=1)
    return np.asarray(views + rng.uniform(0.1, 0.35) * np.maximum(ghosts - views, 0), np.float32)


def _screen(views: Floats, pig_length: float, rng: Rng) -> Floats:
    """A programme plays beside the place."""
    side, angle = views.shape[1], rng.integers(4) * np.pi / 2
    on_screen = _along(views, pig_length, angle) > rng.uniform(0.8, side / 2 / pig_length)
    on_screen &= _along(views, pig_length, angle + np.pi / 2) > rng.uniform(-4, 1)
    cells = rng.integers(3, 16)
    colours = rng.uniform(0, 255, (cells, cells, 3)).astype(np.float32)
    programme = cv2.resize(colours, (side, side), interpolation=int(rng.integers(2)))
    speed, views = rng.normal(0, 0.4 * pig_length, 2), views.copy()
    for number, view in enumerate(views):
        view[on_screen] = np.roll(programme, (speed * number).astype(int), (0, 1))[on_screen]
    return views
