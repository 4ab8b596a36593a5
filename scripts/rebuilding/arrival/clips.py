"""Paints a scene as the clip that the watcher would cut from a video of it, with its truth."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from rebuilding.arrival.motions import Choreographer, ClipPlan, Places, Trajectory
from rebuilding.arrival.sprites import TABLE, Sprite, Sprites
from rebuilding.troubled_views import troubled
from vision.common.arrays import Floats, Ints, Mask, Pixels
from vision.networks.arrival import FRAMES, LENGTH, SIDE, Way
from vision.synth.studio import Rng, log_uniform

CELLS = 6
"""Across the masks, which are there only to speed up learning."""
FACTS = 7
_MIDDLE = (SIDE - 1) / 2 * (1 + 1j)
_ROUND_A_PIG = 0.65 * np.exp(2j * np.pi * np.arange(8) / 8)
_FAINTEST = 18
"""Levels between a pig and its table. The detector would not find a fainter one."""
_GRAIN = np.random.default_rng(0).standard_normal((4 * FRAMES * SIDE, SIDE, 3), np.float32)


class Clip(NamedTuple):
    pixels: Pixels
    """BGR frames, oldest first."""
    way: Way
    thrower: complex
    masks: Pixels
    """In each frame: hands, pigs, and pigs that move with no hand on them."""
    facts: Floats
    """In each frame, `FACTS` of them: see `_facts`. They too only speed up learning."""


class MovingHand(NamedTuple):
    motion: Trajectory
    sprites: Sequence[Sprite]
    under: bool

    def cover(self, places: Places | complex) -> Floats:
        """Its opacity over a place, at each time."""
        motion, first = self.motion, self.sprites[0]
        at = (places - motion.places) * LENGTH / first.zoom * np.exp(-1j * motion.turns)
        at += first.pivot
        opacities = np.array([sprite.pixels[..., 3] for sprite in self.sprites])
        rows, columns = at.imag.round().astype(int), at.real.round().astype(int)
        inside = (rows >= 0) & (rows < opacities.shape[1]) & (columns >= 0) & motion.shown
        inside &= columns < opacities.shape[2]
        return np.asarray(opacities[motion.views, rows * inside, columns * inside] * inside / 255)


def any_clip(sprites: Sprites, rng: Rng) -> Clip:
    while True:
        choreographer = Choreographer(rng)
        scene = choreographer.scene()
        hands = [
            MovingHand(motion, sprites.hand(rng, under), under)
            for number, motion in enumerate(scene.hands)
            for under in [scene.palm_up and not number]
        ]
        in_view = [_in_view(pig, hands) for pig in scene.pigs]
        ready = in_view[0] & np.roll(in_view[0], 1) & (choreographer.times > scene.rests_at)
        if not ready.any():
            continue
        last = int(ready.argmax() + rng.choice([-2, -1, 0, 1, 2, 3, 5, 8]))
        if last >= len(ready) or not in_view[0][last]:
            continue
        ticks = _eventful(scene, last, rng)
        way = _way(scene, hands, in_view, ticks, rng)
        if way is not None:
            pixels, masks = _paint(scene, hands, ticks, sprites, rng)
            facts = _facts(scene, hands, in_view)[ticks]
            return Clip(_filmed(pixels, rng), way, scene.thrower, masks, facts)


def _in_view(pig: Trajectory, hands: Sequence[MovingHand]) -> Mask:
    covers = [hand.cover(pig.places) for hand in hands if not hand.under]
    return np.asarray(pig.shown & (np.abs(pig.places) < 3.5) & (sum(covers) < 0.4))


def _eventful(scene: ClipPlan, last: int, rng: Rng) -> Ints:
    """The watcher leaves out frames in which nothing near the pig moves."""
    moving = rng.random(last + 1) < rng.choice([0, 0.3, 1])
    for reach, motions in ((4.5, scene.pigs), (8, scene.hands)):
        for motion in motions:
            places = motion.places[: last + 1]
            steps = np.abs(np.diff(places, append=places[-1]))
            moving |= (steps > 0.04) & (np.abs(places) < reach) & motion.shown[: last + 1]
    moving[last] = True
    ticks = np.flatnonzero(moving)[-FRAMES:]
    return np.pad(ticks, (FRAMES - len(ticks), 0), "edge")


def _way(
    scene: ClipPlan, hands: Sequence[MovingHand], in_view: Sequence[Mask], ticks: Ints, rng: Rng
) -> Way | None:
    """What these frames show, which may be less than the scene. None passes the clip over."""
    pig, first, last = scene.pigs[0], ticks[0], ticks[-1]
    if scene.way in (Way.CUT, Way.HELD):
        return scene.way
    there = pig.shown[first] and np.abs(pig.places[ticks] - pig.places[last]).max() < 0.05
    if there and in_view[0][first]:
        return Way.UNCHANGED
    flown = sum(
        (np.abs(np.diff(each.places, append=0)) * (each.loose & seen))[ticks].sum()
        for each, seen in zip(scene.pigs, in_view, strict=True)
    )
    if scene.way is Way.THROWN and (flown or not there):
        # A throw that the hand hid altogether is rarer in play than it is here.
        return Way.THROWN if flown > 0.25 or rng.random() < 0.25 else None
    touch = sum(hand.cover(pig.places + off)[last] for hand in hands for off in _ROUND_A_PIG)
    return Way.HELD if touch > 0.9 else Way.PLACED


def _facts(scene: ClipPlan, hands: Sequence[MovingHand], in_view: Sequence[Mask]) -> Floats:
    """At each time: a hand on or beside the place; the pig there, carried or flying; its fellow."""
    pig, nothing = scene.pigs[0], np.zeros(len(in_view[0]))
    covered = sum((hand.cover(0j) for hand in hands), nothing)
    beside = sum((hand.cover(off) for hand in hands for off in 2 * _ROUND_A_PIG[::2]), nothing)
    carried = np.abs(np.diff(pig.places, prepend=pig.places[0])) > 0.04
    flying = [each.loose & seen for each, seen in zip(scene.pigs, in_view, strict=True)]
    facts = [
        covered,
        beside,
        in_view[0] & (np.abs(pig.places) < 0.1),
        in_view[0] & carried & ~pig.loose,
        flying[0],
        flying[0] & (np.abs(pig.places) < 1),
        flying[1],
    ]
    return np.array(facts, np.float32).T.clip(0, 1)


def _paint(
    scene: ClipPlan, hands: Sequence[MovingHand], ticks: Ints, sprites: Sprites, rng: Rng
) -> tuple[Pixels, Pixels]:
    """The frames are stacked into one tall RGB picture, which OpenCV blends in one call."""
    camera = _camera(scene, rng) - scene.pigs[0].places[ticks[-1]]
    shutter = rng.uniform(0, rng.choice([0.55, 1], p=[0.7, 0.3]))  # Dim light holds it open.
    table, pig = sprites.table(rng), sprites.pig(rng)
    while _contrast(table, pig[0]) < _FAINTEST:
        table = sprites.table(rng)
    picture = _ground(table, camera)
    masks = np.zeros((3, *picture.shape[:2]), np.uint8)

    def lay_hand(hand: MovingHand) -> None:
        layer = _layer(hand.motion, hand.sprites, ticks, camera, shutter, 2)
        _lay(picture, layer)
        masks[0] = cv2.max(masks[0], layer[..., 3])
        masks[1:] *= layer[..., 3] < 128

    for hand in hands:
        if hand.under:
            lay_hand(hand)
    for motion in scene.pigs:
        layer = _layer(motion, pig, ticks, camera, shutter, 3)
        _lay(picture, layer)
        masks[1] = cv2.max(masks[1], layer[..., 3])
        masks[2] = cv2.max(masks[2], layer[..., 3] * motion.loose[ticks].repeat(SIDE)[:, None])
    for hand in hands:
        _lay(picture, _shadow(hand, ticks, camera, rng))
    for hand in hands:
        if not hand.under:
            lay_hand(hand)
    if scene.way is Way.CUT:
        picture = _edited(picture, _earlier(scene, table, pig, ticks, sprites, rng), rng)
        masks[:] = 0
    size = CELLS, 3 * FRAMES * CELLS
    cells = cv2.resize(masks.reshape(-1, SIDE), size, interpolation=cv2.INTER_AREA)
    return picture, np.asarray(cells, np.uint8).reshape(3, FRAMES, CELLS, CELLS).swapaxes(0, 1)


def _contrast(table: Pixels, pig: Sprite) -> float:
    body = pig.pixels[pig.pixels[..., 3] > 240][:, :3]
    middle = table[TABLE // 3 : -TABLE // 3, TABLE // 3 : -TABLE // 3]
    return float(np.abs(body.mean(axis=0) - middle.mean(axis=(0, 1))).max()) if len(body) else 255


def _camera(scene: ClipPlan, rng: Rng) -> Places:
    """What the stabiliser leaves of the camera's movement."""
    shake = float(rng.choice([0, 0.03, 0.08], p=[0.65, 0.25, 0.1]))
    if scene.way is Way.UNCHANGED and rng.random() < 0.25:
        shake = rng.uniform(0.05, 0.35)
    wander = np.cumsum(rng.normal(0, shake, (FRAMES, 2)) @ (1, 1j))
    return np.asarray(wander - wander[-1])


