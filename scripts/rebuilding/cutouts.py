"""Tables, pigs and hands, rendered small and apart so that they can be laid together quickly."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.common.arrays import Floats, Pixels
from vision.reading.anatomy import turn_matrix
from vision.synth import props
from vision.synth.camera import Camera
from vision.synth.layout import Layout
from vision.synth.lights import Lights
from vision.synth.mesh import Body
from vision.synth.mould import Detail
from vision.synth.pig import ToyPig
from vision.synth.render import render
from vision.synth.studio import Rng, Studio, log_uniform
from vision.synth.tables import Tabletop

SCALE = 16
"""Pixels a pig length."""
_GREY = Tabletop(np.full((2, 2, 3), 150, np.uint8))


@dataclass(frozen=True, eq=False)
class CutOut:
    """Centred. Colour is already multiplied by its fourth channel, the opacity."""

    body: Floats
    shadow: Floats | None = None
    rendered: bool = False
    """Otherwise it may be flat, and could not be seen on a table of its own colour."""


def _camera(rng: Rng, zoom: int, side: int, height: float = 0.0) -> Camera:
    return Camera.over(
        (0, 0, height),
        angle=rng.uniform(20, 90),
        distance=rng.uniform(16, 40),
        pixels_per_length=SCALE * zoom,
        size=(side * zoom, side * zoom),
    )


def _shrunk(pixels: Floats | Pixels, zoom: int) -> Floats:
    small = cv2.resize(pixels, None, fx=1 / zoom, fy=1 / zoom, interpolation=cv2.INTER_AREA)
    return np.asarray(small, np.float32)


def bare_table(studio: Studio, rng: Rng) -> Floats:
    camera = _camera(rng, 2, 144)
    table = studio.table(rng, SCALE * log_uniform(rng, 2, 6))
    clutter = [props.die(rng)] * (rng.random() < 0.1)
    return _shrunk(studio.shoot(rng, Layout(()), camera, table, clutter).pixels, 2)


def pigs(studio: Studio, rng: Rng) -> tuple[CutOut, CutOut, CutOut]:
    """A pig, the same pig rocked, and its fellow, in one light."""
    (pig, fellow), camera = studio.pair(rng), _camera(rng, 2, 56, 0.35)
    axis = np.r_[rng.normal(size=2), 0]
    down = -(turn_matrix(axis / np.linalg.norm(axis) * rng.uniform(0.6, 1.6)) @ pig.rotation)[2]
    rocked = ToyPig.lowered(pig.mould, pig.paint, down, rng.uniform(0, 7), None)
    lights = Lights.random(rng)
    first, second, third = (
        cut_out(each.body(Detail.ROUGH), lights, camera, 2) for each in (pig, rocked, fellow)
    )
    return first, second, third


def cut_out(body: Body, lights: Lights, camera: Camera, zoom: int) -> CutOut:
    drawn = render(_GREY, lights, camera, [body])
    opacity, green = (drawn.bodies >= 0).astype(np.float32), drawn.pixels[..., 1]
    lit = max(float(green[[0, 0, -1, -1], [0, -1, 0, -1]].max()), 1)
    shade = np.maximum(1 - green / np.float32(lit), 0.45 * opacity)
    return CutOut(_shrunk(_layer(drawn.pixels, opacity), zoom), _shrunk(shade, zoom), True)


def _layer(colour: Pixels | Floats, opacity: Floats) -> Floats:
    return np.asarray(np.dstack([colour * opacity[..., None], opacity]), np.float32)


def hand(studio: Studio, rng: Rng) -> CutOut:
    """Or something else of its size: real hands and sleeves look like no rendering."""
    pick, side = rng.random(), 176
    if pick < 0.72:
        camera = _camera(rng, 1, side, 1.0)
        return replace(cut_out(props.whole_hand(rng), Lights.random(rng), camera, 1), shadow=None)
    photos, things = studio.backdrops.photos, studio.backdrops.cutouts
    if pick < 0.82 and things:
        thing = things[rng.integers(len(things))]
        if thing[..., 3].mean() > 110:
            thing = np.asarray(cv2.resize(thing, (side, side), interpolation=cv2.INTER_AREA))
            return CutOut(_layer(thing[..., :3], thing[..., 3] / 255))
    opacity = np.zeros((side, side), np.float32)
    cv2.ellipse(opacity, ((side / 2,) * 2, (side, rng.uniform(45, 130)), 0), (1,), -1)
    colour = np.full((side, side, 3), np.sqrt(props.hand_colour(rng)) * 255)
    if photos and rng.random() < 0.6:
        photo = cv2.resize(photos[rng.integers(len(photos))], (side, side))
        colour += rng.random() * (photo - colour)
    return CutOut(_layer(colour, opacity))
