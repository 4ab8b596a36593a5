"""Fits two 3D pigs, standing on one plane, to their landmarks and outlines.

The frame is the camera's, swung to look between the pigs: right, down, away. The lens and the
pig's size are unknown, so the unknowns include pixels per pig length and the camera's nearness.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from vision.anatomy import (
    CENTRE,
    LANDMARK_POINTS,
    LOOSENESS,
    RESTS,
    Build,
    skin,
    sphere_points,
    sway,
)
from vision.arrays import Floats, Ints
from vision.geometry.orientation import orientation, pose_chances, unit
from vision.networks.classifier import Prediction
from vision.networks.heads import LEANING, POSES

_TURNS = (slice(0, 3), slice(3, 6))
_SHIFTS = (slice(6, 8), slice(8, 10))
_TILT = slice(10, 13)
_DEPTH, _ZOOM, _NEARNESS = 13, 14, 15
_UNKNOWNS = 19 + LANDMARK_POINTS.size
_SHAPE, _BUILD, _BENDS = slice(16, None), slice(16, 19), slice(19, None)

_AROUND = np.linspace(0, 2 * np.pi, 20, endpoint=False)
_WAYS = np.c_[np.cos(_AROUND), np.sin(_AROUND)]
"""Directions in which an outline's reach is compared with the body's."""
_MOULD_SLACK = 0.006
"""Pig lengths by which one mould's landmarks differ from another's, beyond builds and bends."""
_WORN = 0.012
"""Pig lengths by which the classifier's outlines fall short at the tips."""
_ROUNDS = 7
_CROSS = np.cross(np.eye(3), np.eye(3)[:, None]).reshape(3, 9)


@dataclass(frozen=True, eq=False)
class FittedBody:
    """A fitted pig: points on its skin with their normals, in pig lengths."""

    points: Floats
    normals: Floats
    centre: Floats
    off_rest: float
    """Degrees between how it lies and how its likeliest pose would."""


@dataclass(frozen=True, eq=False)
class Fit:
    bodies: tuple[FittedBody, FittedBody]
    up: Floats
    misfit: float
    """The mean robust error of the landmarks and outlines; about 0.3 is usual."""
    strain: float
    """The robust cost of all that the fit has had to bend, turn and disbelieve."""
    depth_doubt: float
    """The standard error of how far one pig is behind the other."""
    origin: Floats
    scale: float
    nearness: float

    def project(self, points: Floats) -> Floats:
        """Into the picture's pixels."""
        return np.asarray(_seen(points, self.nearness) * self.scale + self.origin)


def fit_pair(
    predictions: Sequence[Prediction], known_angle: float | None = None, *, at_rest: bool = False
) -> Fit:
    """`at_rest` supposes that neither pig leans, as must be so if they are apart."""
    problem = _Problem(predictions, known_angle, at_rest)
    guess = np.zeros(_UNKNOWNS)
    guess[_NEARNESS] = 0.1
    for _ in range(_ROUNDS):
        # Gauss-Newton, with every unknown nudged at once in a batch.
        errors = problem.errors(guess + np.vstack([np.zeros(_UNKNOWNS), 1e-4 * np.eye(_UNKNOWNS)]))
        slopes = (errors[1:] - errors[0]) / 1e-4
        distrust = 1 + (errors[0] / 1.5) ** 2
        distrust[0] = 1  # Any landmark may be wrong, but the table is flat.
        trusted = slopes / distrust
        covariance = np.linalg.inv(trusted @ slopes.T + 4 * np.eye(_UNKNOWNS))
        guess = guess - (covariance @ trusted @ errors[0]).clip(-0.6, 0.6)
        guess[_NEARNESS] = np.clip(guess[_NEARNESS], 0, 0.35)
    return problem.result(guess, float(np.sqrt(covariance[_DEPTH, _DEPTH])))


def prepare() -> None:
    """Build the pig's shape now, so that the first throw does not wait for it."""
    _tips()


@cache
def _shapes() -> tuple[Floats, Floats]:
    """Landmarks and then skin, about the centre; and how each build and bend moves them."""
    points = np.vstack([LANDMARK_POINTS, skin()[0]])
    builds = [Build(*way).shape(points) - points for way in np.eye(3)]
    bends = [np.outer(follows, way) for follows in sway(points).T for way in np.eye(3)]
    return points - CENTRE, np.array(builds + bends)


@cache
def _tips() -> Ints:
    """The points of the skin that stick out furthest in some direction."""
    count = len(LANDMARK_POINTS)
    return np.asarray(np.unique((_shapes()[0][count:] @ sphere_points(400).T).argmax(0)) + count)


def _turned(turns: Floats) -> Floats:
    """Rodrigues' formula for a batch."""
    angles = np.linalg.norm(turns, axis=1)[:, None, None] + 1e-12
    cross = (turns @ _CROSS).reshape(-1, 3, 3) / angles
    return np.asarray(np.eye(3) + np.sin(angles) * cross + (1 - np.cos(angles)) * cross @ cross)


def _seen(points: Floats, nearness: Floats | float) -> Floats:
    return np.asarray(points[..., :2] / np.maximum(1 + nearness * points[..., 2:], 0.3))


