"""Chooses pigs, tables, lights and clutter at random, and photographs them with their truth."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import cv2
import numpy as np

from vision.common.arrays import Floats, Mask, Pixels
from vision.reading import Box, Pose
from vision.synth import layout, props
from vision.synth.backdrops import Backdrops
from vision.synth.camera import Camera
from vision.synth.layout import Layout
from vision.synth.lights import Lights
from vision.synth.mesh import Body
from vision.synth.mould import Detail, mould
from vision.synth.paint import Paint, any_colour
from vision.synth.pig import ToyPig
from vision.synth.render import render, silhouette
from vision.synth.tables import BOLD_KINDS, USUAL_KINDS, Tabletop, texture

Rng = np.random.Generator
TRAINING_SEEDS = range(400)
UNSEEN_SEEDS = range(10_000, 10_060)
"""Moulds and table tops that no training uses."""
_LAPTOP_LID = 15, 35
"""Degrees above the table."""


@dataclass(frozen=True, eq=False)
class Shot:
    """A picture and its exact truth. Boxes, masks and landmarks include what is hidden."""

    pixels: Pixels
    layout: Layout
    camera: Camera
    boxes: tuple[Box, ...]
    visible: tuple[int, ...]
    """How many pixels of each pig can be seen."""
    detail: Detail
    bare: Mask
    """Where the table can be seen."""

    @classmethod
    def of(
        cls, lying: Layout, camera: Camera, table: Tabletop, lights: Lights, clutter: Sequence[Body]
    ) -> Self:
        middle = camera.on_table(camera.size[0] / 2, camera.size[1] / 2)
        detail = Detail.at(camera.pixels_per_length(middle))
        drawn = render(table, lights, camera, [*(pig.body(detail) for pig in lying.pigs), *clutter])
        boxes = tuple(camera.box(pig.surface(detail)) for pig in lying.pigs)
        visible = tuple(int((drawn.bodies == number).sum()) for number in range(len(boxes)))
        return cls(drawn.pixels, lying, camera, boxes, visible, detail, drawn.bodies < 0)

    @property
    def angle(self) -> float:
        """Degrees above the table from which the pigs are seen."""
        centres = [pig.centre for pig in self.layout.pigs] or [np.zeros(3)]
        return self.camera.angle_at(np.mean(centres, axis=0))

    def mask(self, number: int) -> Mask:
        return silhouette(self.camera, self.layout.pigs[number].body(self.detail))

    def landmarks(self, number: int) -> Floats:
        return self.camera.project(self.layout.pigs[number].landmarks)[:, :2] + 0.5


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def any_view(
    rng: Rng, target: Floats, pixels_per_length: float, size: tuple[int, int], steep: float = 0.25
) -> Camera:
    """From table height to overhead. The steeper the view, the more the camera may be rolled."""
    pick = rng.random()
    angle = rng.uniform(*((55, 90) if pick < steep else _LAPTOP_LID if pick > 0.9 else (6, 90)))
    anyhow = rng.random() < np.interp(angle, (42, 62), (0.03, 0.85))
    return Camera.over(
        target,
        angle=angle,
        distance=max(log_uniform(rng, 3.2, 30), 0.8 * max(size) / pixels_per_length),
        pixels_per_length=pixels_per_length,
        size=size,
        bearing=rng.uniform(0, 360),
        roll=rng.uniform(0, 360) if anyhow else rng.normal(0, 4 + angle / 5),
    )


@dataclass(frozen=True)
class Studio:
    """Every choice comes from the generator passed in, so that a seed gives one picture."""

    backdrops: Backdrops = field(default_factory=Backdrops)
    seeds: range = TRAINING_SEEDS

    def pair(self, rng: Rng, poses: Sequence[Pose | None] = (None, None)) -> tuple[ToyPig, ToyPig]:
        """Two pigs of one set, both over the origin."""
        cast, paint = mould(int(rng.choice(self.seeds))), Paint.random(rng)
        other = Paint.random(rng)
        if rng.random() < 0.93:
            other = replace(paint, wear=other.wear)
        return layout.any_pig(rng, cast, paint, poses[0]), layout.any_pig(
            rng, cast, other, poses[1]
        )

    def close_pair(self, rng: Rng) -> Layout:
        first, second = self.pair(rng)
        pick = rng.random()
        if pick < 0.11:
            return layout.stacked(rng, first, second)
        if pick < 0.25:
            return layout.leaning(rng, first, second)
        slack = 0 if pick < 0.42 else 0.04 + rng.exponential(0.22)
        return layout.side_by_side(rng, first, second, slack)

    def table(self, rng: Rng, pixels_per_length: float, texture_size: int = 256) -> Tabletop:
        pick, photos = rng.random(), self.backdrops.photos
        if photos and pick < 0.15:
            top = photos[rng.integers(len(photos))]
        else:
            kind = USUAL_KINDS[rng.integers(len(USUAL_KINDS))]
            top = texture(kind, int(rng.choice(self.seeds[:90])), texture_size)
        texel = log_uniform(rng, 0.6, 3.5) / pixels_per_length
        x, y = rng.uniform(0, 500, 2) * texel
        gloss = rng.choice([0, rng.uniform(0, 0.5), rng.uniform(0.5, 1)], p=[0.55, 0.3, 0.15])
        return Tabletop(top, texel, rng.uniform(0, 2 * np.pi), (x, y), float(gloss))

    def view(
        self, rng: Rng, target: Floats, scale: float, size: tuple[int, int], steep: float
    ) -> Camera:
        return any_view(rng, target, scale, size, steep)

    def bold_table(self, rng: Rng, pixels_per_length: float) -> Tabletop:
        """Granite and loud cloths, on which a pig is hard to find."""
        top = texture(BOLD_KINDS[rng.integers(len(BOLD_KINDS))], int(rng.choice(self.seeds)))
        return replace(self.table(rng, pixels_per_length), texture=top)

    def clutter(self, rng: Rng, camera: Camera, pigs: Sequence[ToyPig], count: int) -> list[Body]:
        centres = np.array([pig.centre for pig in pigs])
        spots = rng.uniform(0.05, 0.95, (count, 2)) * camera.size
        bodies = [props.any_prop(rng, camera.on_table(*spot), centres) for spot in spots]
        # What reaches the lens cannot be drawn.
        return [b for b in bodies if camera.project(b.vertices[::9])[:, 2].max() < 1]

    def shoot(
        self, rng: Rng, lying: Layout, camera: Camera, table: Tabletop, clutter: Sequence[Body] = ()
    ) -> Shot:
        middle = camera.on_table(camera.size[0] / 2, camera.size[1] / 2)
        shot = Shot.of(lying, camera, table, Lights.random(rng, camera.eye - middle), clutter)
        self._surround(rng, shot.pixels, shot.bare)
        if rng.random() < 0.3:
            return replace(shot, pixels=_uneven_light(rng, shot.pixels))
        return shot

    def _surround(self, rng: Rng, pixels: Pixels, bare: Mask) -> None:
        """Sometimes end the table, lay real things on it, or cut the pigs out as catalogues do."""
        rows, columns = bare.shape
        photos, cutouts = self.backdrops.photos, self.backdrops.cutouts
        pick = rng.random()
        if pick < 0.03:
            pixels[bare] = rng.choice([255, 255, 0, 128])
        elif pick < 0.18:
            turn = rng.uniform(0, 2 * np.pi)
            y, x = np.ogrid[-0.5 : 0.5 : rows * 1j, -0.5 : 0.5 : columns * 1j]
            beyond = bare & (x * np.cos(turn) + y * np.sin(turn) > rng.uniform(0.15, 0.5))
            if photos and rng.random() < 0.6:
                room = cv2.resize(photos[rng.integers(len(photos))], (columns, rows))
                pixels[beyond] = room[beyond]
            else:
                pixels[beyond] = np.sqrt(any_colour(rng)) * 255
        elif pick < 0.36 and cutouts:
            for _ in range(rng.integers(1, 4)):
                side = log_uniform(rng, 0.12, 0.7) * min(rows, columns)
                self.paste(rng, pixels, rng.random(2) * (columns, rows), side, bare)

    def paste(
        self, rng: Rng, pixels: Pixels, at: Floats, side: float, where: Mask | bool = True
    ) -> None:
        """Lay a cut-out photograph of something on the picture."""
        cutouts = self.backdrops.cutouts
        self.lay(rng, pixels, cutouts[rng.integers(len(cutouts))], at, side, where)

    def lay(
        self, rng: Rng, pixels: Pixels, cutout: Pixels, at: Floats, side: float, where: Mask | bool
    ) -> None:
        thing: cv2.typing.MatLike = cutout
        while max(thing.shape[:2]) > 2 * side:
            thing = cv2.pyrDown(thing)
        middle = np.array(thing.shape[1::-1]) / 2
        turn = rng.uniform(0, 360) if rng.random() < 0.5 else 0
        move = cv2.getRotationMatrix2D(middle.tolist(), turn, side / max(thing.shape[:2]))
        move[:, 2] += at - middle
        laid = cv2.warpAffine(thing, move, pixels.shape[1::-1])
        alpha = laid[..., 3] * np.float32(1 / 255) * where
        if rng.random() < 0.3:  # Colour alone must not make a pig.
            grey = cv2.cvtColor(laid, cv2.COLOR_RGBA2GRAY)[..., None]
            tint = np.sqrt(Paint.random(rng).skin)
            laid = np.clip((60 + grey * np.float32(1.1)) * tint, 0, 255).astype(np.uint8)
        pixels[:] = cv2.blendLinear(np.ascontiguousarray(laid[..., :3]), pixels, alpha, 1 - alpha)


def _uneven_light(rng: Rng, pixels: Pixels) -> Pixels:
    """A lamp's pool of light, or the shadow of whoever holds the camera."""
    coarse = rng.random((3, 3), np.float32)
    field = cv2.resize(coarse, pixels.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    lit = np.clip((field - 0.45) * log_uniform(rng, 1, 25) + 0.5, 0, 1)
    gain = 1 - rng.uniform(0.15, 0.55) * (1 - lit)
    return (pixels * gain[..., None]).astype(np.uint8)