def _ground(table: Pixels, camera: Places) -> Pixels:
    sprite = Sprite(table, (TABLE - 1) / 2 * (1 + 1j))
    return np.vstack([_warp(sprite, at, 0, cv2.BORDER_REFLECT) for at in camera])


def _warp(sprite: Sprite, at: complex, turn: float, border: int = cv2.BORDER_CONSTANT) -> Pixels:
    spin = sprite.zoom * complex(np.cos(turn), np.sin(turn))
    shift = _MIDDLE + at * LENGTH - spin * sprite.pivot
    move = np.array([[spin.real, -spin.imag, shift.real], [spin.imag, spin.real, shift.imag]])
    return np.asarray(
        cv2.warpAffine(sprite.pixels, move, (SIDE, SIDE), borderMode=border), np.uint8
    )


def _layer(
    motion: Trajectory,
    sprites: Sequence[Sprite],
    ticks: Ints,
    camera: Places,
    shutter: float,
    samples: int,
) -> Pixels:
    """What moves is blurred, by taking the mean of a few `samples` while the shutter is open."""
    layer = np.zeros((FRAMES, SIDE, SIDE, 4), np.uint8)
    for frame, (tick, shift) in enumerate(zip(ticks.tolist(), camera.tolist(), strict=True)):
        if not motion.shown[tick]:
            continue
        at, turn = complex(motion.places[tick]) + shift, float(motion.turns[tick])
        step = complex(motion.places[max(tick - 1, 0)] - motion.places[tick]) * shutter
        sprite = sprites[motion.views[tick]]
        layer[frame] = _warp(sprite, at, turn)
        for count in range(2, samples + 1 if abs(step) > 0.15 else 0):
            sample = _warp(sprite, at + step * (count - 1) / (samples - 1), turn)
            layer[frame] = cv2.addWeighted(layer[frame], 1 - 1 / count, sample, 1 / count, 0)
    return layer.reshape(-1, SIDE, 4)


