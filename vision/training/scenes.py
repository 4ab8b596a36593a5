"""Pictures with their truth, rendered or real, from which training pictures are cut."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from vision.common.arrays import Floats, Pixels
from vision.datasets.example import Example
from vision.geometry.orientation import unit
from vision.networks.heads import LEANING, POSES, Cue
from vision.pictures import Picture
from vision.reading import Box, Contact
from vision.reading.anatomy import turn_matrix
from vision.synth import props
from vision.synth.camera import Camera
from vision.synth.close_pairs import settled_pair
from vision.synth.layout import Layout
from vision.synth.living_room import LivingRoom
from vision.synth.mould import Detail
from vision.synth.pig import ToyPig
from vision.synth.studio import Rng, Shot, Studio, any_view, log_uniform
from vision.training.pool import Pool

_HARD_POSES = np.array([0.12, 0.12, 0.08, 0.2, 0.24, 0.24])
_OVERHEAD_POSES = np.array([0.1, 0.04, 0.04, 0.24, 0.3, 0.28])
SCALE = 105.0
"""Pixels a pig length, in a close-up."""
_USES = {"lone": 3, "overhead": 3, "pairs": 6, "decoys": 2, "views": 4}
_REAL_PIG_SIDE = 150
_REAL_LONGEST = 1280


@dataclass(frozen=True, eq=False)
class Solid:
    """What only a renderer knows about a pig. Directions are as seen along the ray to it."""

    outline: Floats
    landmarks: Floats
    axes: Floats
    up: Floats
    mask: Pixels


@dataclass(frozen=True, eq=False)
class Subject:
    box: Box
    kind: int | None = None
    cue: Cue | None = None
    solid: Solid | None = None
    shown: float = 1.0
    """The share of it that nothing hides."""


class Quality(NamedTuple):
    """Of one camera's pictures."""

    scale: float
    """Its pixels to one of the scene's."""
    noise: float
    """To be added."""


@dataclass(frozen=True, eq=False)
class Scene:
    pixels: Pixels
    subjects: tuple[Subject, ...] = ()
    steep: bool = False
    """Seen from so far above that any way up is natural."""
    real: bool = False
    angle: float | None = None
    """Of a photo, in degrees above the table."""
    quality: Quality | None = None
    """Of the camera that is to see it. By default, any."""


class Source(Protocol):
    def draw(self, rng: Rng) -> Scene: ...


Sources = Mapping[str, Source]
"""One for each of the `renderers`."""


def renderers(studio: LivingRoom) -> dict[str, Callable[[Rng], Scene]]:
    pairs = ClosePairs(studio, uses=5)
    return {
        "lone": lambda rng: close_up(studio, rng, lone_pig(studio, rng, _HARD_POSES)),
        "overhead": partial(_overhead, replace(studio, dull=0.55, camouflaged=0.6)),
        "pairs": lambda rng: close_up(studio, rng, pairs.draw(rng)),
        "decoys": partial(_decoy, studio),
        "views": partial(_table_view, studio),
    }


def rendered_on_demand(studio: LivingRoom) -> Sources:
    """For a training too short to be worth shards."""
    return {kind: Pool(render, _USES[kind]) for kind, render in renderers(studio).items()}


class ClosePairs:
    """Physics interlocks pigs as no quick layout does. It is slow, so its pairs come up again."""

    def __init__(self, studio: Studio, uses: float) -> None:
        self._studio, self._settled = studio, Pool(self._settle, uses, least=10)

    def _settle(self, rng: Rng) -> Layout:
        contact = Contact.STACKED if rng.random() < 0.58 else Contact.TOUCHING
        return settled_pair(self._studio, rng, contact)

    def draw(self, rng: Rng) -> Layout:
        return self._settled.draw(rng) if rng.random() < 0.5 else self._studio.close_pair(rng)


