"""Rendered throws under each of the living room's conditions, for calibration and for measuring."""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from vision.reading import Pose
from vision.synth import layout
from vision.synth.backdrops import Backdrops
from vision.synth.living_room import LivingRoom
from vision.synth.sensor import degrade
from vision.synth.sets import framed, photograph
from vision.synth.studio import UNSEEN_SEEDS, Shot, log_uniform
from vision.synth.webcam import through_webcam

CONDITIONS = ("daylight", "webcam", "small", "low camera", "camouflaged", "coloured", "mirrored")
_SIZE = 480, 320
_CELL = 1.7
"""Pig lengths between the places of a crowd."""


@cache
def _room() -> LivingRoom:
    return LivingRoom(Backdrops.load(), UNSEEN_SEEDS, coloured=0, dull=0, camouflaged=0)


def condition_of(number: int) -> str:
    return CONDITIONS[number % len(CONDITIONS)]


def shot_in_conditions(seed: int, number: int) -> Shot:
    """Two pigs apart, all poses equally likely. Half of each condition is through a webcam.

    A mirrored shot's boxes are those of its pixels; its layout and camera stay true.
    """
    rng, condition = np.random.default_rng([seed, number, 8]), condition_of(number)
    room = replace(
        _room(),
        coloured=float(condition == "coloured"),
        dull=float(condition == "camouflaged"),
        camouflaged=float(condition == "camouflaged"),
    )
    lying = layout.side_by_side(rng, *room.pair(rng), rng.uniform(0.5, 2.5))
    scale = rng.uniform(28, 40) if condition == "small" else log_uniform(rng, 44, 100)
    camera = framed(
        rng, lying, _SIZE, scale, *((15, 35) if condition == "low camera" else (30, 90))
    )
    clutter = room.clutter(rng, camera, lying.pigs, int(rng.integers(2)))
    shot = room.shoot(rng, lying, camera, room.table(rng, scale), clutter)
    webcam = condition == "webcam" or (condition != "daylight" and rng.random() < 0.5)
    pixels = through_webcam(shot.pixels, rng) if webcam else degrade(shot.pixels, rng, 0.5)
    if condition != "mirrored":
        return replace(shot, pixels=pixels)
    boxes = tuple(box.mirrored(_SIZE[0]) for box in shot.boxes)
    return replace(shot, pixels=np.ascontiguousarray(pixels[:, ::-1]), boxes=boxes)


def from_overhead(seed: int, number: int) -> Shot:
    """The hardest throws: small snouters and jowlers on their own colour, through a webcam."""
    rng, room = np.random.default_rng([seed, number, 10]), replace(_room(), dull=1, camouflaged=1)
    poses = [(Pose.SNOUTER, Pose.LEANING_JOWLER)[k] for k in rng.integers(2, size=2)]
    lying, scale = layout.side_by_side(rng, *room.pair(rng, poses), 1.5), rng.uniform(36, 48)
    shot = room.shoot(rng, lying, framed(rng, lying, _SIZE, scale, 65), room.table(rng, scale))
    return replace(shot, pixels=through_webcam(shot.pixels, rng))


def crowd(seed: int, number: int) -> Shot:
    """A class's photo: 5 to 50 pigs apart, in poses as common as they are in play."""
    rng, room = np.random.default_rng([seed, number, 9]), _room()
    count = int(rng.integers(5, 51))
    columns, pig = math.ceil(math.sqrt(2 * count)), room.pair(rng)[0]
    pigs = []
    for cell in rng.permutation(columns * math.ceil(0.7 * columns))[:count].tolist():
        place = _CELL * (np.array(divmod(cell, columns)[::-1]) + rng.uniform(-0.14, 0.14, 2))
        pose = layout.POSES[rng.choice(len(layout.POSES), p=layout.THROWN)]
        pigs.append(layout.any_pig(rng, pig.mould, pig.paint, pose).shifted(np.r_[place, 0]))
    lying = layout.Layout(tuple(pigs))
    return photograph(room, rng, lying, framed(rng, lying, (1920, 1440), 130, 45))
