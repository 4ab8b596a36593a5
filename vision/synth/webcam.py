"""A cheap webcam in a living room, stage by stage from the lamp to the codec."""

import cv2
import numpy as np

from vision.common.arrays import Floats, Pixels
from vision.synth.sensor import swapped

Rng = np.random.Generator
_LUMA = np.array([0.3, 0.59, 0.11], np.float32)
_MACROBLOCK = 16


def through_webcam(pixels: Pixels, rng: Rng, detail: float = 1.0) -> Pixels:
    """`detail` under 1 is for a frame shrunk by that factor, which averages its faults away."""
    picture = _focus(_light(pixels, rng), rng, detail)
    picture = _process(picture + _noise(picture, rng) * detail, rng)
    return _compress(np.clip(picture, 0, 255).astype(np.uint8), rng, detail)


def with_noise(pixels: Pixels, rng: Rng, deviation: float) -> Pixels:
    """Through a camera of which only the noise is known."""
    picture = _focus(pixels.astype(np.float32), rng, 0.8)
    grain = _noise(picture, rng)
    picture += grain * (deviation * rng.uniform(0.6, 1.3) / grain.std())
    return _compress(np.clip(picture, 0, 255).astype(np.uint8), rng, 1)


def turn_hue(pixels: Pixels, degrees: float, saturation: float = 1.0) -> Pixels:
    hsv = cv2.cvtColor(pixels, cv2.COLOR_RGB2HSV_FULL)
    hsv[..., 0] += np.uint8(round(degrees / 360 * 256) % 256)
    hsv[..., 1] = np.minimum(hsv[..., 1] * saturation, 255)
    return np.asarray(cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB_FULL), np.uint8)


def _light(pixels: Pixels, rng: Rng) -> Floats:
    """Exposure and white balance make up for only part of a dim, warm lamp."""
    dim = rng.random() < 0.6
    level = rng.uniform(0.22, 0.7) if dim else rng.uniform(0.65, 1.2)
    warmth = rng.normal(0.2, 0.14) if dim else rng.normal(0.03, 0.12)
    gain = level * np.exp([warmth, rng.normal(0, 0.04), -1.6 * warmth])
    glare = rng.random() ** 3 * 35 * level
    tones = 255 * np.linspace(0, 1, 256)[:, None] ** np.exp(rng.normal(0.05, 0.18)) * gain + glare
    lit = cv2.LUT(pixels, np.minimum(tones, 255).astype(np.float32)[None])
    colourful = np.exp(rng.normal(-0.1, 0.25))
    mixed = cv2.transform(lit, colourful * np.eye(3) + (1 - colourful) * _LUMA)
    return np.asarray(np.maximum(mixed, 0))


def _focus(picture: Floats, rng: Rng, detail: float) -> Floats:
    """A fixed lens is always a little soft, and one that has missed focus blurs to a disc."""
    if rng.random() < 0.1:
        y, x = np.ogrid[-4:5, -4:5]
        disc = np.clip(rng.uniform(1.2, 3.4) * detail + 0.5 - np.hypot(x, y), 0, 1)
        return np.asarray(cv2.filter2D(picture, -1, disc / disc.sum()))
    sigma = (0.45 + 1.4 * rng.random() ** 2) * detail
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), max(sigma, 0.3)))


def _noise(picture: Floats, rng: Rng) -> Floats:
    """Read and shot noise, coloured, and smeared over neighbours by demosaicing."""
    grain = rng.standard_normal(picture.shape, np.float32)
    grain += rng.standard_normal((*picture.shape[:2], 1), np.float32) * rng.uniform(0, 1.2)
    smeared = np.asarray(cv2.GaussianBlur(grain, (0, 0), rng.uniform(0.3, 0.95)))
    shot = rng.uniform(0, 0.7)
    strength = rng.uniform(1, 8) * np.sqrt(1 - shot + shot * picture / (picture.mean() + 1))
    return np.asarray(smeared * strength / smeared.std(), np.float32)


def _process(picture: Floats, rng: Rng) -> Floats:
    """The camera's own denoising, which leaves blotches of colour, and then its sharpening."""
    if rng.random() < 0.4:
        luma = (picture @ _LUMA)[..., None]
        chroma = cv2.GaussianBlur(picture - luma, (0, 0), rng.uniform(1, 2.5))
        smooth = cv2.bilateralFilter(luma, 5, rng.uniform(4, 16), rng.uniform(1, 2))
        picture = np.asarray(smooth[..., None] + chroma)
    if rng.random() < 0.4:
        soft = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.8, 2))
        picture = picture + rng.uniform(0.3, 1.4) * (picture - soft)
    return picture


def _compress(pixels: Pixels, rng: Rng, detail: float) -> Pixels:
    """MJPEG, or WebP for H.264: both predict 4 px blocks and deblock, and WebP needs no stream."""
    if rng.random() > 0.9 * detail:
        return pixels
    top, left = rng.integers(_MACROBLOCK, size=2).tolist()
    padded = cv2.copyMakeBorder(swapped(pixels), top, 0, left, 0, cv2.BORDER_REFLECT)
    if rng.random() < 0.75:
        kind, setting, worst = ".jpg", cv2.IMWRITE_JPEG_QUALITY, 40
    else:
        kind, setting, worst = ".webp", cv2.IMWRITE_WEBP_QUALITY, 35
    _, data = cv2.imencode(kind, padded, [setting, int(rng.integers(worst, 90))])
    decoded = np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
    return swapped(decoded[top:, left:])
