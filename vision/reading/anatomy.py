"""The pig's shape, shared by the renderer and the contact geometry.

The unit is the length from rump to snout. A standing pig has x forward, y to its left and z up.
The numbers were fitted to the outlines of eleven close-ups; the pig is not symmetric.
"""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from vision.common.arrays import Floats
from vision.reading import Pose

Triple = tuple[float, float, float]


class Part(NamedTuple):
    """An ellipsoid swept through knots, each a centre and three radii."""

    knots: tuple[tuple[float, float, float, float, float, float], ...]
    turn: Triple = (0.0, 0.0, 0.0)


# fmt: off
PARTS = {
    "body": Part(((-.345, 0, .474, .155, .180, .142), (-.200, 0, .425, .200, .200, .220),
                  (-.070, 0, .402, .200, .207, .243), (.096, 0, .415, .161, .200, .203))),
    "head": Part(((.194, 0, .392, .119, .164, .189), (.280, 0, .364, .108, .131, .144))),
    "brow": Part(((.200, 0, .493, .100, .101, .111), (.312, .004, .498, .071, .097, .087))),
    "snout": Part(((.357, 0, .373, .060, .074, .053), (.455, -.008, .378, .036, .082, .080)),
                  (0, .39, 0)),
    "jaw": Part(((.299, 0, .289, .060, .075, .049), (.390, 0, .260, .027, .043, .023))),
    "left_ear": Part(((.227, .205, .507, .125, .118, .056), (.330, .276, .557, .081, .075, .034)),
                     (2.388, .697, .973)),
    "right_ear": Part(((.232, -.205, .521, .145, .118, .060),
                       (.308, -.266, .599, .081, .072, .035)),
                      (-2.155, .616, -1.205)),
    "left_foreleg": Part(((.028, .168, .294, .100, .080, .108),
                          (.046, .172, .144, .075, .057, .072),
                          (.080, .208, .026, .057, .050, .042))),
    "right_foreleg": Part(((.036, -.162, .280, .112, .075, .106),
                           (.076, -.160, .134, .086, .054, .074),
                           (.138, -.188, .026, .060, .050, .040))),
    "left_hind_leg": Part(((-.301, .124, .357, .136, .090, .139),
                           (-.321, .137, .173, .077, .062, .069),
                           (-.254, .173, .022, .064, .053, .042))),
    "right_hind_leg": Part(((-.327, -.119, .342, .132, .100, .135),
                            (-.503, -.135, .166, .084, .068, .074),
                            (-.536, -.138, .022, .062, .057, .040))),
    "tail": Part(((-.455, -.055, .662, .043, .042, .040), (-.448, -.020, .583, .042, .042, .042),
                  (-.478, -.075, .524, .038, .039, .038), (-.530, -.041, .475, .037, .036, .036),
                  (-.535, .038, .499, .034, .035, .035), (-.490, .060, .545, .035, .035, .034))),
}
# fmt: on

LANDMARKS: dict[str, Triple] = {
    "snout": (0.485, -0.01, 0.365),
    "left_ear": (0.373, 0.32, 0.591),
    "right_ear": (0.344, -0.30, 0.648),
    "left_forefoot": (0.081, 0.21, 0.0),
    "right_forefoot": (0.142, -0.186, 0.0),
    "left_hind_foot": (-0.25, 0.175, 0.0),
    "right_hind_foot": (-0.538, -0.136, 0.0),
    "tail": (-0.458, -0.06, 0.695),
    "dot": (-0.094, -0.205, 0.429),
    "left_flank": (-0.094, 0.205, 0.429),
    "back": (-0.12, 0.0, 0.645),
    "belly": (-0.1, 0.0, 0.165),
    "brow": (0.32, 0.0, 0.58),
    "rump": (-0.49, 0.0, 0.42),
}
LANDMARK_POINTS = np.array(list(LANDMARKS.values()))

_ACROSS = {"dot": "left_flank", "left_flank": "dot"} | {
    f"{side}_{part}": f"{other}_{part}"
    for part in ("ear", "forefoot", "hind_foot")
    for side, other in (("left", "right"), ("right", "left"))
}
OPPOSITES = [list(LANDMARKS).index(_ACROSS.get(name, name)) for name in LANDMARKS]
"""For each landmark, the one that it seems to be in a mirror."""

LOOSENESS = np.array([0.024 if name.endswith(("ear", "tail")) else 0.011 for name in LANDMARKS])
"""About how far each is out of place on another pig. Ears and tails bend in the box."""

