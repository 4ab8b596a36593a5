"""The renderer's inner loops, compiled by Numba so that no OpenGL is needed."""

import math
from collections.abc import Callable
from typing import TypeVar, cast

import numba
import numpy as np

from vision.common.arrays import Floats, Ints

F = TypeVar("F", bound=Callable[..., object])


def compiled(function: F) -> F:
    return cast(F, numba.njit(cache=True, fastmath=True, nogil=True, error_model="numpy")(function))


@compiled
def rasterise(points: Floats, faces: Ints, facing: int, nearest: Floats, seen: Ints) -> None:
    """Draw triangles of (column, row, nearness) points, keeping the nearest at each pixel.

    Only triangles that wind as `facing` says (1 or -1) are drawn. `seen` gets their numbers.
    """
    height, width = nearest.shape
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        ax, ay, bx, by = points[a, 0], points[a, 1], points[b, 0], points[b, 1]
        cx, cy = points[c, 0], points[c, 1]
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        if area * facing <= 1e-9:
            continue
        left = max(math.ceil(min(ax, bx, cx)), 0)
        right = min(math.floor(max(ax, bx, cx)), width - 1)
        top = max(math.ceil(min(ay, by, cy)), 0)
        bottom = min(math.floor(max(ay, by, cy)), height - 1)
        for y in range(top, bottom + 1):
            for x in range(left, right + 1):
                u = ((bx - x) * (cy - y) - (by - y) * (cx - x)) / area
                v = ((cx - x) * (ay - y) - (cy - y) * (ax - x)) / area
                if u < -1e-4 or v < -1e-4 or u + v > 1.0001:
                    continue
                near = u * points[a, 2] + v * points[b, 2] + (1 - u - v) * points[c, 2]
                if near > nearest[y, x]:
                    nearest[y, x] = near
                    seen[y, x] = face


@compiled
def fill(points: Floats, faces: Ints, seen: Ints, colours: Floats, out: Floats) -> None:
    """Blend the corners' colours over every pixel at which a triangle is seen."""
    for y in range(seen.shape[0]):
        for x in range(seen.shape[1]):
            face = seen[y, x]
            if face < 0:
                continue
            a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
            ax, ay = points[a, 0] - x, points[a, 1] - y
            bx, by = points[b, 0] - x, points[b, 1] - y
            cx, cy = points[c, 0] - x, points[c, 1] - y
            u, v, w = bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx
            area = u + v + w
            for k in range(3):
                out[y, x, k] = (u * colours[a, k] + v * colours[b, k] + w * colours[c, k]) / area


@compiled
def light_body(
    places: Floats,
    normals: Floats,
    albedo: Floats,
    openness: Floats,
    finish: Floats,
    eye: Floats,
    lamps: Floats,
    heights: Floats,
    ambient: Floats,
) -> Floats:
    """The linear colour of each vertex.

    `finish` is gloss, shininess and translucency. A row of `lamps` is direction, colour, and the
    origin and texel of that lamp's map in `heights`. `ambient` is the sky's and the table's light.
    """
    out = np.zeros_like(places)
    gloss, shine, waxy = finish[0], finish[1], finish[2]
    for i in range(len(places)):
        x, y, z = places[i, 0], places[i, 1], places[i, 2]
        nx, ny, nz = normals[i, 0], normals[i, 1], normals[i, 2]
        vx, vy, vz = eye[0] - x, eye[1] - y, eye[2] - z
        far = math.sqrt(vx * vx + vy * vy + vz * vz)
        vx, vy, vz = vx / far, vy / far, vz / far
        if nx * vx + ny * vy + nz * vz < -0.6:
            continue
        sky = 0.5 + 0.5 * nz
        free = openness[i] * (1 - 0.6 * (1 - sky) / (1 + 12 * max(z, 0.0)))
        peak = max(albedo[i, 0], albedo[i, 1], albedo[i, 2], 1e-3)
        for k in range(3):
            # Light that has passed through rubber takes its colour twice.
            through = waxy * (albedo[i, k] / peak) ** 2
            light = sky * ambient[0, k] + (1 - sky) * ambient[1, k]
            out[i, k] = albedo[i, k] * light * (free + (1 - free) * through)
        for j in range(len(lamps)):
            lx, ly, lz = lamps[j, 0], lamps[j, 1], lamps[j, 2]
            towards = nx * lx + ny * ly + nz * lz
            texel = lamps[j, 8]
            px, py, pz = x + nx * texel * 1.5, y + ny * texel * 1.5, z + nz * texel * 1.5
            column = (px - pz * lx / lz - lamps[j, 6]) / texel
            row = (py - pz * ly / lz - lamps[j, 7]) / texel
            lit = 1.0
            if 0 <= column < heights.shape[2] - 1 and 0 <= row < heights.shape[1] - 1:
                c, r = int(column), int(row)
                for dr in range(2):
                    for dc in range(2):
                        if heights[j, r + dr, c + dc] > pz + texel:
                            lit -= abs(1 - dr - (row - r)) * abs(1 - dc - (column - c))
            direct = max(towards, 0.0) * lit * (0.5 + 0.5 * openness[i])
            scattered = 0.45 * waxy * max(0.6 + 0.4 * towards - direct, 0.0)
            hx, hy, hz = lx + vx, ly + vy, lz + vz
            half = (nx * hx + ny * hy + nz * hz) / math.sqrt(hx * hx + hy * hy + hz * hz + 1e-9)
            glint = gloss * lit / (1 + shine * (1 - half)) ** 3 if towards > 0 else 0.0
            for k in range(3):
                diffuse = albedo[i, k] * (direct + scattered * (albedo[i, k] / peak) ** 1.5)
                out[i, k] += lamps[j, 3 + k] * (diffuse + glint)
    return out


@compiled
def vertex_normals(vertices: Floats, faces: Ints) -> Floats:
    out = np.zeros_like(vertices)
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        for k in range(3):
            i, j = (k + 1) % 3, (k + 2) % 3
            part = (vertices[b, i] - vertices[a, i]) * (vertices[c, j] - vertices[a, j])
            part -= (vertices[b, j] - vertices[a, j]) * (vertices[c, i] - vertices[a, i])
            out[a, k] += part
            out[b, k] += part
            out[c, k] += part
    for i in range(len(out)):
        out[i] /= math.sqrt(out[i, 0] ** 2 + out[i, 1] ** 2 + out[i, 2] ** 2) + 1e-12
    return out


@compiled
def blob_distance(points: Floats, blobs: Floats) -> Floats:
    """Roughly the signed distance to the nearest upright ellipsoid (centre and radii a row)."""
    out = np.full(len(points), 9.0, np.float32)
    for j in range(len(blobs)):
        rx, ry, rz = 1 / blobs[j, 3], 1 / blobs[j, 4], 1 / blobs[j, 5]
        for i in range(len(points)):
            x = (points[i, 0] - blobs[j, 0]) * rx
            y = (points[i, 1] - blobs[j, 1]) * ry
            z = (points[i, 2] - blobs[j, 2]) * rz
            reach = math.sqrt(x * x + y * y + z * z) + 1e-6
            slope = math.sqrt((x * rx) ** 2 + (y * ry) ** 2 + (z * rz) ** 2) + 1e-5
            out[i] = min(out[i], reach * (reach - 1) / slope)
    return out
