"""The 3D pig: one sculpture, bent into any number of moulds, and how each comes to rest."""

from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property, lru_cache

import numpy as np
from scipy.spatial import ConvexHull

from vision.common.arrays import Floats
from vision.reading import Pose, anatomy
from vision.reading.anatomy import CENTRE, LANDMARK_POINTS, PARTS, Build, turn_matrix
from vision.synth import kernels
from vision.synth.mesh import Mesh, blend, part_distance, sculpt, single

_TEATS = single(
    [
        (x, y, 0.172 + 1.1 * (x + 0.09) ** 2, 0.024, 0.024, 0.03)
        for x in np.linspace(-0.22, 0.0, 5)
        for y in (-0.045, 0.05)
    ]
)
_HOLLOWS = single(
    [(0.492, y, 0.385, 0.016, 0.015, 0.022) for y in (-0.04, 0.024)]  # nostrils
    + [(0.40, 0, 0.295, 0.075, 0.1, 0.014)]  # mouth
    + [(0.375, y, 0.455, 0.035, 0.03, 0.03) for y in (-0.105, 0.105)]  # eye sockets
)


class Detail(Enum):
    """The size of a mesh's triangles, in pig lengths."""

    ROUGH = 0.032
    PLAIN = 0.016
    FINE = 0.009

    @classmethod
    def at(cls, pixels_per_length: float) -> "Detail":
        if pixels_per_length < 45:
            return cls.ROUGH
        return cls.PLAIN if pixels_per_length < 190 else cls.FINE


def _pig_distance(points: Floats, foam: bool) -> Floats:
    x, y, z = points.T
    distance = part_distance(PARTS["body"], points)
    for name, part in list(PARTS.items())[1:]:
        own = part_distance(part, points)
        if name.endswith("ear"):
            inward = turn_matrix(part.turn) @ [0.015, 0, 0.062]
            own = -blend(-own, part_distance(part, points - single(inward)) + 0.008, 0.015)
        fillet = 0.04 if foam or name in ("head", "brow") else 0.014
        distance = blend(distance, own, fillet)
    distance = blend(distance, kernels.blob_distance(points, _TEATS), 0.03 if foam else 0.008)
    distance = -blend(-distance, kernels.blob_distance(points, _HOLLOWS), 0.012)
    if not foam:
        for fold in (0.15, 0.205):  # The double chin.
            groove = np.exp(-(((x - fold - 0.5 * y * y) / 0.013) ** 2))
            distance += 0.013 * groove * np.clip((0.42 - z) * 8, 0, 1) * (z > 0.17)
    return -blend(-distance, z, 0.012)


@cache
def sculpture(detail: Detail, foam: bool) -> Mesh:
    low, high = (-0.68, -0.42, -0.04), (0.55, 0.42, 0.76)
    return sculpt(lambda points: _pig_distance(points, foam), low, high, detail.value, 0.12)


@dataclass(frozen=True)
class Mould:
    """One shape of pig. Seed 0 is the pocket pig as measured; others vary around it."""

    seed: int = 0

    @property
    def foam(self) -> bool:
        return self.seed % 6 == 5

    @cached_property
    def _departure(self) -> tuple[Build, Floats, float]:
        if not self.seed:
            return Build(), np.zeros_like(LANDMARK_POINTS), 0.0
        rng = np.random.default_rng([self.seed, 1])
        if self.foam:
            build = Build(rng.uniform(0.1, 0.35), rng.uniform(0.1, 0.35), rng.normal(0.02, 0.03))
        else:
            build = Build(*rng.normal(0, (0.06, 0.06, 0.03)))
        bends = rng.normal(0, 1, LANDMARK_POINTS.shape) * anatomy.LOOSENESS[:, None]
        bends[3:7, 2] *= 0.3
        return build, bends, rng.normal(0.006 if self.foam else -0.001, 0.003)

    def shape(self, points: Floats) -> Floats:
        """Where points of the pocket pig lie on this mould."""
        build, bends, _ = self._departure
        return np.asarray(build.shape(points) + anatomy.sway(points) @ bends)

    def mesh(self, detail: Detail) -> Mesh:
        return _mesh(self, detail)

    @cached_property
    def landmarks(self) -> Floats:
        return self.shape(LANDMARK_POINTS)

    @cached_property
    def hull(self) -> ConvexHull:
        return ConvexHull(self.mesh(Detail.PLAIN).vertices[::3])

    def down(self, pose: Pose, tilt: int = 0) -> Floats:
        """The normal of the face of the convex hull on which the pig rests in `pose`."""
        rests = anatomy.RESTS[pose]
        about = np.array(rests[tilt % len(rests)])
        about /= np.linalg.norm(about)
        normals, offsets = self.hull.equations[:, :3], self.hull.equations[:, 3]
        heights = -(normals @ CENTRE + offsets)
        # A pig rocks to where its centre is lowest, among the faces near the usual one.
        cost = heights + 1.0 * (1 - normals @ about)
        return np.asarray(normals[np.argmin(cost)])


@lru_cache(maxsize=1024)
def _mesh(cast: Mould, detail: Detail) -> Mesh:
    base = sculpture(detail, cast.foam)
    return base.moved(cast.shape(base.vertices + base.normals * cast._departure[2]))


mould = lru_cache(maxsize=512)(Mould)
"""`Mould`, remembering the hulls that it has worked out."""
