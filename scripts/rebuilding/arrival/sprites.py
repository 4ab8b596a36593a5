"""The cut-outs that clips are made of: pigs, real and rendered hands, sleeves, cups and tables."""

from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from rebuilding import cutouts
from rebuilding.arrival.motions import VIEWS
from vision.common.arrays import Floats, Pixels
from vision.networks.arrival import LENGTH
from vision.reading.anatomy import turn_matrix
from vision.synth import props
from vision.synth.camera import Camera
from vision.synth.lights import Lights
from vision.synth.mesh import Body
from vision.synth.paint import any_colour
from vision.synth.studio import Rng, Studio, log_uniform
from vision.training.pool import Pool

TABLE = 80
"""Pixels across a table, which leaves room for the camera to move."""
_HEIGHT, _HAND, _ARM = 48, 64, 176
"""A hand's cut-out has its fingertips at the left, and its arm out to the right edge."""


@dataclass(frozen=True, eq=False)
class Sprite:
    """RGBA, with the colour already multiplied by the opacity. `pivot` is in its pixels."""

    pixels: Pixels
    pivot: complex
    zoom: float = 1.0


class Sprites:
    def __init__(self, studio: Studio) -> None:
        self._studio, hands = studio, studio.backdrops.hands
        self._real_hands = [_with_arm(hand) for hand in hands if hand[:, -4:, 3].mean() > 40]
        self._rendered_hands = Pool(_rendered_hand, uses=400, least=40)
        self._pigs = Pool(partial(cutouts.pigs, studio), uses=200, least=60)
        self._tables = Pool(partial(cutouts.bare_table, studio), uses=150, least=60)

    def table(self, rng: Rng) -> Pixels:
        photos = self._studio.backdrops.photos + self._studio.backdrops.textures
        whole: Pixels | Floats = self._tables.draw(rng)
        if photos and rng.random() < 0.33:
            whole = photos[rng.integers(len(photos))]
        side = int(min(*whole.shape[:2], TABLE * log_uniform(rng, 1, 4)))
        top, left = (rng.integers(length - side + 1) for length in whole.shape[:2])
        part = whole[top : top + side, left : left + side]
        small = cv2.resize(part, (TABLE, TABLE), interpolation=cv2.INTER_AREA)
        if rng.random() < 0.25:  # Wood and cloth of nearly the colour of skin or of pigs.
            colour = _skin(rng) * rng.uniform(0.7, 1.15)
            small = (small - small.mean(axis=(0, 1))) * rng.uniform(0.1, 0.7) + colour
        return _bytes(small)

    def pig(self, rng: Rng) -> list[Sprite]:
        """Views of one pig, with its shadow."""
        tint = np.exp(rng.normal(0, 0.07, 3) + rng.uniform(-0.15, 0.35))
        views, depth = self._pigs.draw(rng), rng.uniform(0.2, 1)
        # The watcher scales a clip by the pig's box.
        side = np.mean([max(cv2.boundingRect(_bytes(2 * view.body[..., 3]))[2:]) for view in views])
        zoom = float(2 * LENGTH / side * rng.uniform(0.9, 1.3))
        sprites = []
        for view in views:
            clear = (1 - view.body[..., 3]) * (1 - depth * np.asarray(view.shadow))
            whole = np.dstack([view.body[..., :3] * tint, 255 * (1 - clear)])
            half = cv2.resize(_bytes(whole), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            sprites.append(Sprite(_bytes(half), (len(half) - 1) / 2 * (1 + 1j), zoom))
        return sprites

    def hand(self, rng: Rng, palm_up: bool) -> list[Sprite]:
        """Views of one hand. The pivot is a point of the first at which it may hold a pig."""
        real = bool(self._real_hands) and rng.random() < 0.7
        skin, way = _skin(rng), rng.choice([1, -1])
        cloth = np.sqrt(any_colour(rng)) * 255 * (0.8 + 0.2 * rng.random((_HEIGHT, 1, 1)))
        cuff = rng.integers(_HAND - 14, _HAND + 25) if rng.random() < 0.45 else _ARM
        cup = np.sqrt(any_colour(rng)) * 255 if rng.random() < 0.08 and not palm_up else None
        contrast = rng.uniform(0.7, 1.6)
        views = []
        for _ in range(VIEWS):
            if real:
                view = self._real_hands[rng.integers(len(self._real_hands))][::way].copy()
            else:
                view = self._rendered_hands.draw(rng)[::way].copy()
            view[..., :3] = skin * (1 + contrast * (view[..., :3] - 1))
            view[:, cuff:, :3] = cloth * view[:, cuff:, :3] / skin
            if cup is not None:
                cv2.rectangle(view, (0, 12), (24, 36), (*cup.tolist(), 1), -1)
            view[..., :3] *= view[..., 3:]
            view[..., 3] *= 255
            views.append(_bytes(view))
        # A pig lies well inside a palm, but may be pushed by the very tip of a finger.
        size = 1 if palm_up else 4
        opacity = np.mean([view[:, :_HAND, 3] for view in views[: 1 if palm_up else 2]], axis=0)
        rows, columns = np.nonzero(cv2.dilate(opacity, np.ones((size, size))) > 0.7 * opacity.max())
        from_tip = columns - columns.min()
        wanted = rng.uniform(14, 30) if palm_up else rng.uniform(0, rng.choice([8, 30]))
        pick = np.argmin(np.abs(from_tip - wanted) + rng.uniform(0, 3, len(columns)))
        zoom = log_uniform(rng, 0.65, 1.8)
        return [Sprite(view, complex(columns[pick], rows[pick]), zoom) for view in views]


def _skin(rng: Rng) -> Floats:
    pale, dark = np.array([245, 200, 180]), np.array([70, 42, 30])
    return np.asarray((pale + (dark - pale) * rng.random() ** 1.5) * np.exp(rng.normal(0, 0.05, 3)))


def _bytes(pixels: cv2.typing.MatLike) -> Pixels:
    return np.clip(pixels, 0, 255).astype(np.uint8)


def _with_arm(photo: Pixels | Floats) -> Floats:
    """Colour relative to the skin's mean, and opacity. The wrist is drawn out into an arm."""
    opacity = photo[..., 3:] / np.float32(255)
    opacity[:, : len(photo) // 10] = 0  # A clip holds the green cloth there.
    weighed = np.dstack([photo[..., :3] * opacity, opacity]).astype(np.float32)
    hand = cv2.resize(weighed, (_HAND + 4, _HEIGHT), interpolation=cv2.INTER_AREA)[:, :_HAND]
    arm = cv2.resize(hand[:, :-9:-1], (_ARM - _HAND, _HEIGHT))
    whole = np.hstack([hand, arm])
    mean = hand[..., :3].sum(axis=(0, 1)) / hand[..., 3].sum()
    whole[..., :3] /= mean * np.maximum(whole[..., 3:], 0.01)
    return np.asarray(whole, np.float32)


def _rendered_hand(rng: Rng) -> Floats:
    hand = props.hand(rng)
    turned = turn_matrix((0, 0, np.pi)) @ hand.rotation
    body = Body(hand.mesh, hand.albedo, hand.finish, turned, np.array([0, 0, 3.0]))
    camera = Camera.over((0, 0, 3), angle=89, distance=40, pixels_per_length=12, size=(150, 100))
    cut = cutouts.cut_out(body, Lights.random(rng), camera, 1).body
    return _with_arm(np.dstack([cut[..., :3], 255 * cut[..., 3]]))
