"""The little game that ships as the demo."""

from collections.abc import Iterator

import cv2
import numpy as np

from films.director import Director
from films.film import Film
from films.lens import Flaws, Lens
from films.moments import Case, Moment
from films.stage import PEN, FilmStage, Scenery, Thrower
from films.tumbling import Pair
from vision.common.arrays import Pixels
from vision.reading import Pose
from vision.synth.camera import Camera
from vision.synth.lights import Lamp, Lights
from vision.synth.mesh import Finish
from vision.synth.mould import mould
from vision.synth.paint import Paint, linear
from vision.synth.pig import ToyPig
from vision.synth.tables import Tabletop

_SIZE, _FPS = (960, 540), 25
_DOT, _NO_DOT = Pose.SIDE_DOT, Pose.SIDE_NO_DOT
_BANK = None
_GAME = (
    *((Pose.RAZORBACK, _NO_DOT), (Pose.TROTTER, _DOT), _BANK),
    *((Pose.RAZORBACK, Pose.TROTTER), (_DOT, _NO_DOT)),
    *((_DOT, _DOT), _BANK),
    *((Pose.RAZORBACK, Pose.RAZORBACK), (Pose.RAZORBACK, _DOT), _BANK),
)


def demo_film() -> Film:
    rng = np.random.default_rng(3)
    scenery = _scenery(rng)
    stage, director = FilmStage(scenery, rng, _FPS, fine=True), Director(scenery, rng, _FPS)
    director.rest = 1.9
    _chalk_the_pen(stage.backdrop)

    def moments() -> Iterator[Moment]:
        yield from director.wait(1.0)
        for poses in _GAME:
            if poses is _BANK:
                yield from director.play(Case.PEN)
                continue
            yield from director.play(Case.THROW, lambda pigs, want=poses: _shows(pigs, want))  # type: ignore[misc]
            if poses == (_DOT, _NO_DOT):
                yield from director.pass_the_turn()
        yield from director.wait(1.0)

    shots = ((stage.draw(moment), moment) for moment in moments())
    return Film(shots, director.acts, Lens(_SIZE, Flaws(noise=0, flicker=0), rng), _FPS)


def _shows(pigs: Pair, poses: tuple[Pose, Pose]) -> bool:
    """Well apart, and well clear of the hand."""
    apart = np.linalg.norm(pigs[0].centre - pigs[1].centre) > 1.8
    clear = max(np.hypot(*pig.centre[:2]) for pig in pigs) > 4.2
    return bool(apart and clear) and {pig.pose for pig in pigs} == set(poses)


def _scenery(rng: np.random.Generator) -> Scenery:
    camera = Camera.over((0, 0, 0), angle=52, distance=26, pixels_per_length=70, size=_SIZE)
    nap = cv2.GaussianBlur(rng.normal(0, 0.12, (512, 512)), (0, 0), 1.2)[..., None]
    felt = Tabletop((np.array([52, 118, 88]) * (1 + nap)).astype(np.uint8), 1 / 70)
    lamp = Lamp(np.array([-0.38, -0.3, 0.875]), np.array([0.62, 0.59, 0.53]), 0.05)
    skin = linear((238, 176, 158))
    paint = Paint(skin, linear((200, 70, 130)), skin * 0.92, 0, Finish(0.25, 20, 0.4))
    pigs = (ToyPig.resting(mould(0), paint, Pose.TROTTER, 0),) * 2
    players = (
        Thrower(np.radians(65), linear((222, 170, 142))),
        Thrower(np.radians(205), linear((150, 100, 72))),
    )
    return Scenery(camera, felt, Lights((lamp,), np.full(3, 0.36)), pigs, players)


def _chalk_the_pen(backdrop: Pixels) -> None:
    left, top, right, bottom = map(round, PEN.box(_SIZE))
    cv2.rectangle(backdrop, (left, top), (right, bottom), (170, 205, 190), 2, cv2.LINE_AA)
