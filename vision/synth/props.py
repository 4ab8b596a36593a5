"""Things on a table that are not pigs: hands, dice, cups, pencils and odd lumps."""

from functools import cache, lru_cache

import numpy as np

from vision.common.arrays import Floats
from vision.reading.anatomy import Part, turn_matrix
from vision.synth.mesh import Body, Finish, Mesh, blend, part_distance, sculpt, single
from vision.synth.paint import any_colour, from_hsv, linear, skin_colour

Rng = np.random.Generator
_HANDS, _LUMPS = 10, 40


def _limb(*joints: tuple[Floats, float]) -> Part:
    return Part(tuple((at[0], at[1], at[2], width, width, width) for at, width in joints))


def _union(parts: list[Part], points: Floats, fillet: float) -> Floats:
    distance = part_distance(parts[0], points, 5)
    for part in parts[1:]:
        distance = blend(distance, part_distance(part, points, 5), fillet)
    return distance


@lru_cache(maxsize=32)
def hand_mesh(curl: float, spread: float = 0.1) -> Mesh:
    """A hand, palm down about the origin, fingers along x, and the forearm back to x = -9.

    It is about 7 pig lengths long. `curl` runs from 0, flat, to 1, a fist.
    """
    parts = [
        Part(((-1.0, 0, 0, 1.1, 1.35, 0.6), (0.7, 0, 0, 1.1, 1.6, 0.5))),
        Part(((-9.0, 0, 0.5, 1.5, 1.4, 1.1), (-5.5, 0, 0.2, 1.5, 1.2, 0.9), (-2, 0, 0, 1, 1, 0.7))),
    ]
    for across, length in ((1.15, 1.0), (0.38, 1.1), (-0.4, 1.02), (-1.15, 0.8)):
        at, bend = np.array([1.45 - 0.2 * abs(across), across, 0.0]), 0.0
        joints = [(at, 0.42)]
        for bone, width in ((1.5, 0.37), (0.95, 0.33), (0.75, 0.29)):
            bend += 0.08 + curl * 1.15
            at = at + bone * length * np.array([np.cos(bend), across * spread, -np.sin(bend)])
            joints.append((at, width))
        parts.append(_limb(*joints))
    thumb = np.array(
        [(-0.9, 0.9, -0.2), (0.2, 2.0, -0.4 - curl / 2), (1.6, 2.6 - curl, -0.5 - curl)]
    )
    parts.append(_limb(*zip(thumb, (0.65, 0.44, 0.34), strict=True)))
    return sculpt(lambda p: _union(parts, p, 0.12), (-9, -3, -3.2), (5.8, 3.4, 1.8), 0.16, 0.7)


def hand_colour(rng: Rng) -> Floats:
    pale, dark = np.array([245, 200, 180]), np.array([95, 60, 42])
    return linear(np.clip(pale + (dark - pale) * rng.random() ** 2 + rng.normal(0, 6, 3), 0, 255))


HAND_FINISH = Finish(0.12, 6.0, 0.5)


def hand(rng: Rng) -> Body:
    number = int(rng.integers(_HANDS))
    mesh = hand_mesh(number / (_HANDS - 1), 0.05 + 0.07 * (number % 3))
    roll = rng.choice([0, np.pi]) + rng.normal(0, 0.4)
    return Body(mesh, hand_colour(rng), HAND_FINISH, turn_matrix((roll, 0, 0)))


def whole_hand(rng: Rng) -> Body:
    """Lying with its knuckles over the origin."""
    body = hand(rng)
    rotation = turn_matrix((0, 0, rng.uniform(0, 2 * np.pi))) @ body.rotation
    some = body.mesh.vertices[::9]
    turned = some[some[:, 0] > -2] @ rotation.T
    position = np.r_[-turned[:, :2].mean(axis=0), -turned[:, 2].min()]
    return Body(body.mesh, body.albedo, body.finish, rotation, position)


