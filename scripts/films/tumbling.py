"""The paths of thrown pigs: real physics, and the rare endings added to it by hand."""

import copy
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from vision.common.arrays import Floats
from vision.reading import Contact, Pose
from vision.reading.anatomy import CENTRE, turn_matrix
from vision.synth.physics import Simulation
from vision.synth.pig import ToyPig

Rng = np.random.Generator
Pair = tuple[ToyPig, ...]
SIDES = (Pose.SIDE_DOT, Pose.SIDE_NO_DOT)


@dataclass(frozen=True)
class Tumble:
    """Both pigs in each frame. They hold their places from frame `settled` on."""

    frames: tuple[Pair, ...]
    settled: int
    contact: Contact

    @property
    def end(self) -> Pair:
        return self.frames[-1]

    def moved(self, turn: float, shift: Floats) -> "Tumble":
        spin = turn_matrix((0, 0, turn))
        frames = tuple(
            tuple(
                replace(pig, rotation=spin @ pig.rotation, position=spin @ pig.position + shift)
                for pig in pair
            )
            for pair in self.frames
        )
        return replace(self, frames=frames)


def tumble(rng: Rng, pigs: Pair, fps: float, *, gentle: bool = False) -> Tumble:
    """Dropped over the origin while moving along x. Both pigs end in one of the six poses."""
    while True:
        height, speed = rng.uniform(2, 4), rng.uniform(8, 22)
        if gentle:
            height, speed = rng.uniform(1.5, 3), rng.uniform(0, 5)
        simulation = Simulation(
            [
                _posed(pig, Rotation.random(rng=rng).as_matrix(), np.array([0, across, height]))
                for pig, across in zip(pigs, (-0.6, 0.6), strict=True)
            ]
        )
        # From felt, on which the pigs drop dead, to wood, on which they bounce.
        solref = simulation.model.geom_solref.copy()
        simulation.model = copy.copy(simulation.model)
        simulation.model.geom_solref = np.c_[
            solref[:, 0] * 2, np.full(len(solref), rng.uniform(0.12, 0.4))
        ]
        for number, side in enumerate((-1, 1)):
            velocity = np.array([speed, 3 * side, 0]) + rng.normal(0, 2.5, 3)
            simulation.push(number, velocity, rng.normal(0, 18, 3))
        frames = [simulation.pigs]
        while len(frames) < 2 * fps and not _holds(frames[-round(fps / 5) :], frames[-1], 0.01):
            simulation.run(1 / fps)
            if len(frames) > 0.6 * fps:  # Rubber soaks up what MuJoCo's contacts would keep.
                simulation.data.qvel *= 0.02 ** (1 / fps)
            frames.append(simulation.pigs)
        if all(pig.pose for pig in frames[-1]) and len(frames) < 2 * fps:
            settled = next(n for n in range(len(frames)) if _holds(frames[n:], frames[-1], 0.15))
            return Tumble(tuple(frames), settled, simulation.layout().contact or Contact.APART)


def rocking(path: Tumble, fps: float, rng: Rng) -> Tumble:
    """Both pigs pause, and then rock about their length and creep apart, twice over."""
    frames, lying = list(path.frames), path.end
    for _ in range(2):
        frames += [lying] * round(rng.uniform(0, 1.5) * fps)
        away = (lying[0].centre - lying[1].centre) * (1, 1, 0)
        creeps = np.outer(rng.uniform(0, 0.35, 2) * (1, -1), away / np.linalg.norm(away))
        depths, turns = rng.uniform(0.2, 0.7, 2), rng.normal(0, 0.3, 2)
        for share in np.linspace(0, 1, round(rng.uniform(0.4, 1.2) * fps) + 1)[1:]:
            tilts = depths * np.sin(4 * np.pi * share) * (1 - share)
            rocked = (
                _posed(
                    pig,
                    turn_matrix((0, 0, turn * share)) @ pig.rotation @ turn_matrix((tilt, 0, 0)),
                    pig.centre + creep * share,
                )
                for pig, tilt, turn, creep in zip(lying, tilts, turns, creeps, strict=True)
            )
            frames.append(tuple(rocked))
        lying = frames[-1]
    return replace(path, frames=tuple(frames))


def toppling(path: Tumble, fps: float, after: float) -> Tumble:
    """A pig that stands falls on its side, `after` seconds late. One must be standing."""
    number = next(n for n, pig in enumerate(path.end) if pig.pose not in SIDES)
    pig, other = path.end[number], path.end[1 - number]
    heading = float(np.arctan2(pig.rotation[1, 0], pig.rotation[0, 0]))
    fallen = ToyPig.resting(pig.mould, pig.paint, Pose.SIDE_NO_DOT, heading)
    away = (pig.centre - other.centre) * (1, 1, 0)
    place = pig.centre * (1, 1, 0) + 0.35 * away / np.linalg.norm(away) + fallen.centre * (0, 0, 1)
    turn = Slerp([0, 1], Rotation.from_matrix([pig.rotation, fallen.rotation]))
    frames = [path.end] * round(after * fps)
    for share in np.linspace(0, 1, round(0.15 * fps) + 1)[1:] ** 2:
        falling = _posed(fallen, turn(share).as_matrix(), pig.centre + (place - pig.centre) * share)
        frames.append((other, falling) if number else (falling, other))
    return replace(path, frames=(*path.frames, *frames))


def staggered(path: Tumble, fps: float, after: float) -> Tumble:
    """The second pig stays in the hand, and falls `after` seconds later."""
    wait, last = round(after * fps), len(path.frames) - 1
    frames = tuple(
        (path.frames[min(n, last)][0], path.frames[max(n - wait, 0)][1])
        for n in range(last + 1 + wait)
    )
    return Tumble(frames, path.settled + wait, path.contact)


def leaving(path: Tumble, fps: float, way: Floats, *, returns: bool) -> Tumble:
    """The second pig bounds off by `way`, and perhaps comes back off something unseen."""
    spinning = [pair[1] for pair in path.frames[: max(2, path.settled)]]
    count = round(0.7 * fps)
    second = [spinning[n % len(spinning)].shifted(way * n / count) for n in range(count + 1)]
    if returns:
        second += [second[-1]] * round(0.4 * fps)
        second += [
            pair[1].shifted(way * max(0, 1 - n / len(spinning)) ** 2)
            for n, pair in enumerate(path.frames)
        ]
    first = [pair[0] for pair in path.frames]
    frames = tuple(
        (first[min(n, len(first) - 1)], second[min(n, len(second) - 1)])
        for n in range(max(len(first), len(second)))
    )
    return Tumble(frames, len(frames) - len(path.frames) + path.settled, path.contact)


def _posed(pig: ToyPig, rotation: Floats, centre: Floats) -> ToyPig:
    return replace(pig, rotation=rotation, position=centre - rotation @ CENTRE)


def _holds(frames: list[Pair], end: Pair, within: float) -> bool:
    moves = (
        max(
            np.linalg.norm(pig.centre - last.centre), np.abs(pig.rotation - last.rotation).max() / 2
        )
        for pair in frames
        for pig, last in zip(pair, end, strict=True)
    )
    return (len(frames) > 1 or within > 0.1) and all(move < within for move in moves)
