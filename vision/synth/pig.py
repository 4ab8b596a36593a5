"""A rendered pig: a mould, its paint, and where it lies."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from vision.common.arrays import Floats
from vision.reading import Pose
from vision.reading.anatomy import CENTRE, turn_matrix
from vision.synth.mesh import Body
from vision.synth.mould import Detail, Mould
from vision.synth.paint import Paint


@dataclass(frozen=True, eq=False)
class ToyPig:
    """A point `p` of the mould lies at `rotation @ p + position` in the world."""

    mould: Mould
    paint: Paint
    rotation: Floats
    position: Floats
    pose: Pose | None

    @classmethod
    def resting(cls, mould: Mould, paint: Paint, pose: Pose, heading: float) -> "ToyPig":
        """In `pose`, with its centre over the origin, turned by `heading` radians."""
        return cls.lowered(mould, paint, mould.down(pose), heading, pose)

    @classmethod
    def lowered(
        cls, mould: Mould, paint: Paint, down: Floats, heading: float, pose: Pose | None
    ) -> "ToyPig":
        """Touching the table, with `down` of its own frame pointing at it."""
        down = down / np.linalg.norm(down)
        axis = np.cross(down, (0, 0, -1)) + np.array([1e-7, 0, 0])
        level = turn_matrix(axis / np.linalg.norm(axis) * np.arccos(np.clip(-down[2], -1, 1)))
        rotation = turn_matrix((0, 0, heading)) @ level
        position = -rotation @ CENTRE
        position[2] = (mould.hull.points[mould.hull.vertices] @ down).max()
        return cls(mould, paint, rotation, position, pose)

    def shifted(self, by: Floats | tuple[float, float, float]) -> "ToyPig":
        return replace(self, position=self.position + by)

    def painted(self, skin: Floats) -> "ToyPig":
        stain = skin * self.paint.stain / np.maximum(self.paint.skin, 1e-3)
        return replace(self, paint=replace(self.paint, skin=skin, stain=stain))

    def place(self, points: Floats) -> Floats:
        return np.asarray(points @ self.rotation.T + self.position)

    @cached_property
    def centre(self) -> Floats:
        return self.place(CENTRE)

    @property
    def landmarks(self) -> Floats:
        return self.place(self.mould.landmarks)

    def surface(self, detail: Detail) -> Floats:
        return self.place(self.mould.mesh(detail).vertices)

    def body(self, detail: Detail = Detail.PLAIN) -> Body:
        return Body(
            self.mould.mesh(detail),
            self.paint.albedo(detail, self.mould.foam),
            self.paint.finish,
            self.rotation,
            self.position,
            rough=self.mould.mesh(Detail.PLAIN if detail is Detail.FINE else Detail.ROUGH),
        )

    def gap(self, other: "ToyPig", detail: Detail = Detail.PLAIN) -> float:
        """The least distance between the two meshes' vertices, in pig lengths."""
        mine, theirs = self.surface(detail), other.surface(detail)
        about = np.linalg.norm(mine[::23, None] - theirs[::23], axis=2).min()
        tree = cKDTree(mine, balanced_tree=False)
        return float(tree.query(theirs, distance_upper_bound=about + 1e-6)[0].min())
