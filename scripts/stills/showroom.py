"""Pictures to look at rather than to learn from: the sample throws, and a portrait of each pose."""

import cv2
import numpy as np

from vision.common.arrays import Pixels
from vision.reading import Contact, Pose
from vision.synth import layout
from vision.synth.camera import Camera
from vision.synth.layout import Layout
from vision.synth.lights import Lamp, Lights
from vision.synth.mesh import Finish
from vision.synth.mould import Detail, mould
from vision.synth.paint import Paint, linear
from vision.synth.pig import ToyPig
from vision.synth.render import render
from vision.synth.sensor import degrade
from vision.synth.sets import framed
from vision.synth.studio import UNSEEN_SEEDS, Rng, Shot
from vision.synth.tables import Tabletop, texture

_SAMPLES = (
    (Pose.TROTTER, Pose.SNOUTER, "wood"),
    (Pose.SIDE_DOT, Pose.SIDE_DOT, "felt"),
    (Pose.SIDE_DOT, Pose.SIDE_NO_DOT, "cloth"),
    (Pose.RAZORBACK, Pose.RAZORBACK, "stone"),
    (Pose.LEANING_JOWLER, Pose.SIDE_NO_DOT, "paper"),
    (Pose.RAZORBACK, Pose.TROTTER, "print"),
    (Pose.SIDE_NO_DOT, Pose.TROTTER, "wood"),
    (Pose.TROTTER, Pose.TROTTER, "plain"),
)
SAMPLE_COUNT = len(_SAMPLES)
"""The last two are an Oinker and a Piggyback."""

_PAINT = Paint(
    linear((245, 180, 165)),
    linear((200, 60, 130)),
    linear((240, 170, 155)),
    1,
    Finish(0.2, 14, 0.5),
)
_LIGHTS = Lights((Lamp(np.array([-0.36, -0.48, 0.8]), np.full(3, 0.62), 0.06),), np.full(3, 0.45))


def _pig(pose: Pose, heading: float, seed: int = 0) -> ToyPig:
    """With its snout towards `heading`, whatever the pose."""
    x, y, _ = ToyPig.resting(mould(seed), _PAINT, pose, 0).rotation[:, 0]
    return ToyPig.resting(mould(seed), _PAINT, pose, heading - float(np.arctan2(y, x)))


def _piggyback(heading: float, seed: int = 0) -> Layout:
    lower, upper = _pig(Pose.TROTTER, heading, seed), _pig(Pose.TROTTER, heading + 0.1, seed)
    return layout.piled(lower, upper)


def sample(number: int) -> Shot:
    rng, seed = np.random.default_rng([number, 5]), UNSEEN_SEEDS[number]
    *poses, kind = _SAMPLES[number]
    first, second = (_pig(Pose(pose), rng.uniform(0, 6.28), seed) for pose in poses)
    if number == SAMPLE_COUNT - 1:
        lying = _piggyback(0, seed)
    elif number == SAMPLE_COUNT - 2:
        lying = layout.side_by_side(rng, first, second, 0)
    else:
        lying = layout.side_by_side(rng, first, second, rng.uniform(0.6, 1.6))
    camera = framed(rng, lying, (1920, 1440), 400, 40, 60)
    if lying.contact is Contact.STACKED:
        camera = Camera.over(
            (0, 0, 0.6), angle=28, distance=9, pixels_per_length=400, size=camera.size
        )
    table = Tabletop(texture(kind, seed, 512), 0.012, rng.uniform(0, 6.28))
    return _shoot(rng, lying, camera, table)


def one_behind_the_other() -> Shot:
    """Apart, though their outlines meet."""
    front, behind = _pig(Pose.TROTTER, -0.35), _pig(Pose.RAZORBACK, 2.7).shifted((0.25, 0.8, 0))
    lying = Layout((front, behind), Contact.APART, front.gap(behind))
    camera = Camera.over(
        (0.1, 0.45, 0.35), angle=35, distance=7, pixels_per_length=520, size=(960, 960)
    )
    return _shoot(
        np.random.default_rng(0),
        lying,
        camera,
        Tabletop(texture("wood", UNSEEN_SEEDS[0], 512), 0.012),
    )


def _shoot(rng: Rng, lying: Layout, camera: Camera, table: Tabletop) -> Shot:
    """At half the camera's size, for smooth edges."""
    bodies = [pig.body(Detail.FINE) for pig in lying.pigs]
    pixels = degrade(_halved(render(table, _LIGHTS, camera, bodies).pixels), rng, 0.15)
    camera = camera.window(0, 0, (pixels.shape[1], pixels.shape[0]), 0.5)
    boxes = tuple(camera.box(body.vertices) for body in bodies)
    return Shot(pixels, lying, camera, boxes, (), Detail.FINE, np.zeros(pixels.shape[:2], bool))


def portrait(subject: Pose | Contact, size: int = 192) -> Pixels:
    """Cut out, with a fourth channel for alpha."""
    if subject is Contact.STACKED:
        pigs = _piggyback(-0.3).pigs
    elif isinstance(subject, Contact):
        pigs = _pig(Pose.TROTTER, -0.3), _pig(Pose.TROTTER, np.pi + 0.3).shifted((1.07, 0, 0))
    else:
        heading = {Pose.SIDE_NO_DOT: np.pi + 0.3, Pose.RAZORBACK: -0.3, Pose.LEANING_JOWLER: -0.6}
        pigs = (_pig(subject, heading.get(subject, -0.3)),)
    angle = 55 if subject in (Pose.SIDE_DOT, Pose.SIDE_NO_DOT) else 14
    bodies = [pig.body(Detail.FINE) for pig in pigs]
    camera = Camera.over(pigs[0].centre, angle=angle, distance=8, pixels_per_length=99, size=(1, 1))
    box = camera.box(np.vstack([body.vertices for body in bodies]))
    x, y = np.array(box.centre) - 0.53 * box.side
    camera = camera.window(x, y, (2 * size, 2 * size), 2 * size / (1.06 * box.side))
    drawn = render(
        Tabletop(np.full((32, 32, 3), (235, 190, 175), np.uint8)), _LIGHTS, camera, bodies
    )
    return _halved(np.dstack([drawn.pixels, (drawn.bodies >= 0) * np.uint8(255)]))


def _halved(pixels: Pixels) -> Pixels:
    return np.asarray(
        cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8
    )