def lone_pig(studio: Studio, rng: Rng, odds: Floats) -> Layout:
    poses = [POSES[k] for k in rng.choice(len(POSES), 2, p=odds)]
    return Layout(studio.pair(rng, poses)[:1])


def _overhead(studio: Studio, rng: Rng) -> Scene:
    """Where most poses are misread: from high above, on a table of the pig's colour."""
    return close_up(studio, rng, lone_pig(studio, rng, _OVERHEAD_POSES), steep=1)


def close_up(studio: Studio, rng: Rng, lying: Layout, steep: float = 0.25) -> Scene:
    """One pig, or two close together, about 110 px long."""
    # From above, a stack is hard to tell from a lone trotter.
    if lying.contact is Contact.STACKED:
        steep = 0.5
    middle = np.mean([pig.centre for pig in lying.pigs], axis=0)
    camera = studio.view(rng, middle, SCALE, (200, 200), steep)
    boxes = [camera.box(pig.surface(Detail.ROUGH)) for pig in lying.pigs]
    low = np.min([np.array(box.centre) - 0.8 * box.side for box in boxes], axis=0)
    high = np.max([np.array(box.centre) + 0.8 * box.side for box in boxes], axis=0)
    width, height = np.minimum(high - low, 420).astype(int).tolist()
    camera = camera.window(low[0], low[1], (width, height))
    clutter = studio.clutter(rng, camera, lying.pigs, int(rng.random() < 0.12))
    shot = studio.shoot(rng, lying, camera, studio.table(rng, SCALE), clutter)
    subjects = tuple(_subject(shot, number) for number in range(len(lying.pigs)))
    return Scene(shot.pixels, subjects, camera.angle_at(lying.pigs[0].centre) > 62)


def _subject(shot: Shot, number: int) -> Subject:
    pig, camera, contact = shot.layout.pigs[number], shot.camera, shot.layout.contact
    cue = Cue.TOUCHING if contact is Contact.TOUCHING else Cue.CLEAR
    if contact is Contact.STACKED:
        cue = Cue.ON_TOP if number else Cue.UNDER
    mask = shot.mask(number).astype(np.uint8) * np.uint8(255)
    points = camera.project(pig.surface(Detail.ROUGH))[:, :2] + 0.5
    seen = _along_ray(camera, pig.centre)
    solid = Solid(
        outline=np.asarray(cv2.convexHull(points)[:, 0], np.float32),
        landmarks=shot.landmarks(number),
        axes=seen @ pig.rotation,
        up=seen[:, 2],
        mask=mask,
    )
    shown = shot.visible[number] / max(int(np.count_nonzero(mask)), 1)
    return Subject(shot.boxes[number], _kind(pig), cue, solid, float(shown))


def _kind(pig: ToyPig) -> int:
    return POSES.index(pig.pose) if pig.pose else LEANING


def _along_ray(camera: Camera, point: Floats) -> Floats:
    """The camera's rotation if it were swung to look straight at `point`."""
    x, y, _ = camera.rotation @ unit(point - camera.eye)
    return np.asarray(turn_matrix((y, -x, 0)) @ camera.rotation)


def _decoy(studio: LivingRoom, rng: Rng) -> Scene:
    """Something in the middle of a small picture that is no pig."""
    pick, size, photos = rng.random(), (128, 128), studio.backdrops.photos
    if pick < 0.33 and photos:
        return Scene(photos[rng.integers(len(photos))], real=True)
    if studio.backdrops.hands and rng.random() < 0.25:
        pixels = np.asarray(cv2.resize(studio.table(rng, 40).texture, (256, 256)), np.uint8)
        studio.lay_hand(rng, pixels, np.array([128, 128]), 45)
        return Scene(pixels, real=True)
    scale = log_uniform(rng, 14, 110) if pick < 0.46 else log_uniform(rng, 60, 110)
    camera = any_view(rng, np.array([0, 0, 0.3]), scale, size)
    pasted = pick > 0.62 and bool(studio.backdrops.cutouts)
    things = [] if pasted else [props.any_prop(rng, np.zeros(3))]
    if rng.random() < 0.17:  # A fist is much like one pig on another.
        pasted, things, scale = False, [props.whole_hand(rng)], log_uniform(rng, 13, 30)
        camera = any_view(rng, np.array([0, 0, 1.0]), scale, size)
    things = [b for b in things if camera.project(b.vertices[::9])[:, 2].max() < 1]
    pixels = studio.shoot(rng, Layout(()), camera, studio.table(rng, scale), things).pixels
    if pasted:
        studio.paste(rng, pixels, np.array(size) / 2, log_uniform(rng, 65, 170))
    return Scene(pixels, steep=True)


