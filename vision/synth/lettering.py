"""Random writing, for score pads and for captions laid over a photo."""

import string

import cv2
import numpy as np

from vision.common.arrays import Pixels

_LETTERS = list(string.ascii_letters + string.digits + "  +!")


def scribble(picture: Pixels, rng: np.random.Generator, height: float) -> None:
    """Write a few letters about `height` pixels tall, anywhere on `picture`."""
    text = "".join(rng.choice(_LETTERS, rng.integers(1, 10)))
    rows, columns = picture.shape[:2]
    at = (int(rng.uniform(-0.2, 0.9) * columns), int(rng.uniform(0.05, 1.05) * rows))
    inks = ([0, 0, 0], [255, 255, 255], rng.integers(0, 256, 3).tolist())
    weight = max(1, int(height * rng.uniform(0.04, 0.16)))
    font = int(rng.integers(8))
    cv2.putText(picture, text, at, font, height / 24, inks[rng.integers(3)], weight, cv2.LINE_AA)
