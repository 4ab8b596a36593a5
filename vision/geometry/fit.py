"""Fits two 3D pigs, standing on one plane, to their landmarks and outlines.

The frame is the camera's, swung to look between the pigs: right, down, away. The lens and the
pig's size are unknown, so the unknowns include pixels per pig length and the camera's nearness.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from vision.common.arrays import Floats, Ints
from vision.geometry.orientation import orientation, pose_chances, unit
from vision.networks.classifier import Prediction
from vision.networks.heads import LEANING, POSES
from vision.reading.anatomy import (
    CENTRE,
    LANDMARK_POINTS,
    LOOSENESS,
    RESTS,
    Build,
    skin,
    sphere_points,
    sway,
)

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
    _marks_and_tips()


class _Shape(NamedTuple):
    points: Floats
    """About the pig's centre."""
    moves: Floats
    """How each build and bend moves them."""

    def part(self, which: Ints) -> "_Shape":
        return _Shape(self.points[which], self.moves.take(which, axis=1))


@cache
def _whole() -> _Shape:
    """Landmarks and then skin."""
    points = np.vstack([LANDMARK_POINTS, skin()[0]])
    builds = [Build(*way).shape(points) - points for way in np.eye(3)]
    bends = [np.outer(follows, way) for follows in sway(points).T for way in np.eye(3)]
    return _Shape(points - CENTRE, np.array(builds + bends))


@cache
def _marks_and_tips() -> _Shape:
    """The landmarks, and then the points of the skin that stick out furthest in some direction."""
    count, whole = len(LANDMARK_POINTS), _whole()
    tips = np.unique((whole.points[count:] @ sphere_points(400).T).argmax(0)) + count
    return whole.part(np.r_[np.arange(count), tips])


def _turned(turns: Floats) -> Floats:
    """Rodrigues' formula for a batch."""
    angles = np.linalg.norm(turns, axis=1)[:, None, None] + 1e-12
    cross = (turns @ _CROSS).reshape(-1, 3, 3) / angles
    return np.asarray(np.eye(3) + np.sin(angles) * cross + (1 - np.cos(angles)) * cross @ cross)


def _seen(points: Floats, nearness: Floats | float) -> Floats:
    return np.asarray(points[..., :2] / np.maximum(1 + nearness * points[..., 2:], 0.3))


class _Target(NamedTuple):
    """What the picture shows of one pig, in pig lengths, and how exactly."""

    landmarks: Floats
    slack: Floats
    reach: Floats
    """Of its outline, along each of `_WAYS`."""
    blur: float

    @classmethod
    def of(cls, seen: Prediction, origin: Floats, scale: float) -> "_Target":
        slack = np.hypot(1.2 * seen.spreads / scale, _MOULD_SLACK)[:, None]
        outline = seen.outline if len(seen.outline) else seen.landmarks
        reach = ((outline - origin) / scale @ _WAYS.T).max(axis=0) + _WORN
        return cls((seen.landmarks - origin) / scale, slack, reach, 6 * float(np.median(slack)))


