"""Draws bodies on a table, with shadows, glare and reflections."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.common.arrays import Floats, Ints, Mask, Pixels
from vision.synth import kernels
from vision.synth.camera import Camera
from vision.synth.lights import Lights
from vision.synth.mesh import Body, single
from vision.synth.tables import Tabletop

_MARGIN = 0.5
"""How far past a body its softest shadow reaches, in pig lengths."""
_LARGEST_MAP = 640


@dataclass(frozen=True, eq=False)
class Rendering:
    pixels: Pixels
    bodies: Ints
    """The number of the body seen at each pixel, or -1 for the table."""


@dataclass(frozen=True, eq=False)
class _Shadows:
    """For each lamp, and last for the sky: the bodies' heights, cast along the light."""

    heights: Floats
    origins: Floats
    texel: float


def render(table: Tabletop, lights: Lights, camera: Camera, bodies: Sequence[Body]) -> Rendering:
    """One sample a pixel: for smooth edges, render larger and shrink."""
    seen = np.full(camera.size[::-1], -1, np.int32)
    colour = _table_albedo(table, camera)
    shadows = _cast_shadows(lights, camera, bodies) if bodies else None
    _light_table(colour, table, lights, camera, shadows, bodies)
    if shadows:
        under = np.square(table.texture[::16, ::16].mean(axis=(0, 1)) / 255)
        bounce = under * (lights.ambient + sum(p.colour * p.direction[2] for p in lights.lamps))
        ambient = single([lights.ambient, 0.7 * bounce + 0.25 * lights.ambient])
        if table.gloss > 0.5:
            _reflect(colour, table.gloss, lights, camera, bodies, shadows, ambient)
        seen = _draw(colour, lights, camera, bodies, shadows, ambient, facing=-1)
    # Highlights roll off as a camera's do.
    toned = cv2.sqrt(cv2.divide(colour * 1.3, colour * 0.3 + 1))
    return Rendering(np.asarray(cv2.convertScaleAbs(toned, alpha=255), np.uint8), seen)


def silhouette(camera: Camera, body: Body) -> Mask:
    """The pixels that the body would cover with nothing in front of it."""
    seen = np.full(camera.size[::-1], -1, np.int32)
    nearest = np.zeros(seen.shape, np.float32)
    kernels.rasterise(camera.project(body.vertices), body.mesh.faces, -1, nearest, seen)
    return seen >= 0


def _draw(
    colour: Floats,
    lights: Lights,
    camera: Camera,
    bodies: Sequence[Body],
    shadows: _Shadows,
    ambient: Floats,
    facing: int,
) -> Ints:
    lamps = single(
        [
            [*lamp.direction, *lamp.colour, *origin, shadows.texel]
            for lamp, origin in zip(lights.lamps, shadows.origins, strict=False)
        ]
    )
    nearest = np.zeros(colour.shape[:2], np.float32)
    owners = np.full(nearest.shape, -1, np.int32)
    for number, body in enumerate(bodies):
        mesh, points = body.mesh, camera.project(body.vertices)
        seen = np.full(nearest.shape, -1, np.int32)
        kernels.rasterise(points, mesh.faces, facing, nearest, seen)
        shown = seen >= 0
        if not shown.any():
            continue
        lit = kernels.light_body(
            body.vertices,
            single(mesh.normals @ single(body.rotation.T)),
            single(np.broadcast_to(body.albedo, mesh.vertices.shape).copy()),
            mesh.openness,
            single(body.finish),
            single(camera.eye),
            lamps,
            shadows.heights,
            ambient,
        )
        kernels.fill(points, mesh.faces, seen, lit, colour)
        owners[shown] = number
    return owners


def _reflect(
    colour: Floats,
    gloss: float,
    lights: Lights,
    camera: Camera,
    bodies: Sequence[Body],
    shadows: _Shadows,
    ambient: Floats,
) -> None:
    flip = np.array([1, 1, -1])
    below = replace(camera, rotation=camera.rotation * flip, eye=camera.eye * flip)
    mirrored = np.zeros_like(colour)
    _draw(mirrored, lights, below, bodies, shadows, ambient, facing=1)
    blur = 0.4 + (1 - gloss) * 0.1 * camera.pixels_per_length(bodies[0].position)
    colour += cv2.GaussianBlur(mirrored, (0, 0), blur) * (gloss - 0.4) * 0.5


