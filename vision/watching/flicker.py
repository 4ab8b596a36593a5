"""Takes a lamp's flicker out of thumbnails.

A webcam exposes its rows one after another, so mains flicker shows as bands that roll down the
picture. They are fitted as a wave in the rows' brightness, which an arm across them hardly bends.
"""

import numpy as np

from vision.common.arrays import Floats, Pixels
from vision.watching.thumbnail import LOG

_BANDS = np.arange(0.8, 9, 0.1)
"""The numbers of bands in a picture that are tried."""
_FAINTEST, _PUREST = 0.008, 0.7
"""A change from one frame to the next is flicker if it is so deep, and so much of it is a wave."""
_MEMORY = 2.0
"""Seconds over which flicker is noticed, and over which it averages out."""


class Flicker:
    def __init__(self, first: Pixels, time: float) -> None:
        self._usual = self._last = _samples(first)
        self._began = self._time = time
        angles = 2 * np.pi * _BANDS[:, None] * (np.arange(len(first)) + 0.5) / len(first)
        self._waves = np.stack([np.sin(angles), np.cos(angles), np.ones_like(angles)], axis=2)
        self._spectrum = np.zeros(len(_BANDS))
        self._share = 0.0
        """Of the recent frames, those that flickered."""

    @property
    def is_seen(self) -> bool:
        return self._share > 0.4

    def removed(self, pixels: Pixels, time: float) -> Pixels:
        """The thumbnail as it would be in steady light."""
        samples, step = _samples(pixels), time - self._time
        rate = min(1.0, step / min(_MEMORY, time - self._began + step or 1))
        self._share += min(1.0, step / _MEMORY) * (self._flickers(samples, rate) - self._share)
        self._usual = self._usual + rate * (samples - self._usual)
        self._last, self._time = samples, time
        if not self.is_seen:
            return pixels
        best = int(self._spectrum.argmax())
        [wave], _ = self._fitted(samples - self._usual, slice(best, best + 1))
        gain = np.exp(-self._waves[best, :, :2] @ wave).astype(np.float32)[:, None, None]
        return np.asarray(((pixels + np.float32(10)) * gain - 9.5).clip(0, 255), np.uint8)

    def _flickers(self, samples: Floats, rate: float) -> bool:
        change = samples - self._last
        if change.mean(axis=1).std() < _FAINTEST / 2:
            return False
        waves, explained = self._fitted(change, slice(None))
        best = explained.argmax()
        if explained[best] < _PUREST or np.hypot(*waves[best]) < _FAINTEST:
            return False
        self._spectrum += rate * (explained - self._spectrum)
        return True

    def _fitted(self, change: Floats, bands: slice) -> tuple[Floats, Floats]:
        """For each number of bands: the wave's two coefficients, and the share that it explains."""
        lower, rows, upper = np.sort(change)[:, change.shape[1] * np.arange(1, 4) // 4].T
        weights = 1 / (0.02 + upper - lower)  # An arm or a pig changes its rows unevenly.
        waves = self._waves[bands, ::2] * weights[:, None]
        rows = (rows - np.average(rows, weights=weights**2)) * weights
        products = rows @ waves
        fit = np.linalg.solve(waves.mT @ waves + 1e-6 * np.eye(3), products[..., None])[..., 0]
        return fit[:, :2], (fit * products).sum(axis=1) / (rows @ rows + 1e-9)


def _samples(pixels: Pixels) -> Floats:
    return np.asarray(LOG[pixels[::2, ::8, 1]])