class _Problem:
    """Methods take a batch of guesses, one a row. Errors are in standard deviations."""

    def __init__(
        self, predictions: Sequence[Prediction], known_angle: float | None, at_rest: bool
    ) -> None:
        self._known_angle = known_angle
        self._rotations, centres, scales = zip(*map(orientation, predictions), strict=True)
        self._origin, self._scale = np.mean(centres, axis=0), float(np.mean(scales))
        self._centres = (np.array(centres) - self._origin) / self._scale
        self._up = unit(predictions[0].up + predictions[1].up)
        chances = pose_chances(predictions, known_angle)
        rests = [unit(np.array(RESTS[POSES[chance.argmax()]])) for chance in chances]
        # On its side a pig may be anywhere between its two tilts.
        self._rests = [unit(np.linspace(tilts[0], tilts[-1], 5)) for tilts in rests]
        self._targets = [_Target.of(each, self._origin, self._scale) for each in predictions]
        self._sure = [
            0.95 if at_rest else chance.max() * (1 - prediction.kinds[LEANING])
            for chance, prediction in zip(chances, predictions, strict=True)
        ]

    def _rotation(self, guesses: Floats, pig: int) -> Floats:
        return np.asarray(_turned(guesses[:, _TURNS[pig]]) @ self._rotations[pig])

    def _place(self, guesses: Floats, pig: int) -> Floats:
        across = self._centres[pig] + guesses[:, _SHIFTS[pig]]
        return np.asarray(np.c_[across, guesses[:, _DEPTH] * (pig - 0.5)])

    def _points(self, guesses: Floats, pig: int, rotations: Floats, shape: _Shape) -> Floats:
        moved = guesses[:, _SHAPE] @ shape.moves.reshape(len(shape.moves), -1)
        points = shape.points + moved.reshape(len(guesses), -1, 3)
        turned = points @ rotations.transpose(0, 2, 1).copy()
        return np.asarray(turned + self._place(guesses, pig)[:, None])

    def _ups(self, guesses: Floats) -> Floats:
        return unit(self._up + guesses[:, _TILT])

    def _picture_errors(
        self, guesses: Floats, pig: int, rotations: Floats, ups: Floats
    ) -> tuple[Floats, Floats]:
        """Also the height of the pig's lowest point."""
        count, nearness = len(LANDMARK_POINTS), guesses[:, _NEARNESS, None, None]
        tips = self._points(guesses[:1], pig, rotations[:1], _marks_and_tips())[0, count:]
        furthest = (_seen(tips, nearness[0]) @ _WAYS.T).argmax(axis=0)
        lowest = (tips @ ups[0]).argmin()
        chosen = np.concatenate([np.arange(count), count + furthest, [count + lowest]])
        points = self._points(guesses, pig, rotations, _marks_and_tips().part(chosen))
        seen = _seen(points, nearness) * np.exp(guesses[:, _ZOOM, None, None])
        target = self._targets[pig]
        marks = ((seen[:, :count] - target.landmarks) / target.slack).reshape(len(guesses), -1)
        edges = (np.einsum("gwk,wk->gw", seen[:, count:-1], _WAYS) - target.reach) / target.blur
        return np.hstack([marks, edges]), (points[:, -1] * ups).sum(axis=1)

    def _off_rest(self, pig: int, rotations: Floats, ups: Floats) -> Floats:
        downs, rests = -(ups[:, None] @ rotations)[:, 0], self._rests[pig]
        return np.asarray(downs - rests[(rests @ downs[0]).argmax()])

    def errors(self, guesses: Floats) -> Floats:
        ups, rotations = self._ups(guesses), [self._rotation(guesses, k) for k in (0, 1)]
        (first, low), (second, other_low) = (
            self._picture_errors(guesses, k, rotations[k], ups) for k in (0, 1)
        )
        parts = [(low - other_low) / 0.012, first, second]
        parts += [
            self._off_rest(k, rotations[k], ups) / (0.25 - 0.23 * self._sure[k]) for k in (0, 1)
        ]
        parts += [
            guesses[:, _TILT] / 0.13,
            guesses[:, _BENDS] / LOOSENESS.repeat(3),
            (guesses[:, _BUILD] - (0.02, 0.02, 0)) / (0.1, 0.1, 0.04),
            (guesses[:, _NEARNESS] - 0.11) / 0.07,
            guesses[:, _DEPTH] / 2,
            ups[:, 0] / 0.06,  # Most cameras are about level.
        ]
        if self._known_angle is not None:
            angles = np.degrees(np.arcsin(-ups[:, 2]))
            parts.append((angles - self._known_angle) / 8)
        return np.column_stack(parts)

    def result(self, guess: Floats, depth_doubt: float) -> Fit:
        one = guess[None]
        ups, rotations = self._ups(one), [self._rotation(one, k) for k in (0, 1)]
        first, second = (
            FittedBody(
                self._points(one, k, rotations[k], _whole())[0, len(LANDMARK_POINTS) :],
                skin()[1] @ rotations[k][0].T,
                self._place(one, k)[0],
                float(np.degrees(np.linalg.norm(self._off_rest(k, rotations[k], ups)))),
            )
            for k in (0, 1)
        )
        errors = np.hstack([self._picture_errors(one, k, rotations[k], ups)[0] for k in (0, 1)])
        return Fit(
            (first, second),
            ups[0],
            float(np.abs(errors).clip(max=4).mean()),
            float(np.log1p((self.errors(one) / 1.5) ** 2).sum()),
            depth_doubt,
            self._origin,
            self._scale * float(np.exp(guess[_ZOOM])),
            float(guess[_NEARNESS]),
        )
