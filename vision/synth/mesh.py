"""Triangle meshes, sculpted from distance fields, and bodies placed on the table."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.ndimage import map_coordinates
from skimage.measure import marching_cubes

from vision.common.arrays import Floats, Ints
from vision.reading.anatomy import Part, Triple, sweep, turn_matrix
from vision.synth import kernels

Field = Callable[[Floats], Floats]
"""The signed distance of each point from a surface, negative inside."""


def single(values: object) -> Floats:
    """As the kernels want their arrays, so that each is compiled once."""
    return np.ascontiguousarray(values, np.float32)


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: Floats
    faces: Ints
    normals: Floats
    openness: Floats
    """How much of the sky each vertex sees: less in creases."""

    def moved(self, vertices: Floats) -> Self:
        vertices = single(vertices)
        return replace(
            self, vertices=vertices, normals=kernels.vertex_normals(vertices, self.faces)
        )


class Finish(NamedTuple):
    gloss: float = 0.3
    shine: float = 20.0
    waxy: float = 0.0


@dataclass(frozen=True, eq=False)
class Body:
    """A coloured mesh in the world, where the table is z = 0 and the unit is a pig length."""

    mesh: Mesh
    albedo: Floats
    """Linear colour, for each vertex or one for all."""
    finish: Finish = field(default_factory=Finish)
    rotation: Floats = field(default_factory=lambda: np.eye(3))
    position: Floats = field(default_factory=lambda: np.zeros(3))
    scale: float = 1.0
    rough: Mesh | None = None
    """A coarser mesh to cast the shadows."""

    def place(self, points: Floats) -> Floats:
        return single(points @ single(self.rotation.T * self.scale) + single(self.position))

    @cached_property
    def vertices(self) -> Floats:
        return self.place(self.mesh.vertices)


def part_distance(part: Part, points: Floats, steps: int = 10) -> Floats:
    turn = turn_matrix(part.turn)
    blobs = sweep(part, steps)
    blobs[:, :3] = blobs[:, :3] @ turn
    return kernels.blob_distance(single(points @ single(turn)), single(blobs))


def blend(a: Floats, b: Floats, fillet: float) -> Floats:
    """The union of two fields, with the seam rounded."""
    overlap = np.maximum(fillet - np.abs(a - b), 0)
    return np.asarray(np.minimum(a, b) - overlap * overlap / (4 * fillet))


def sculpt(distance: Field, low: Triple, high: Triple, step: float, crease: float) -> Mesh:
    """Mesh the field between two corners. Hollows narrower than `crease` are darkened."""
    axes = [np.arange(a, b + step, step, dtype=np.float32) for a, b in zip(low, high, strict=True)]
    grid = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
    volume = distance(grid.reshape(-1, 3)).reshape(grid.shape[:3])
    volume = np.pad(volume, 1, constant_values=step)  # Closes what the corners cut off.
    cells, faces, _, _ = marching_cubes(volume, 0.0)
    faces = np.ascontiguousarray(faces, np.int32)
    vertices = single((cells - 1) * step + low)
    normals = kernels.vertex_normals(vertices, faces)
    clear = [
        map_coordinates(
            volume[1:-1, 1:-1, 1:-1], (cells - 1 + normals * reach / step).T, order=1, cval=reach
        )
        / reach
        for reach in (crease / 4, crease / 2, crease)
    ]
    openness = np.clip(np.mean(np.clip(clear, -0.3, 1), axis=0) * 1.08, 0.05, 1)
    return Mesh(vertices, faces, normals, single(openness))