class _Problem:
    """Methods take a batch of guesses, one a row. Errors are in standard deviations."""

    def __init__(
        self, predictions: Sequence[Prediction], known_angle: float | None, at_rest: bool
    ) -> None:
        self._predictions, self._known_angle = predictions, known_angle
        self._rotations, centres, scales = zip(*map(orientation, predictions), strict=True)
        self._origin, self._scale = np.mean(centres, axis=0), float(np.mean(scales))
        self._centres = (np.array(centres) - self._origin) / self._scale
        self._up = unit(predictions[0].up + predictions[1].up)
        chances = pose_chances(predictions, known_angle)
        self._poses = [int(chance.argmax()) for chance in chances]
        self._sure = [
            0.95 if at_rest else chance.max() * (1 - prediction.kinds[LEANING])
            for chance, prediction in zip(chances, predictions, strict=True)
        ]

    def _rotation(self, guesses: Floats, pig: int) -> Floats:
        return np.asarray(_turned(guesses[:, _TURNS[pig]]) @ self._rotations[pig])

    def _place(self, guesses: Floats, pig: int) -> Floats:
        across = self._centres[pig] + guesses[:, _SHIFTS[pig]]
        return np.asarray(np.c_[across, guesses[:, _DEPTH] * (pig - 0.5)])

    def _points(self, guesses: Floats, pig: int, which: Ints | slice) -> Floats:
        plain, builds = _shapes()
        points = plain[which] + np.tensordot(guesses[:, _SHAPE], builds[:, which], 1)
        turned = points @ self._rotation(guesses, pig).transpose(0, 2, 1)
        return np.asarray(turned + self._place(guesses, pig)[:, None])

    def _ups(self, guesses: Floats) -> Floats:
        return unit(self._up + guesses[:, _TILT])

    def _picture_errors(self, guesses: Floats, pig: int) -> tuple[Floats, Floats]:
        """Also the height of the pig's lowest point."""
        prediction, count = self._predictions[pig], len(LANDMARK_POINTS)
        ups, nearness = self._ups(guesses), guesses[:, _NEARNESS, None, None]
        body = self._points(guesses[:1], pig, _tips())
        furthest = (_seen(body, nearness[:1])[0] @ _WAYS.T).argmax(axis=0)
        lowest = (body[0] @ ups[0]).argmin()
        chosen = np.r_[np.arange(count), _tips()[furthest], _tips()[lowest]]
        points = self._points(guesses, pig, chosen)
        seen = _seen(points, nearness) * np.exp(guesses[:, _ZOOM, None, None])
        slack = np.hypot(1.2 * prediction.spreads / self._scale, _MOULD_SLACK)[:, None]
        marks = (seen[:, :count] - (prediction.landmarks - self._origin) / self._scale) / slack
        outline = prediction.outline if len(prediction.outline) else prediction.landmarks
        reach = ((outline - self._origin) / self._scale @ _WAYS.T).max(axis=0)
        edges = ((seen[:, count:-1] * _WAYS).sum(axis=2) - reach - _WORN) / (6 * np.median(slack))
        return np.c_[marks.reshape(len(guesses), -1), edges], (points[:, -1] * ups).sum(axis=1)

    def _off_rest(self, guesses: Floats, pig: int) -> Floats:
        downs = -(self._ups(guesses)[:, None] @ self._rotation(guesses, pig))[:, 0]
        rests = unit(np.array(RESTS[POSES[self._poses[pig]]]))
        # On its side a pig may be anywhere between its two tilts.
        between = unit(np.linspace(rests[0], rests[-1], 5))
        return np.asarray(downs - between[(between @ downs[0]).argmax()])

    def errors(self, guesses: Floats) -> Floats:
        (first, low), (second, other_low) = (self._picture_errors(guesses, pig) for pig in (0, 1))
        parts = [(low - other_low) / 0.012, first, second]
        parts += [self._off_rest(guesses, k) / (0.25 - 0.23 * self._sure[k]) for k in (0, 1)]
        parts += [
            guesses[:, _TILT] / 0.13,
            guesses[:, _BENDS] / LOOSENESS.repeat(3),
            (guesses[:, _BUILD] - (0.02, 0.02, 0)) / (0.1, 0.1, 0.04),
            (guesses[:, _NEARNESS] - 0.11) / 0.07,
            guesses[:, _DEPTH] / 2,
            self._ups(guesses)[:, 0] / 0.06,  # Most cameras are about level.
        ]
        if self._known_angle is not None:
            angles = np.degrees(np.arcsin(-self._ups(guesses)[:, 2]))
            parts.append((angles - self._known_angle) / 8)
        return np.column_stack(parts)

    def result(self, guess: Floats, depth_doubt: float) -> Fit:
        one = guess[None]
        first, second = (
            FittedBody(
                self._points(one, pig, slice(len(LANDMARK_POINTS), None))[0],
                skin()[1] @ self._rotation(one, pig)[0].T,
                self._place(one, pig)[0],
                float(np.degrees(np.linalg.norm(self._off_rest(one, pig)))),
            )
            for pig in (0, 1)
        )
        errors = np.hstack([self._picture_errors(one, pig)[0] for pig in (0, 1)])
        return Fit(
            (first, second),
            self._ups(one)[0],
            float(np.abs(errors).clip(max=4).mean()),
            float(np.log1p((self.errors(one) / 1.5) ** 2).sum()),
            depth_doubt,
            self._origin,
            self._scale * float(np.exp(guess[_ZOOM])),
            float(guess[_NEARNESS]),
        )
