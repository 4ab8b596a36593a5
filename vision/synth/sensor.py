"""What a camera does to a picture: exposure, tint, blur, noise and compression."""

from functools import cache

import cv2
import numpy as np

from vision.common.arrays import Pixels

Rng = np.random.Generator
_LEVELS = np.linspace(0, 1, 256, dtype=np.float32)[:, None]


def degrade(pixels: Pixels, rng: Rng, harshness: float = 1.0) -> Pixels:
    """`harshness` 1 reaches a poor webcam in a dim room; 0 leaves a good photograph."""
    picture: cv2.typing.MatLike = _expose(pixels, rng, harshness)
    rows, columns = pixels.shape[:2]
    pick = rng.random()
    if pick < 0.3:
        picture = cv2.GaussianBlur(picture, (0, 0), 0.4 + rng.random() ** 2 * 1.4 * harshness)
    elif pick < 0.42:
        streak = np.zeros((9, 9), np.float32)
        x, y = np.rint(rng.uniform(-3.4, 3.4, 2) * harshness).astype(int).tolist()
        cv2.line(streak, (4 - x, 4 - y), (4 + x, 4 + y), (1,))
        picture = cv2.filter2D(picture, -1, streak / streak.sum())
    elif pick < 0.62:
        amount, soft = rng.uniform(0.2, 1.2), cv2.GaussianBlur(picture, (0, 0), rng.uniform(1, 4))
        picture = cv2.addWeighted(picture, 1 + amount, soft, -amount, 0)
    grain = _grain()
    top, left = rng.integers(128, size=2)
    if max(rows, columns) > len(grain) - 128:
        grain = np.tile(grain, (rows // len(grain) + 2, columns // len(grain) + 2, 1))
    strength = (0.5 + rng.random() ** 3 * 10 * harshness) / 32
    noise = grain[top : top + rows, left : left + columns]
    picture = cv2.addWeighted(picture, 1, noise, strength, -128 * strength)
    if rng.random() < 0.6:
        quality = int(95 - rng.random() * 65 * harshness)
        _, data = cv2.imencode(".jpg", swapped(picture), [cv2.IMWRITE_JPEG_QUALITY, quality])
        picture = swapped(np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR)))
    return np.ascontiguousarray(picture, np.uint8)


def swapped(pixels: cv2.typing.MatLike) -> Pixels:
    """RGB for BGR, or back. Copying a reversed slice is far slower."""
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), np.uint8)


def _expose(pixels: Pixels, rng: Rng, harshness: float) -> cv2.typing.MatLike:
    warmth, green = rng.normal(0, (0.07, 0.03)) * harshness
    gain = np.exp(rng.normal(-0.08, 0.22) * harshness + np.array([warmth, green, -1.3 * warmth]))
    if rng.random() < 0.06 * harshness:
        gain *= rng.uniform(0.3, 0.6)
    haze = rng.random() ** 4 * 0.25 * harshness
    curve = haze + (1 - haze) * gain * _LEVELS ** np.exp(rng.normal(0.1, 0.25) * harshness)
    toned = cv2.LUT(pixels, np.clip(curve * 255, 0, 255).astype(np.uint8)[None])
    vivid = 0 if rng.random() < 0.02 * harshness else np.exp(rng.normal(-0.03, 0.22) * harshness)
    return cv2.transform(toned, vivid * np.eye(3) + (1 - vivid) * np.array([0.3, 0.59, 0.11]))


@cache
def _grain() -> Pixels:
    """Noise of deviation 32 about 128, partly the same in the three channels."""
    rng = np.random.default_rng(0)
    noise = rng.normal(0, 20, (384, 384, 3)) + rng.normal(0, 25, (384, 384, 1))
    return np.clip(noise + 128.5, 0, 255).astype(np.uint8)
