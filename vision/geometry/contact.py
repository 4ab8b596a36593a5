"""Apart, touching or stacked: measures a close pair, and turns the measures into chances."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from vision.common.arrays import Floats
from vision.geometry.fit import Fit, fit_pair
from vision.geometry.gap import Gap, gap_between, nearest, perch
from vision.geometry.orientation import elevation
from vision.networks.classifier import Prediction, softmax
from vision.networks.heads import LEANING
from vision.networks.manifest import JUDGE, Manifest, damaged
from vision.reading import Contact, Point

PLAINLY_APART = 0.22
"""Pig lengths between the outlines. Bodies are never closer than their outlines."""
NEAR_MISS, HAIR = len(Contact), 0.07
"""The judge's fourth class is of pigs apart by less than a HAIR, in pig lengths."""
_LIKELY_APART, _BENEFIT = 0.95, 1.8
_STACKS_ARE_RARER = 2.5


def are_close(pair: Sequence[Prediction]) -> bool:
    """Whether only the 3D fit can say that two pigs do not touch."""
    first, second = (pig.box for pig in pair)
    within_reach = first.distance(second) < first.side + second.side
    return within_reach and outline_gap(pair)[0] < PLAINLY_APART


def outline_gap(predictions: Sequence[Prediction]) -> tuple[float, Point]:
    """In pig lengths, negative by how deep the outlines overlap; and where, in pixels."""
    first, second = (
        prediction.outline if len(prediction.outline) else prediction.landmarks
        for prediction in predictions
    )
    length = float(np.mean([prediction.box.side for prediction in predictions])) + 1
    distances, which = nearest(first, second)
    closest = distances.argmin()
    x, y = ((first[closest] + second[which[closest]]) / 2).tolist()
    depth = 0.0
    if predictions[0].box.intersection(predictions[1].box).area:
        for points, outline in ((first, second), (second, first)):
            ring = outline[::2].astype(np.float32)
            depth = max(depth, *(cv2.pointPolygonTest(ring, p, True) for p in points[::4].tolist()))
    return float(-depth if depth > 0 else distances[closest]) / length, (x, y)


@dataclass(frozen=True, eq=False)
class Survey:
    """A close pair as measured. `measures` has a row for each order of the two pigs."""

    fit: Fit
    gap: Gap
    measures: Floats

    @classmethod
    def of(cls, predictions: Sequence[Prediction], known_angle: float | None = None) -> "Survey":
        fit = fit_pair(predictions, known_angle)
        gap, outlines = gap_between(*fit.bodies), outline_gap(predictions)[0]
        # A gap along the line of sight is the least certain.
        doubt = np.hypot(0.015, gap.way[2] * fit.depth_doubt)
        shared = [
            np.tanh(gap.width / 0.05),
            np.clip(gap.width, -0.3, 0.6) / 0.2,
            np.clip(gap.width / doubt, -3, 9) / 3,
            np.log(doubt / 0.025),
            np.tanh(outlines / 0.04),
            outlines / 0.2,
            elevation(fit.up) / 45,
            fit.misfit / 0.3,
        ]
        own = [_own_measures(predictions[pig], fit, pig) for pig in (0, 1)]
        resting = _resting_measures(
            fit_pair(predictions, known_angle, at_rest=True), fit, predictions
        )
        rows = [shared + own[pig] + own[1 - pig] + resting for pig in (0, 1)]
        return cls(fit, gap, np.array(rows))


def _resting_measures(resting: Fit, fit: Fit, predictions: Sequence[Prediction]) -> list[float]:
    """The gap if neither pig leaned, and how well that agrees with the picture."""
    width = gap_between(*resting.bodies).width
    return [
        np.tanh(width / 0.08),
        np.clip(width, -0.3, 0.6) / 0.2,
        np.log(resting.strain / 10),
        np.tanh((resting.strain - fit.strain) / 4),
        (elevation(fit.up) - elevation(predictions[0].up + predictions[1].up)) / 10,
    ]


def _own_measures(prediction: Prediction, fit: Fit, pig: int) -> list[float]:
    perched = perch(fit.bodies[pig], fit.bodies[1 - pig], fit.up)
    height, overhang = perched or (-0.5, 1.5)
    return [
        *(np.log(prediction.cues + 0.003) / 3),
        float(np.log(prediction.kinds[LEANING] + 0.003) / 3),
        min(fit.bodies[pig].off_rest, 45) / 15,
        float(np.log(prediction.sigma / 0.03)),
        float(np.clip(height, -0.5, 0.8)) / 0.3,
        min(overhang, 1.5) / 0.5,
    ]


@dataclass(frozen=True, eq=False)
class Judge:
    """A perceptron with one small hidden layer, fitted to surveys of rendered pairs."""

    hidden: Floats
    output: Floats
    """The last row of each is its bias."""

    @classmethod
    def load(cls, manifest: Manifest) -> "Judge":
        try:
            fields = json.loads(manifest.read(JUDGE))
            hidden, output = (np.array(fields[name], float) for name in ("hidden", "output"))
            return cls(hidden, output)
        except (ValueError, KeyError, TypeError) as error:
            raise damaged(manifest.folder, f"{JUDGE} holds no weights") from error

    def as_fields(self) -> dict[str, Any]:
        return {"hidden": self.hidden.round(4).tolist(), "output": self.output.round(4).tolist()}

    def chances(self, measures: Floats) -> Floats:
        """In the order of `Contact`."""
        shares = self._shares(measures)
        shares[..., 0] += shares[..., NEAR_MISS]
        return shares[..., :NEAR_MISS]

    def best_guess(self, measures: Floats) -> Contact:
        """A near miss is a question either way, so it speaks for neither side.

        An Oinker that is offered and turned down costs a tap; one that is overlooked, the game.
        """
        clear, touching, stacked = self._shares(measures)[:NEAR_MISS]
        if clear > _BENEFIT * (touching + stacked) or self.chances(measures)[0] > _LIKELY_APART:
            return Contact.APART
        return Contact.STACKED if stacked > _STACKS_ARE_RARER * touching else Contact.TOUCHING

    def _shares(self, measures: Floats) -> Floats:
        inner = np.tanh(measures @ self.hidden[:-1] + self.hidden[-1])
        return softmax(inner.mean(axis=-2) @ self.output[:-1] + self.output[-1])
