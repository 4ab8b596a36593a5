"""Where the pigs lie: alone, apart, touching, leaning and stacked. Quick, without physics."""

from dataclasses import dataclass, replace

import numpy as np

from vision.common.arrays import Floats
from vision.reading import Contact, Pose
from vision.reading.anatomy import nearest_rest, turn_matrix
from vision.synth.mould import Detail, Mould
from vision.synth.paint import Paint
from vision.synth.pig import ToyPig

Rng = np.random.Generator
POSES = tuple(Pose)
THROWN = np.array([3607, 4180, 2674, 1057, 363, 73]) / 11954
"""How often each pose comes up in play."""
_STILL_THAT_POSE = 14
"""Degrees that a supported pig may tilt before it rests in none of the six poses."""
_CELL = 0.035


@dataclass(frozen=True)
class Layout:
    """In a stack, the second pig is on top."""

    pigs: tuple[ToyPig, ...]
    contact: Contact | None = None
    gap: float | None = None


def any_pig(rng: Rng, mould: Mould, paint: Paint, pose: Pose | None = None) -> ToyPig:
    """Resting over the origin, a little off the mould's exact tilt, as worn pigs are."""
    pose = pose or POSES[rng.integers(len(POSES))]
    rock = rng.choice([0, 1, rng.uniform(-0.2, 1.8)])
    down = mould.down(pose, 0) * (1 - rock) + mould.down(pose, 1) * rock
    return ToyPig.lowered(mould, paint, down + rng.normal(0, 0.03, 3), rng.uniform(0, 6.283), pose)


def supported(pig: ToyPig) -> ToyPig:
    """The pig with the pose, if any, that its tilt amounts to."""
    pose, off = nearest_rest(-pig.rotation[2])
    return replace(pig, pose=pose if off < _STILL_THAT_POSE else None)


def _clearance(fixed: ToyPig, moving: ToyPig, way: Floats) -> float:
    """How far along `way` the moving pig has to be shifted to just touch the fixed one."""
    across = np.linalg.svd(way[None])[2][1:].T
    fronts = []
    for pig, sign in ((fixed, 1), (moving, -1)):
        points = pig.surface(Detail.ROUGH)
        cells = (np.floor(points @ across / _CELL).astype(int) % 80) @ [80, 1]
        front = np.full(80 * 80, -9.0)
        np.maximum.at(front, cells, sign * (points @ way))
        fronts.append(front)
    return float((fronts[0] + fronts[1]).max()) - 0.008  # The cells' coarseness adds a little.


def _any_way(rng: Rng) -> Floats:
    return np.asarray(turn_matrix((0, 0, rng.uniform(0, 2 * np.pi)))[0])


def side_by_side(rng: Rng, first: ToyPig, second: ToyPig, slack: float) -> Layout:
    """Slid together until they touch, and then `slack` apart again."""
    way = _any_way(rng)
    second = second.shifted(way * (_clearance(first, second, way) + slack))
    if not slack:
        return Layout((first, second), Contact.TOUCHING, 0.0)
    return Layout((first, second), Contact.APART, first.gap(second, Detail.ROUGH))


def leaning(rng: Rng, first: ToyPig, second: ToyPig) -> Layout:
    """The second pig tipped up and propped on the first, with part of it still on the table."""
    way, pick = _any_way(rng), rng.random()
    if pick < 0.55:
        # As people pose an Oinker: forefeet up on the other pig, or sitting up beside it.
        heading = float(np.arctan2(-way[1], -way[0])) + rng.normal(0, 0.3)
        second = ToyPig.resting(second.mould, second.paint, Pose.TROTTER, heading)
    tip = rng.uniform(1.1, 1.7) if pick < 0.25 else rng.uniform(0.25, 1.1)
    tipped = turn_matrix(np.cross((0, 0, 1), way) * tip) @ second.rotation
    if pick < 0.25:
        tipped = turn_matrix((0, 0, rng.normal(0, 1.2))) @ tipped
    upright = ToyPig.lowered(second.mould, second.paint, -tipped[2], 0, None)
    spin = tipped @ upright.rotation.T
    second = supported(replace(upright, rotation=tipped, position=spin @ upright.position))
    second = second.shifted(way * _clearance(first, second, way))
    return Layout((first, second), Contact.TOUCHING, 0.0)


def stacked(rng: Rng, first: ToyPig, second: ToyPig) -> Layout:
    """The second pig lowered on to the first."""
    pose, heading = POSES[rng.integers(4)], rng.uniform(0, 2 * np.pi)
    if first.pose not in POSES[:4] or rng.random() < 0.15:
        # As people pose a Piggyback: one trotter astride the other.
        first = ToyPig.resting(first.mould, first.paint, Pose.TROTTER, heading)
        pose, heading = Pose.TROTTER, heading + rng.normal(0, 0.25)
    down = second.mould.down(pose) + rng.normal(0, 0.17, 3)
    second = supported(ToyPig.lowered(second.mould, second.paint, down, heading, None))
    return piled(first, second.shifted(np.r_[rng.normal(0, 0.07, 2), 0]))


def piled(lower: ToyPig, upper: ToyPig) -> Layout:
    """The upper pig lifted straight up until it just lies on the lower."""
    up = np.array([0.0, 0, 1])
    return Layout((lower, upper.shifted(up * _clearance(lower, upper, up))), Contact.STACKED, 0.0)


def scattered(rng: Rng, first: ToyPig, second: ToyPig, span: float) -> Layout:
    """Anywhere in a square `span` pig lengths wide, but never one inside the other."""
    while True:
        here, there = np.c_[rng.uniform(-span / 2, span / 2, (2, 2)), [0, 0]]
        apart = float(np.linalg.norm(there - here))
        if apart > 1.5 or apart > _clearance(first, second, (there - here) / apart) + 0.02:
            pigs = first.shifted(here), second.shifted(there)
            return Layout(pigs, Contact.APART, pigs[0].gap(pigs[1], Detail.ROUGH))
