"""Distances between two fitted bodies."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.common.arrays import Floats, Ints
from vision.geometry.fit import FittedBody
from vision.geometry.orientation import orientation, unit
from vision.networks.classifier import Prediction
from vision.reading.anatomy import CENTRE, skin

_CELL = 0.06


class Gap(NamedTuple):
    width: float
    """In pig lengths. Negative where the bodies, both on the table, would pass into each other."""
    middle: Floats
    way: Floats


class Perch(NamedTuple):
    """Where a pig would be if it were slid along the line of sight until it lay on the other."""

    height: float
    overhang: float
    """How far its centre would be from over the other's."""


def nearest(points: Floats, others: Floats) -> tuple[Floats, Ints]:
    """For each point, the distance to the nearest of `others` and which that is."""
    here, there = (np.asarray(p - others[0], np.float32) for p in (points, others))
    squares = np.square(there).sum(axis=1) - 2 * here @ there.T
    which = squares.argmin(axis=1)
    return np.linalg.norm(points - others[which], axis=1), which


def gap_between(first: FittedBody, second: FittedBody) -> Gap:
    # A coarse pass picks the parts that face each other.
    near = first.points[np.argsort(nearest(first.points, second.points[::12])[0])[:500]]
    distances, which = nearest(near, second.points)
    outward = ((near - second.points[which]) * second.normals[which]).sum(axis=1)
    closest = distances.argmin()
    here, there = near[closest], second.points[which[closest]]
    # Along the normal, since the skin's points are too sparse for a hair's breadth.
    width = distances[closest] if distances[closest] > 0.03 else outward[distances < 0.15].min()
    return Gap(float(width), (here + there) / 2, unit(second.normals[which[closest]]))


def rough_gap(predictions: Sequence[Prediction], up: Floats) -> float:
    """For pigs that are plainly apart: without a fit, and as if seen from afar."""
    rotations, centres, scales = zip(*map(orientation, predictions), strict=True)
    first, second = (
        (skin()[0][::16] - CENTRE) @ rotation.T + np.r_[centre / np.mean(scales), 0]
        for rotation, centre in zip(rotations, centres, strict=True)
    )
    # Slide the second along the line of sight until both stand on one table.
    second[:, 2] += ((second @ up).min() - (first @ up).min()) / max(-up[2], 0.3)
    return float(nearest(first, second)[0].min())


def perch(upper: FittedBody, lower: FittedBody, up: Floats) -> Perch | None:
    """None if the two do not overlap in the picture."""
    depths = []
    for body, sign in ((upper, 1), (lower, -1)):
        cells = (np.floor(body.points[:, :2] / _CELL).astype(int) % 64) @ [64, 1]
        furthest = np.full(64 * 64, -99.0)
        np.maximum.at(furthest, cells, sign * body.points[:, 2])
        depths.append(furthest)
    slide = float((depths[0] + depths[1]).max())
    if slide < -50:
        return None
    offset = upper.centre - (0, 0, slide) - lower.centre
    return Perch(-slide * float(up[2]), float(np.linalg.norm(offset - up * (offset @ up))))