@cache
def _die() -> tuple[Mesh, Floats]:
    def distance(points: Floats) -> Floats:
        return np.asarray(np.linalg.norm(np.maximum(np.abs(points) - 0.25, 0), axis=1) - 0.07)

    mesh = sculpt(distance, (-0.35,) * 3, (0.35,) * 3, 0.024, 0.1)
    corners = [(-1, -1), (1, 1), (-1, 1), (1, -1), (0, -1), (0, 1)]
    pips = []
    for count in range(1, 7):
        spots = corners[: count // 2 * 2] + [(0, 0)] * (count % 2)
        axis, side = (count - 1, 0.32) if count < 4 else (6 - count, -0.32)
        pips += [np.insert(np.array(spot) * 0.16, axis, side) for spot in spots]
    nearest = np.linalg.norm(mesh.vertices[:, None] - np.array(pips), axis=2).min(axis=1)
    return mesh, np.clip((0.07 - nearest) * 40, 0, 1)[:, None]


def die(rng: Rng) -> Body:
    mesh, pips = _die()
    face = (linear((240, 235, 225)), any_colour(rng), skin_colour(rng))[rng.integers(3)]
    ink = 0.01 if face.mean() > 0.25 else 0.9
    up = turn_matrix(np.eye(3)[rng.integers(2)] * rng.integers(4) * np.pi / 2)
    return Body(mesh, single(face + (ink - face) * pips), Finish(0.6, 40), up)


@cache
def _cup() -> Mesh:
    def distance(points: Floats) -> Floats:
        x, y, z = points.T
        outside = np.hypot(x, y) - 1.1 - 0.08 * z
        wall = np.maximum(
            np.maximum(outside, np.abs(z - 1.2) - 1.2), np.minimum(-outside - 0.2, z - 0.25)
        )
        handle = np.hypot(np.hypot(x - 1.4, z - 1.3) - 0.6, y) - 0.15
        return np.asarray(np.minimum(wall, np.maximum(handle, -outside - 0.1)))

    return sculpt(distance, (-1.5, -1.5, -0.1), (2.3, 1.5, 2.5), 0.09, 0.8)


def cup(rng: Rng) -> Body:
    return Body(_cup(), any_colour(rng), Finish(0.6, 40), scale=rng.uniform(0.5, 1.2))


@cache
def _pencil() -> Mesh:
    def distance(points: Floats) -> Floats:
        x, y, z = points.T
        return np.asarray(np.maximum(np.hypot(y, z) - np.minimum(0.15, (2.5 - x) / 5), -2.5 - x))

    return sculpt(distance, (-2.6, -0.2, -0.2), (2.6, 0.2, 0.2), 0.045, 0.1)


def pencil(rng: Rng) -> Body:
    mesh = _pencil()
    bands = [skin_colour(rng), linear((170, 170, 160)), any_colour(rng), linear((225, 185, 140))]
    band = np.digitize(mesh.vertices[:, 0], [-2.15, -1.85, 1.75, 2.25])
    return Body(mesh, single([*bands, linear((40, 40, 40))])[band])


@lru_cache(maxsize=_LUMPS)
def _lump(seed: int) -> Mesh:
    rng = np.random.default_rng([seed, 4])
    parts = []
    for _ in range(rng.integers(1, 7)):
        ends = np.c_[rng.uniform(-0.28, 0.28, (2, 3)), rng.uniform(0.05, 0.24, (2, 3))]
        parts.append(Part(tuple(map(tuple, ends))))
    fillet = rng.uniform(0.02, 0.15)
    return sculpt(lambda p: _union(parts, p, fillet), (-0.6,) * 3, (0.6,) * 3, 0.03, 0.15)


def lump(rng: Rng) -> Body:
    """A sweet, a nut or a rubber: often a pig's size and colour, and sometimes spotted."""
    mesh = _lump(int(rng.integers(_LUMPS)))
    snack = from_hsv(rng.uniform(0.03, 0.14), rng.uniform(0.2, 0.7), rng.uniform(0.5, 1))
    colour = (skin_colour(rng), any_colour(rng), snack)[rng.integers(3)]
    albedo = np.tile(colour, (len(mesh.vertices), 1))
    for spot in mesh.vertices[rng.integers(len(albedo), size=rng.choice([0, 0, 1, 3]))]:
        albedo[np.linalg.norm(mesh.vertices - spot, axis=1) < 0.055] = 0.01
    finish = Finish(rng.uniform(0, 0.6), rng.uniform(6, 40), rng.random())
    return Body(mesh, albedo, finish, turn_matrix(rng.normal(0, 2, 3)), scale=rng.uniform(0.6, 1.4))


def any_prop(rng: Rng, at: Floats, clear_of: Floats | None = None) -> Body:
    """A prop lying over `at`, pushed outwards until it is clear of the given points."""
    body = (hand, hand, die, cup, pencil, lump, lump, lump)[rng.integers(8)](rng)
    rotation = turn_matrix((0, 0, rng.uniform(0, 2 * np.pi))) @ body.rotation
    some = body.mesh.vertices[::9] @ rotation.T * body.scale
    handle = some[np.argsort(body.mesh.vertices[::9, 0])[rng.integers(len(some) // 2, len(some))]]
    position = np.array([at[0] - handle[0], at[1] - handle[1], -some[:, 2].min()])
    if clear_of is not None and len(clear_of):
        away = np.r_[(at - clear_of.mean(axis=0))[:2], 0.0]
        away *= 0.3 / (np.linalg.norm(away) + 1e-9)
        for _ in range(60):
            if (
                np.linalg.norm((some + position)[:, None, :2] - clear_of[:, :2], axis=2).min()
                > 0.65
            ):
                break
            position += away
    return Body(body.mesh, body.albedo, body.finish, rotation, position, body.scale)
