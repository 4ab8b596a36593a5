"""How one pig is turned to the camera, and what each pose would then say about the table."""

import math
from collections.abc import Sequence

import numpy as np

from vision.common.arrays import Floats
from vision.networks.classifier import Prediction
from vision.networks.heads import LEANING, POSES
from vision.reading.anatomy import CENTRE, LANDMARK_POINTS, RESTS

_DOWNS = np.array([np.mean(RESTS[pose], axis=0) for pose in POSES])
_DOWNS /= np.linalg.norm(_DOWNS, axis=1, keepdims=True)
_BODY = np.c_[LANDMARK_POINTS - CENTRE, np.ones(len(LANDMARK_POINTS))]
_NEXT, _LAST = [1, 2, 0], [2, 0, 1]
_OUTLIERS = 0.02
"""A picture may be a collage, or a landmark wrong, so no pose is ever ruled out by geometry."""


def unit(vector: Floats) -> Floats:
    return np.asarray(vector / (np.linalg.norm(vector, axis=-1, keepdims=True) + 1e-9))


def orientation(prediction: Prediction) -> tuple[Floats, Floats, float]:
    """The pig's rotation, the pixel of its centre, and pixels per pig length, seen from afar."""
    weights = 1 / (prediction.spreads[:, None] + 0.01 * prediction.square.side)
    weighted = (_BODY * weights**2).T
    solved = np.linalg.solve(weighted @ _BODY, weighted @ prediction.landmarks)
    across, scales, rows = np.linalg.svd(solved[:3].T, full_matrices=False)
    right, down = across @ rows
    away = right[_NEXT] * down[_LAST] - right[_LAST] * down[_NEXT]  # np.cross is slow.
    # The network's own guess at the axes steadies the landmarks'.
    left, _, back = np.linalg.svd(np.array([right, down, away]) + 0.4 * prediction.axes)
    left[:, 2] *= np.sign(np.linalg.det(left @ back))
    return left @ back, solved[3], max(float(scales.mean()), 0.3 * prediction.square.side)


def elevation(up: Floats) -> float:
    """Degrees above the table, from the table's normal as the camera sees it."""
    return math.degrees(math.asin(float(np.clip(-unit(up)[2], 0, 1))))


def table_normal(predictions: Sequence[Prediction], chances: Sequence[Floats]) -> Floats:
    """As the pigs' poses imply it, steadied by the network's own estimate."""
    implied = [
        -orientation(prediction)[0] @ (c @ _DOWNS)
        for prediction, c in zip(predictions, chances, strict=True)
    ]
    return unit(
        np.sum(implied, axis=0)
        + 0.5 * np.sum([prediction.up for prediction in predictions], axis=0)
    )


def pose_chances(predictions: Sequence[Prediction], known_angle: float | None) -> list[Floats]:
    """The network's chances, weighed by whether the poses put all pigs on one table.

    A snouter from above looks like a trotter from behind, but the two imply different tables.
    """
    chances = [prediction.kinds[:LEANING] + 1e-6 for prediction in predictions]
    orientations = [orientation(prediction) for prediction in predictions]
    ups = [-_DOWNS @ rotation.T for rotation, _, _ in orientations]
    for prediction, chance, up in zip(predictions, chances, ups, strict=True):
        angles = np.degrees(np.arcsin(-up[:, 2].clip(-1, 1)))
        if known_angle is None:
            chance *= _from_above(angles, elevation(prediction.up)) ** (1 / len(predictions))
        else:
            chance *= _agreement(angles - known_angle, 15)
    if len(predictions) == 2:
        (_, here, scale), (_, there, _) = orientations
        # The further apart the pigs, the more the rays to them differ.
        slack = 14 + min(3 * math.dist(here, there) / scale, 22)
        agree = _agreement(np.degrees(np.arccos((ups[0] @ ups[1].T).clip(-1, 1))), slack)
        chances = [chances[0] * (agree @ chances[1]), chances[1] * (chances[0] @ agree)]
    return [chance / chance.sum() for chance in chances]


def _from_above(angles: Floats, seeming: float) -> Floats:
    """Whoever holds a camera high over the pigs mostly points it straight down at them.

    The classifier learnt on all angles alike, so it does not know that.
    """
    steepness = np.clip((seeming - 25) / 20, 0, 1)
    return np.asarray((1 + 12 * np.exp(-0.5 * ((90 - angles) / 13) ** 2)) ** steepness)


def _agreement(degrees_off: Floats, slack: float) -> Floats:
    return np.asarray(np.exp(-0.5 * (degrees_off / slack) ** 2) + _OUTLIERS)