def _cast_shadows(lights: Lights, camera: Camera, bodies: Sequence[Body]) -> _Shadows:
    meshes = [body.rough or body.mesh for body in bodies]
    places = [body.place(mesh.vertices) for body, mesh in zip(bodies, meshes, strict=True)]
    slants = [lamp.direction[:2] / lamp.direction[2] for lamp in lights.lamps] + [np.zeros(2)]
    some = np.vstack([place[::7] for place in places])
    spread = np.array([some[:, :2] - some[:, 2:] * slant for slant in slants])
    origins = spread.min(axis=1) - _MARGIN
    extent = (spread.max(axis=1) + _MARGIN - origins).max(axis=0)
    pixel = 1 / camera.pixels_per_length(bodies[0].position)
    texel = max(1.5 * pixel, 0.01, float(extent.max()) / _LARGEST_MAP)
    columns, rows = (extent / texel).astype(int) + 1
    heights = np.full((len(slants), rows, columns), -9, np.float32)
    unused = np.empty((rows, columns), np.int32)
    for k, (slant, origin) in enumerate(zip(slants, origins, strict=True)):
        # The sky's map keeps the lowest surface instead: what hugs the table darkens it most.
        up = -1 if k == len(lights.lamps) else 1
        to_map = single([[1, 0, 0], [0, 1, 0], [*-slant, up * texel]]) / np.float32(texel)
        shift = single([*origin / texel, 0])
        for place, mesh in zip(places, meshes, strict=True):
            kernels.rasterise(place @ to_map - shift, mesh.faces, up, heights[k], unused)
    return _Shadows(heights, origins, texel)


def _table_albedo(table: Tabletop, camera: Camera) -> Floats:
    top, texel = table.texture, table.texel
    middle = camera.on_table(camera.size[0] / 2, camera.size[1] / 2)
    while texel * camera.pixels_per_length(middle) < 0.6 and min(top.shape[:2]) > 16:
        top, texel = np.asarray(cv2.pyrDown(top), np.uint8), texel * 2
    sin, cos = np.sin(table.turn) * texel, np.cos(table.turn) * texel
    to_table = np.array([[cos, -sin, table.offset[0]], [sin, cos, table.offset[1]], [0, 0, 1]])
    # Remapping by hand, since OpenCV's own mirroring is slow far from the texture.
    back = single(np.linalg.inv(camera.table_to_picture @ to_table))
    columns = np.arange(camera.size[0], dtype=np.float32)
    rows = np.arange(camera.size[1], dtype=np.float32)[:, None]
    x, y, w = (line[0] * columns + (line[1] * rows + line[2]) for line in back)
    w[w == 0] = 1e-9
    maps = []
    for along, last in ((x, top.shape[1] - 1), (y, top.shape[0] - 1)):
        laps = along / (w * 2 * last)
        maps.append(np.abs(laps - np.rint(laps)) * (2 * last))
    seen = cv2.remap(top, maps[0], maps[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(cv2.LUT(seen, single((np.arange(256) / 255) ** 2)), np.float32)


def _light_table(
    colour: Floats,
    table: Tabletop,
    lights: Lights,
    camera: Camera,
    shadows: _Shadows | None,
    bodies: Sequence[Body],
) -> None:
    sources = [lamp.colour * lamp.direction[2] for lamp in lights.lamps] + [lights.ambient]
    shade = np.zeros((*colour.shape[:2], 4), np.float32)
    blocked = np.zeros((3, 5), np.float32)
    blocked[:, 4] = np.sum(sources, axis=0)
    if shadows:
        # Rubber lets a little of its own colour through.
        glow = 1 - 0.35 * bodies[0].finish.waxy * bodies[0].albedo.reshape(-1, 3)[::50].mean(axis=0)
        for k, source in enumerate(sources):
            shade[..., k] = _shade(k, lights, camera, shadows)
            blocked[:, k] = -source * glow
    colour *= cv2.transform(shade, blocked)
    if table.gloss > 0:
        colour += (_glare(table.gloss, lights, camera) * (1 - shade[..., 0]))[..., None]


def _shade(k: int, lights: Lights, camera: Camera, shadows: _Shadows) -> Floats:
    heights, texel = shadows.heights[k], shadows.texel
    if k < len(lights.lamps):
        cover = _spread((heights > -9).astype(np.float32), lights.lamps[k].softness / texel)
    else:
        low = np.minimum(heights, 0)
        cover = 0.6 * _spread(np.exp(low * 1.5), 0.14 / texel)
        cover += 0.5 * _spread(np.exp(low * 9), 0.035 / texel)
    x, y = shadows.origins[k]
    to_table = np.array([[texel, 0, x], [0, texel, y], [0, 0, 1]])
    seen = cv2.warpPerspective(cover, camera.table_to_picture @ to_table, camera.size)
    return np.minimum(seen, 1, dtype=np.float32)


def _spread(cover: Floats, deviation: float) -> Floats:
    width = int(deviation * 1.2) * 2 + 1
    return np.asarray(cv2.blur(cv2.blur(cover, (width, width)), (width + 2, width + 2)), np.float32)


def _glare(gloss: float, lights: Lights, camera: Camera) -> Floats:
    """The first lamp's own image in the table."""
    lamp = lights.lamps[0]
    a, b, c = single(camera.rotation @ (lamp.direction * [1, 1, -1]))
    x = single((np.arange(camera.size[0]) - camera.centre[0]) / camera.focal)
    y = single((np.arange(camera.size[1]) - camera.centre[1]) / camera.focal)[:, None]
    falloff = 1 + (1 - (a * x + b * y + c) / np.sqrt(x * x + y * y + 1)) * (4 + 16 * gloss)
    return np.asarray(float(gloss * lamp.colour.mean()) / (falloff * falloff), np.float32)
