"""Sets of rendered pictures for measuring, with moulds and tables that training never sees."""

import csv
import io
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from vision.common.atomic import write_atomically
from vision.common.cores import cores
from vision.reading import Contact, Pose
from vision.synth import layout
from vision.synth.backdrops import Backdrops
from vision.synth.camera import Camera
from vision.synth.close_pairs import settled_pair
from vision.synth.layout import Layout
from vision.synth.mould import Detail
from vision.synth.sensor import degrade
from vision.synth.studio import UNSEEN_SEEDS, Rng, Shot, Studio, log_uniform

COLUMNS = ("file", "pose_1", "pose_2", "contact", "box_1", "box_2", "gap", "camera_angle")


@cache
def unseen_studio() -> Studio:
    return Studio(Backdrops.load(), UNSEEN_SEEDS)


def framed(
    rng: Rng, lying: Layout, size: tuple[int, int], scale: float, lowest: float, highest: float = 90
) -> Camera:
    """From `lowest` degrees up, stepping back until the pigs are all in the picture."""
    middle = np.mean([pig.centre for pig in lying.pigs] or [np.zeros(3)], axis=0)
    angle, bearing, far = rng.uniform(lowest, highest), rng.uniform(0, 360), rng.uniform(1.5, 3.5)
    target, roll = middle + np.r_[rng.normal(0, 0.06 * size[1] / scale, 2), 0], rng.normal(0, 4)
    while True:
        camera = Camera.over(
            target,
            angle=angle,
            distance=far * size[0] / scale,
            pixels_per_length=scale,
            size=size,
            bearing=bearing,
            roll=roll,
        )
        boxes = [camera.box(pig.surface(Detail.ROUGH)) for pig in lying.pigs]
        if all(min(*box[:2], size[0] - box.right, size[1] - box.bottom) > 2 for box in boxes):
            return camera
        scale *= 0.92


def photograph(studio: Studio, rng: Rng, lying: Layout, camera: Camera, props: int = 0) -> Shot:
    table = studio.table(rng, camera.pixels_per_length(np.zeros(3)))
    shot = studio.shoot(rng, lying, camera, table, studio.clutter(rng, camera, lying.pigs, props))
    return replace(shot, pixels=degrade(shot.pixels, rng, 0.5))


def close_shot(studio: Studio, rng: Rng, lying: Layout) -> Shot:
    """Pigs 65 to 120 px long, from 30 degrees up."""
    return photograph(
        studio, rng, lying, framed(rng, lying, (320, 256), log_uniform(rng, 65, 120), 30)
    )


def thrown(studio: Studio, rng: Rng) -> Layout:
    """Two pigs anywhere in a square of ten lengths, in poses as common as they are in play."""
    poses = [tuple(Pose)[k] for k in rng.choice(len(Pose), 2, p=layout.THROWN)]
    return layout.scattered(rng, *studio.pair(rng, poses), 10)


def _general(studio: Studio, rng: Rng) -> Shot:
    close = rng.random() < 0.15
    lying = studio.close_pair(rng) if close else layout.scattered(rng, *studio.pair(rng), 4)
    camera = framed(rng, lying, (640, 480), log_uniform(rng, 55, 160), 15)
    return photograph(studio, rng, lying, camera, props=int(rng.integers(3)))


def _close(studio: Studio, rng: Rng) -> Shot:
    contact = tuple(Contact)[rng.choice(3, p=(0.5, 0.35, 0.15))]
    return close_shot(studio, rng, settled_pair(studio, rng, contact))


def _scattered(studio: Studio, rng: Rng) -> Shot:
    lying = thrown(studio, rng)
    return photograph(studio, rng, lying, framed(rng, lying, (1280, 720), 80, 30))


def _empty(studio: Studio, rng: Rng) -> Shot:
    camera = framed(rng, Layout(()), (640, 480), log_uniform(rng, 40, 160), 15)
    return photograph(studio, rng, Layout(()), camera, props=int(rng.integers(5)))


KINDS: dict[str, Callable[[Studio, Rng], Shot]] = {
    "general": _general,
    "close": _close,
    "scattered": _scattered,
    "empty": _empty,
}


def shot_of(kind: str, seed: int, number: int) -> Shot:
    """The same picture whatever else is rendered, and in whatever order."""
    return KINDS[kind](unseen_studio(), np.random.default_rng([seed, number]))


def write_set(folder: Path, kind: str, count: int, seed: int = 0) -> None:
    """JPEGs, and their truth in labels.csv."""
    write_shots(folder, count, lambda number: shot_of(kind, seed, number))


def write_shots(folder: Path, count: int, shoot: Callable[[int], Shot]) -> None:
    def write(number: int) -> Sequence[str]:
        shot, name = shoot(number), f"throw_{number + 1}.jpg"
        Image.fromarray(shot.pixels).save(folder / name, quality=90)
        return _row(name, shot)

    folder.mkdir(parents=True, exist_ok=True)
    labels = io.StringIO()
    with ThreadPoolExecutor(cores()) as workers:
        csv.writer(labels, lineterminator="\n").writerows(
            [COLUMNS, *workers.map(write, range(count))]
        )
    write_atomically(folder / "labels.csv", labels.getvalue().encode())


def _row(name: str, shot: Shot) -> Sequence[str]:
    lying = shot.layout
    poses = [pig.pose or "unknown" for pig in lying.pigs]
    shares = [(np.array(box) / (shot.camera.size * 2)).clip(0, 1) for box in shot.boxes]
    boxes = [" ".join(f"{edge:.4f}" for edge in box) for box in shares]
    blanks = [""] * (2 - len(poses))
    gap = "" if lying.gap is None else f"{lying.gap:.3f}"
    return [name, *poses, *blanks, lying.contact or "", *boxes, *blanks, gap, f"{shot.angle:.1f}"]