def _shadow(hand: MovingHand, ticks: Ints, camera: Places, rng: Rng) -> Pixels:
    """It parts from the hand as the hand rises, and may be all that is seen of it."""
    first, soft = hand.sprites[0], log_uniform(rng, 0.8, 5)
    outline = cv2.GaussianBlur(np.pad(first.pixels[..., 3], 10), (0, 0), soft)
    pixels = np.zeros((*outline.shape, 4), np.uint8)
    pixels[..., 3] = outline * rng.uniform(0.05, 0.65)
    sprite = Sprite(pixels, first.pivot + 10 + 10j, first.zoom)
    height = 0.4 + 0.25 * np.minimum(np.abs(hand.motion.places), 5)
    away = complex(*rng.normal(0, 1.6, 2)) * height
    motion = replace(hand.motion, places=hand.motion.places + away, views=0 * hand.motion.views)
    return _layer(motion, [sprite], ticks, camera, 0, 1)


def _lay(picture: Pixels, layer: Pixels) -> None:
    clear = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(layer, 3)), cv2.COLOR_GRAY2RGB)
    under = cv2.multiply(picture, clear, scale=1 / 255)
    picture[:] = cv2.add(under, cv2.cvtColor(layer, cv2.COLOR_RGBA2RGB))


def _earlier(
    scene: ClipPlan, table: Pixels, pig: list[Sprite], ticks: Ints, sprites: Sprites, rng: Rng
) -> Pixels:
    """The shot before a cut: this table or another, bare or with other pigs."""
    if rng.random() < 0.55:
        table, pig = sprites.table(rng), sprites.pig(rng)
    picture = _ground(table, np.zeros(FRAMES, complex))
    for motion in scene.pigs[: int(rng.integers(3))]:
        moved = replace(motion, turns=motion.turns + rng.uniform(1, 5))
        shift = np.full(FRAMES, complex(*rng.normal(0, 1.3, 2)))
        _lay(picture, _layer(moved, pig, ticks, shift, 0, 1))
    return picture