def _table_view(studio: Studio, rng: Rng, size: int = 224) -> Scene:
    """Up to five pigs and some clutter, for the detector."""
    scale = log_uniform(rng, 16, 120)
    camera = any_view(rng, np.array([0, 0, 0.3]), scale, (size, size))
    pigs: list[ToyPig] = []
    for _ in range(0 if rng.random() < 0.12 else 2 if scale > 60 else 3):
        group = studio.close_pair(rng).pigs if rng.random() < 0.45 else studio.pair(rng)[:1]
        spot = camera.on_table(*rng.uniform(0.15, 0.85, 2) * size)
        spot[:2] -= np.mean([pig.centre for pig in group], axis=0)[:2]
        group = tuple(pig.shifted(spot) for pig in group)
        depth = (group[0].centre - camera.eye) @ camera.rotation[2]
        free = all(np.linalg.norm(a.centre - b.centre) > 1.1 for a in pigs for b in group)
        if free and 0.6 * scale < camera.focal / max(depth, 1e-3) < 1.4 * scale:
            pigs += group
    clutter = studio.clutter(rng, camera, pigs, int(rng.choice([0, 0, 1, 2])))
    table = (studio.bold_table if rng.random() < 0.2 else studio.table)(rng, scale)
    shot = studio.shoot(rng, Layout(tuple(pigs)), camera, table, clutter)
    subjects = []
    for pig, box, visible in zip(pigs, shot.boxes, shot.visible, strict=True):
        inside = box.intersection(Box(0, 0, size, size))
        # A pig fills about half of its box.
        shown = min(1.0, visible / (0.5 * inside.area + 1))
        subjects.append(Subject(box, _kind(pig), shown=shown))
    return Scene(shot.pixels, tuple(subjects), camera.angle_at(np.zeros(3)) > 62)


def photographed(examples: Iterable[Example]) -> list[Scene]:
    """Labelled photos, shrunk to what training needs. Pigs without a box are left out."""
    return [_photographed(e) for e in examples if all(pig.box for pig in e.pigs)]


def _photographed(example: Example) -> Scene:
    picture = Picture.open(example.path)
    boxes = [pig.box for pig in example.pigs if pig.box]
    longest = max(picture.size)
    wanted = longest * _REAL_PIG_SIDE / min(b.side for b in boxes) if boxes else 800
    pixels = picture.fitted(int(min(max(wanted, 64), _REAL_LONGEST)))
    scale = max(pixels.shape[:2]) / longest
    if example.mirrored:
        pixels, boxes = pixels[:, ::-1].copy(), [box.mirrored(picture.size[0]) for box in boxes]
    cue = {Contact.APART: Cue.CLEAR, Contact.TOUCHING: Cue.TOUCHING, Contact.STACKED: None}
    contact = Contact.APART if len(boxes) == 1 else example.contact
    common = Subject(Box(0, 0, 0, 0), cue=cue[contact] if contact else None)
    subjects = tuple(
        replace(common, box=box.scaled(scale), kind=POSES.index(pig.pose) if pig.pose else None)
        for pig, box in zip(example.pigs, boxes, strict=True)
    )
    return Scene(pixels, subjects, real=True, angle=example.camera_angle)
