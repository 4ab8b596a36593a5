"""Why a picture may have shown no pigs."""

import cv2
import numpy as np

from vision.common.arrays import Pixels

TOO_DARK = "the picture is very dark: try more light"
BLURRED = "the picture is blurred: hold the camera still, and let it focus"
UNFAMILIAR = "if there are pigs in it, it may need to be taught yours"
SIDE = 640
"""The longer side, in pixels, of the picture that is judged."""

_DIM = 70
"""Out of 255, for all but the brightest hundredth of the picture."""
_AN_EDGE, _SOFT = 8, 0.8


def flaw(pixels: Pixels) -> str | None:
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)
    if np.percentile(grey, 99) < _DIM:
        return TOO_DARK
    # More blur flattens a sharp edge, and hardly changes one that is soft already.
    steepest, flattened = (_steepest(cv2.GaussianBlur(grey, (0, 0), s)) for s in (0.7, 2))
    return BLURRED if steepest > _AN_EDGE and flattened > _SOFT * steepest else None


def _steepest(grey: cv2.typing.MatLike) -> float:
    slopes = cv2.magnitude(cv2.Sobel(grey, -1, 1, 0), cv2.Sobel(grey, -1, 0, 1))
    return float(np.percentile(np.asarray(slopes), 99.9))
