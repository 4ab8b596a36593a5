"""One table under one camera, which draws each moment of a game from cut-outs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from films.layers import Layer
from films.moments import Hand, Moment
from vision.common.arrays import Floats, Pixels
from vision.reading import Box, Point
from vision.reading.anatomy import turn_matrix
from vision.synth import layout, props
from vision.synth.camera import Camera
from vision.synth.lights import Lights
from vision.synth.mesh import Body, single
from vision.synth.mould import Detail, mould
from vision.synth.paint import Paint, any_colour, linear
from vision.synth.pig import ToyPig
from vision.synth.render import render
from vision.synth.tables import USUAL_KINDS, Tabletop, texture
from vision.watching.settings import Region

Rng = np.random.Generator
PEN = Region(0.72, 0.08, 0.96, 0.42)
OVERSCAN = 0.055
"""Widths of the picture that lie beyond each edge, for a camera that is bumped or drifts."""
_UNSEEN = 10_000
"""Seeds from here on give moulds and tables that no training uses."""
_GRIP = np.array([1.6, 0, -1.0])
_WRIST = -3.0


@dataclass(frozen=True, eq=False)
class Thrower:
    reach: float
    """The way in which the arm points, in radians."""
    skin: Floats
    sleeve: Floats | None = None

    @classmethod
    def random(cls, rng: Rng, reach: float) -> "Thrower":
        pale, dark = np.array([245, 200, 180]), np.array([80, 50, 36])
        skin = linear(pale + (dark - pale) * rng.random())
        return cls(reach, skin, any_colour(rng) if rng.random() < 0.5 else None)


@dataclass(frozen=True, eq=False)
class Scenery:
    camera: Camera
    table: Tabletop
    lights: Lights
    pigs: tuple[ToyPig, ...]
    players: tuple[Thrower, ...]
    spares: tuple[ToyPig, ...] = ()
    printed: bool = False
    """Whether the spares are on the lid of the box."""

    @classmethod
    def random(
        cls, rng: Rng, size: tuple[int, int], seats: Sequence[float], lowest_angle: float
    ) -> "Scenery":
        """`seats` are in degrees clockwise round the table, from anywhere."""
        scale = size[0] / rng.uniform(14, 19)
        camera = Camera.over(
            (0, 0, 0),
            angle=rng.uniform(lowest_angle, 88),
            distance=rng.uniform(22, 34),
            pixels_per_length=scale,
            size=size,
        )
        top = texture(str(rng.choice(USUAL_KINDS)), _UNSEEN + int(rng.integers(60)), 512)
        table = Tabletop(
            top, rng.uniform(0.8, 2) / scale, rng.uniform(0, 3), gloss=rng.random() * 0.3
        )
        cast, paint = mould(_UNSEEN + 6 * int(rng.integers(3))), Paint.random(rng)
        pigs = [layout.any_pig(rng, cast, paint) for _ in range(4)]
        corners = ((0.06, 0.2), (0.14, 0.12))[: rng.choice([0, 0, 1, 2])]
        spares = tuple(
            pig.shifted(camera.on_table(*np.multiply(corner, size)))
            for pig, corner in zip(pigs[2:], corners, strict=False)
        )
        reaches = 2 * np.pi * rng.random() - np.radians(seats)
        players = tuple(Thrower.random(rng, reach) for reach in reaches)
        lights, printed = Lights.random(rng), rng.random() < 0.5
        return cls(camera, table, lights, tuple(pigs[:2]), players, spares, printed)


class FilmStage:
    """Pictures are in OpenCV's colour order. `fine` renders at twice the size, for smooth edges."""

    def __init__(
        self, scenery: Scenery, rng: Rng, fps: float, *, fine: bool = False, margin: int = 0
    ) -> None:
        width, height = scenery.camera.size
        wider = width + 2 * margin, height + 2 * margin
        self._camera = scenery.camera.window(-margin, -margin, wider)
        self._scenery, self._fps, self._margin = scenery, fps, margin
        self._zoom = 2 if fine else 1
        self._detail = Detail.PLAIN if fine else Detail.ROUGH
        colour = scenery.table.texture.mean(axis=(0, 1), keepdims=True).clip(60, 200)
        self._plain = Tabletop(np.tile(colour.astype(np.uint8), (2, 2, 1)))
        self.backdrop = (
            render(scenery.table, scenery.lights, self._camera, []).pixels[..., ::-1].copy()
        )
        self._hands: dict[tuple[int, bool, bool, bool], tuple[Layer, Layer]] = {}
        self._pigs: dict[int, tuple[ToyPig, Layer, Layer]] = {}
        self._last, self._streaked = Moment(), False
        self._last_picture: Pixels | None = None
        self._passer_by = self._figure(rng)
        if scenery.printed and scenery.spares:
            ink = (np.sqrt(any_colour(rng)) * 255).tolist()
            cv2.rectangle(
                self.backdrop, (0, 0), (margin + width // 5, margin + round(height * 0.29)), ink, -1
            )
        for spare in scenery.spares:
            for layer in self._cut_out(spare.body(self._detail), spare.centre):
                layer.draw(self.backdrop, self._point(spare.centre))

    def draw(self, moment: Moment) -> Pixels:
        """Do not write to the picture."""
        last, self._last = self._last, moment
        parts = ("pigs", "hand", "idle_hand", "passer_by")
        same = all(getattr(moment, part) == getattr(last, part) for part in parts)
        if same and self._last_picture is not None and not self._streaked:
            return self._last_picture
        picture, hand = self.backdrop.copy(), moment.hand
        if moment.idle_hand:
            self._draw_hand(picture, moment.idle_hand)
        lying: list[tuple[ToyPig, Layer, float]] = []
        for number, (pig, before) in enumerate(zip(moment.pigs, last.pigs, strict=True)):
            if pig is not None and self._is_near(pig):
                shadow, body = self._pig_layers(number, pig)
                step = np.subtract(self._point(pig.centre), self._point((before or pig).centre))
                speed = float(np.linalg.norm(pig.centre - (before or pig).centre)) * self._fps
                if pig.centre[2] < 1.5:
                    shadow.draw(picture, self._point(pig.centre))
                lying.append((pig, body.streaked(np.clip(step * self._fps / 80, -40, 40)), speed))
        self._streaked = any(speed for _, _, speed in lying)

        if hand and hand.palm_up:
            self._draw_hand(picture, hand)
        for pig, body, _ in sorted(lying, key=lambda each: -each[0].centre[1]):
            body.draw(picture, self._point(pig.centre))
        if hand and not hand.palm_up:
            self._draw_hand(picture, hand)
        if moment.passer_by is not None:
            across = (1.6 * moment.passer_by - 0.3) * self._camera.size[0]
            self._passer_by.draw(
                picture, (across, self._margin), zoom=4, turn=6 * np.sin(across / 40)
            )
        self._last_picture = picture
        return picture

    def _point(self, place: Floats) -> Point:
        x, y, _ = self._camera.project(place[None])[0]
        return float(x), float(y)

    def _is_near(self, pig: ToyPig) -> bool:
        place = np.divide(self._point(pig.centre), self._camera.size)
        return bool(np.abs(place - 0.5).max() < 0.6)

    def _pig_layers(self, number: int, pig: ToyPig) -> tuple[Layer, Layer]:
        """A pig that is only carried about keeps its cut-out, until it is on the table again."""
        if known := self._pigs.get(number):
            was = known[0]
            aloft = pig.centre[2] > 0.7 and was.rotation is pig.rotation
            if was is pig or aloft:
                return known[1:]
        self._pigs[number] = pig, *self._cut_out(pig.body(self._detail), pig.centre)
        return self._pigs[number][1:]

    def _cut_out(self, body: Body, pivot: Floats, margin: float = 0.8) -> tuple[Layer, Layer]:
        """The body's shadow and the body."""
        width, height = self._camera.size
        reach = margin * self._camera.pixels_per_length(pivot)
        box = self._camera.box(body.vertices[::5])
        box = Box(box.left - reach, box.top - reach, box.right + reach, box.bottom + reach)
        box = box.intersection(Box(-0.7 * width, -0.7 * height, 1.7 * width, 1.7 * height))
        left, top, size = int(box.left), int(box.top), (int(box.width), int(box.height))
        large = size[0] * self._zoom, size[1] * self._zoom
        camera = self._camera.window(left, top, large, self._zoom)
        drawn = render(self._plain, self._scenery.lights, camera, [body])
        x, y = self._point(pivot)
        covered = (drawn.bodies >= 0).astype(np.float32)
        colour = drawn.pixels[..., ::-1]
        green = colour[..., 1].astype(np.float32)
        lit = max(float(green[[0, 0, -1, -1], [0, -1, 0, -1]].max()), 1)
        shade = np.maximum(1 - green / lit, 0.45 * covered) if margin else covered
        if margin:  # A long shadow fades out, instead of ending at the cut-out's edge.
            ramps = [np.minimum(np.arange(n), np.arange(n)[::-1]) for n in shade.shape]
            shade *= np.clip(
                np.minimum(ramps[0][:, None], ramps[1]) / (reach * self._zoom / 2), 0, 1
            )
        layers = Layer.of(np.zeros(3), shade, (0, 0)), Layer.of(colour, covered, (0, 0))
        shadow, own = (
            Layer(
                np.asarray(cv2.resize(layer.pixels, size, interpolation=cv2.INTER_AREA), np.uint8),
                (x - left, y - top),
            )
            for layer in layers
        )
        return shadow, own

    def _hand_layers(self, hand: Hand) -> tuple[Layer, Layer]:
        key, player = (
            (hand.seat, hand.closed, hand.palm_up, hand.cup),
            self._scenery.players[hand.seat],
        )
        if key not in self._hands:
            mesh = props.hand_mesh(0.55 if hand.closed else 0.15)
            longer = mesh.vertices.copy()
            longer[:, 0] += 2.2 * np.minimum(longer[:, 0] - _WRIST, 0)
            rotation = turn_matrix((0, 0, player.reach)) @ turn_matrix((np.pi * hand.palm_up, 0, 0))
            grip = np.array([0, 0, 2.5])
            between = _GRIP * (0.2, 1, 1) if hand.palm_up else _GRIP
            skin = player.skin
            if player.sleeve is not None:
                skin = single(np.where(longer[:, :1] < _WRIST - 1, player.sleeve, skin))
            body = Body(
                mesh.moved(longer), skin, props.HAND_FINISH, rotation, grip - rotation @ between
            )
            outline, own = self._cut_out(body, grip, margin=0)
            if hand.cup:
                radius = round(1.3 * self._camera.pixels_per_length(grip))
                middle = round(own.pivot[0]), round(own.pivot[1])
                cv2.circle(own.pixels, middle, radius, (40, 50, 70, 255), -1, cv2.LINE_AA)
            soft = cv2.GaussianBlur(np.pad(outline.pixels[::4, ::4, 3], 8), (0, 0), 2.5) / 255
            pivot = outline.pivot[0] / 4 + 8, outline.pivot[1] / 4 + 8
            self._hands[key] = Layer.of(np.array([22, 10, 4]), 0.38 * soft, pivot), own
        return self._hands[key]

    def _draw_hand(self, picture: Pixels, hand: Hand) -> None:
        shadow, own = self._hand_layers(hand)
        lamp = self._scenery.lights.lamps[0].direction
        below = hand.grip - lamp * (hand.grip[2] + 1) / max(lamp[2], 0.6)
        turn = hand.lean + 1.2 * float(hand.grip[0] - hand.grip[1])
        shadow.draw(picture, self._point(below * (1, 1, 0)), 4, turn)
        own.draw(picture, self._point(hand.grip), 0.92 + 0.032 * hand.grip[2], turn)

    def _figure(self, rng: Rng) -> Layer:
        """Someone at the far edge of the table, with their shadow, at a quarter of the size."""
        width, height = self._camera.size[0] // 8, self._camera.size[1] // 4
        y, x = np.mgrid[:height, :width]
        out = np.hypot((x - width / 2) / (0.4 * width), y / (0.16 * height))
        shade = 0.25 * np.clip(
            3 - 3 * np.hypot((x - width / 2) / (0.5 * width), y / (0.7 * height)), 0, 1
        )
        clothes = np.sqrt(any_colour(rng)) * 255 * (0.8 + 0.2 * np.sin(x))[..., None]
        figure = Layer.of(clothes * (out < 1)[..., None], np.maximum(out < 1, shade), (0, 0))
        return replace(figure, pivot=(width / 2, 3))