CENTRE = np.array([-0.07, 0.0, 0.383])
"""About the centre of mass."""

RESTS: dict[Pose, tuple[Triple, ...]] = {
    Pose.SIDE_DOT: ((-0.2, 0.98, -0.01), (-0.25, 0.94, 0.24)),
    Pose.SIDE_NO_DOT: ((-0.16, -0.99, -0.02), (-0.26, -0.93, 0.27)),
    Pose.RAZORBACK: ((0.06, 0.07, 0.99),),
    Pose.TROTTER: ((0.0, 0.0, -1.0),),
    Pose.SNOUTER: ((0.69, 0.09, -0.72),),
    Pose.LEANING_JOWLER: ((0.69, 0.6, -0.4),),
}
"""Which way is down, in the pig's frame. On its side a pig rocks between two tilts."""


def nearest_rest(down: Floats) -> tuple[Pose, float]:
    """The pose closest to a pig with this way down, and how many degrees off it is."""
    cosine, pose = max(
        (float(down @ rest / np.linalg.norm(rest)), pose)
        for pose, rests in RESTS.items()
        for rest in rests
    )
    return pose, float(np.degrees(np.arccos(min(cosine, 1.0))))


class Build(NamedTuple):
    """How a mould departs from the pocket pig. The foam pig is plumper, with shorter legs."""

    plump: float = 0.0
    short_legs: float = 0.0
    tall: float = 0.0

    def shape(self, points: Floats) -> Floats:
        """Move points of the pocket pig to their places on this build. Linear in the build."""
        x, y, z = points.T
        trunk = np.exp(-(((z - 0.42) / 0.3) ** 2) - ((x + 0.08) / 0.45) ** 2)
        swell = self.plump * trunk
        leg = np.clip(0.24 - z, 0, None)
        moved = np.stack(
            [
                x,
                y * (1 + swell),
                z + 0.6 * swell * (z - 0.42) + self.short_legs * leg + self.tall * (z - 0.4),
            ],
            axis=1,
        )
        return np.asarray(moved)


def sway(points: Floats) -> Floats:
    """How far each point follows each landmark that is bent out of place, from 0 to 1."""
    squares = (points**2).sum(1)[:, None] - 2 * points @ LANDMARK_POINTS.T
    return np.asarray(np.exp(-(squares + (LANDMARK_POINTS**2).sum(1)) / 0.04))


def turn_matrix(turn: Triple | Floats) -> Floats:
    """The rotation about `turn` by its length in radians."""
    return np.asarray(cv2.Rodrigues(np.asarray(turn, np.float64))[0], np.float64)


def sweep(part: Part, steps: int) -> Floats:
    """The part's ellipsoids, one a row: centre and radii."""
    links = [np.linspace(a, b, steps, endpoint=False) for a, b in pairwise(part.knots)]
    return np.vstack([*links, part.knots[-1]])


def sphere_points(count: int) -> Floats:
    """Evenly spread unit vectors."""
    z = 1 - (2 * np.arange(count) + 1) / count
    around = np.arange(count) * np.pi * (3 - np.sqrt(5))
    ring = np.sqrt(1 - z * z)
    return np.stack([ring * np.cos(around), ring * np.sin(around), z], axis=1)


@cache
def skin(spacing: float = 0.025) -> tuple[Floats, Floats]:
    """Points about `spacing` apart over the pig's outside, and their outward normals."""
    blobs = [(row, turn_matrix(part.turn)) for part in PARTS.values() for row in sweep(part, 4)]
    found = []
    for row, turn in blobs:
        ball = sphere_points(int(20 * (row[3:].mean() / spacing) ** 2) + 12)
        found.append(np.hstack([(ball * row[3:]) @ turn.T + row[:3], (ball / row[3:]) @ turn.T]))
    both = np.vstack(found)
    for row, turn in blobs:
        inside = (both[:, :3] - row[:3]) @ (turn / row[3:])
        both = both[np.einsum("ij,ij->i", inside, inside) > 0.98]
    cells = np.round(both[:, :3] / spacing).astype(np.int64) @ [1, 1 << 10, 1 << 20]
    both = both[np.unique(cells, return_index=True)[1]]
    points, normals = both[:, :3], both[:, 3:]
    points[:, 2] = np.maximum(points[:, 2], 0)  # The soles are flat.
    return points, normals / np.linalg.norm(normals, axis=1, keepdims=True)
