"""A pinhole camera over the table."""

import math
from dataclasses import dataclass, replace

import numpy as np

from vision.common.arrays import Floats
from vision.reading import Box
from vision.reading.anatomy import turn_matrix


@dataclass(frozen=True, eq=False)
class Camera:
    """`rotation` takes the world's axes to right, down and forward. Pixel centres are whole."""

    rotation: Floats
    eye: Floats
    focal: float
    centre: tuple[float, float]
    size: tuple[int, int]

    @classmethod
    def over(
        cls,
        target: Floats | tuple[float, float, float],
        *,
        angle: float,
        distance: float,
        pixels_per_length: float,
        size: tuple[int, int],
        bearing: float = 0.0,
        roll: float = 0.0,
    ) -> "Camera":
        """Looking at `target` from `angle` degrees above the table; at bearing 0, towards +y."""
        sin, cos = math.sin(math.radians(angle)), math.cos(math.radians(angle))
        rotation = (
            turn_matrix((0, 0, math.radians(roll)))
            @ np.array([[1, 0, 0], [0, -sin, -cos], [0, cos, -sin]])
            @ turn_matrix((0, 0, math.radians(bearing)))
        )
        eye = np.asarray(target) - rotation[2] * distance
        centre = ((size[0] - 1) / 2, (size[1] - 1) / 2)
        return cls(rotation, eye, pixels_per_length * distance, centre, size)

    def project(self, points: Floats) -> Floats:
        """Column, row and inverse depth of each point."""
        seen = (points - self.eye.astype(np.float32)) @ self.rotation.T.astype(np.float32)
        nearness = 1 / np.maximum(seen[:, 2], 0.2)
        seen[:, 0] = seen[:, 0] * nearness * self.focal + self.centre[0]
        seen[:, 1] = seen[:, 1] * nearness * self.focal + self.centre[1]
        seen[:, 2] = nearness
        return np.ascontiguousarray(seen, np.float32)

    def box(self, points: Floats) -> Box:
        """Round the points' images, whether or not they fall inside the picture."""
        x, y, _ = self.project(points).T + 0.5
        return Box(float(x.min()), float(y.min()), float(x.max()), float(y.max()))

    def window(self, left: float, top: float, size: tuple[int, int], zoom: float = 1.0) -> "Camera":
        """The camera whose picture is part of this one's, `zoom` times as large."""
        centre = (
            (self.centre[0] + 0.5 - left) * zoom - 0.5,
            (self.centre[1] + 0.5 - top) * zoom - 0.5,
        )
        return replace(self, focal=self.focal * zoom, centre=centre, size=size)

    @property
    def table_to_picture(self) -> Floats:
        """The homography from (x, y) on the table."""
        lens = np.array(
            [[self.focal, 0, self.centre[0]], [0, self.focal, self.centre[1]], [0, 0, 1]]
        )
        return np.asarray(lens @ np.c_[self.rotation[:, :2], -self.rotation @ self.eye])

    def on_table(self, column: float, row: float) -> Floats:
        x, y, w = np.linalg.solve(self.table_to_picture, (column, row, 1))
        return np.array([x / w, y / w, 0.0])

    def pixels_per_length(self, point: Floats) -> float:
        return self.focal / float(np.linalg.norm(point - self.eye))

    def angle_at(self, point: Floats) -> float:
        """Degrees above the table from which `point` is seen."""
        ray = self.eye - point
        return math.degrees(math.asin(ray[2] / np.linalg.norm(ray)))