def _edited(after: Pixels, before: Pixels, rng: Rng) -> Pixels:
    """A cut or a dissolve, directly or through a blank."""
    took, ago = (
        rng.choice([1, rng.uniform(1, 16)]),
        rng.choice([0, 0, 0, 1, 2, int(rng.integers(12))]),
    )
    share = np.clip(1 - (np.arange(FRAMES)[::-1] - ago) / took, 0, 1)
    share[0] = 0
    share = share.astype(np.float32).repeat(SIDE)[:, None, None]
    mixed = before + share * (after.astype(np.float32) - before)
    if rng.random() < 0.3:
        mixed += (rng.choice([0, 0, 128, 255]) - mixed) * np.minimum(5 * share * (1 - share), 1)
    return np.asarray(mixed, np.uint8)


def _filmed(picture: Pixels, rng: Rng) -> Pixels:
    """Through a camera whose focus and exposure hunt, with the picture's edge perhaps close by."""
    frames = picture.reshape(FRAMES, SIDE, SIDE, 3)
    frames = troubled(frames.astype(np.float32), LENGTH, rng).clip(0, 255).astype(np.uint8)
    softness = rng.uniform(0.2, 0.75) + np.zeros(FRAMES)
    light = (1.2 - 0.9 * rng.random() ** 2) * np.exp(rng.normal(0, 0.01, FRAMES))
    wave = np.sin(np.arange(FRAMES) * rng.uniform(0.1, 0.8) + rng.uniform(0, 7))
    if rng.random() < 0.15:
        softness += 0.9 * np.maximum(wave, 0)
    if rng.random() < 0.3:
        light *= np.exp(rng.uniform(0, 0.3) * wave)
    if rng.random() < 0.06:
        light[: rng.integers(FRAMES)] *= log_uniform(rng, 0.3, 2)
    soft = [
        cv2.convertScaleAbs(cv2.GaussianBlur(frame, (5, 5), sigma), alpha=gain)
        for frame, sigma, gain in zip(frames, softness.tolist(), light.tolist(), strict=True)
    ]
    start = rng.integers(len(_GRAIN) - len(picture))
    grain = _GRAIN[start : start + len(picture)]
    noisy = cv2.addWeighted(np.vstack(soft), 1, grain, log_uniform(rng, 0.3, 3), 0, dtype=cv2.CV_8U)
    frames = np.asarray(cv2.cvtColor(noisy, cv2.COLOR_RGB2BGR), np.uint8).reshape(frames.shape)
    for side in (frames, frames.swapaxes(1, 2)):
        if rng.random() < 0.25:
            edge = rng.integers(SIDE // 2 + 3, SIDE)
            side[:, edge:] = side[:, edge - 1 : edge]
    return frames
