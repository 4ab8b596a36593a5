"""Pairs of views to learn from: a pig's place, and that place at another time."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from rebuilding import cutouts
from rebuilding.cutouts import SCALE, CutOut
from rebuilding.troubled_views import troubled
from vision.common.arrays import Floats
from vision.networks.change import LENGTH, SIDE, Place
from vision.synth.studio import Rng, Studio, log_uniform
from vision.training.pool import Pool

COARSE = 6
"""Cells across the masks of hands, which are there only to speed up learning."""
_CANVAS = 72
_MIDDLE = (_CANVAS - 1) / 2
_RADII = np.hypot(*np.mgrid[:_CANVAS, :_CANVAS] - _MIDDLE) / SCALE
_ON, _BESIDE = _RADII < 0.42, _RADII < 0.8
_NOTHING = np.zeros((_CANVAS, _CANVAS), np.float32)


class Views(NamedTuple):
    pixels: Floats
    """The pig's own view and then the other, in six channels."""
    place: Floats
    """A share for each `Place`."""
    hands: Floats
    masks: Floats


@dataclass(frozen=True, eq=False)
class _Laid:
    """A cut-out, `at` so many pig lengths from the middle."""

    cut_out: CutOut
    at: Floats
    tint: Floats
    turn: float = 0.0
    zoom: float = 1.0
    streak: int = 0

    def warped(self, layer: Floats, shift: Floats | float = 0.0) -> Floats:
        middle = (len(layer) - 1) / 2
        move = np.asarray(cv2.getRotationMatrix2D((middle, middle), self.turn, self.zoom), float)
        move[:, 2] += _MIDDLE - middle + (self.at + shift) * SCALE
        laid = cv2.warpAffine(layer, move, (_CANVAS, _CANVAS))
        if self.streak:
            laid = cv2.blur(laid, (max(self.streak, 1), max(-self.streak, 1)))
        return np.asarray(laid, np.float32)

    def draw(self, canvas: Floats) -> Floats:
        """Gives its opacity."""
        if self.cut_out.shadow is not None:
            canvas *= 1 - self.warped(self.cut_out.shadow)[..., None]
        laid = self.warped(self.cut_out.body)
        opacity = np.ascontiguousarray(laid[..., 3])
        canvas *= cv2.merge([1 - opacity] * 3)
        canvas += cv2.transform(laid, np.c_[np.diag(self.tint), np.zeros(3)])
        return opacity


class _Hand(NamedTuple):
    laid: _Laid
    under: bool = False
    """Whether the pigs lie on it."""
    seen: bool = True
    """Otherwise only its shadow is."""


class ViewDataset:
    def __init__(self, studio: Studio) -> None:
        self._tables = Pool(partial(cutouts.bare_table, studio), uses=50)
        self._pigs = Pool(partial(cutouts.pigs, studio), uses=60)
        self._hands = Pool(partial(cutouts.hand, studio), uses=120, least=40)
        self._views = Pool(self._compose, uses=3, least=1500)

    def draw(self, rng: Rng) -> Views:
        views, turns, way = self._views.draw(rng), int(rng.integers(4)), rng.choice([1, -1])
        pixels = np.rot90(views.pixels, turns)[::way]
        return views._replace(pixels=pixels, masks=np.rot90(views.masks, turns, (1, 2))[:, ::way])

    def _compose(self, rng: Rng) -> Views:
        table = self._table(rng)
        colour = table[_BESIDE].mean(axis=0)
        if rng.random() < 0.04:  # A hand that never moves is part of the table.
            self._hand(rng, colour, 0, 4).draw(table)
        pig, rocked, fellow = self._pigs.draw(rng)
        tint = _tint(rng, pig, colour, 0.15)
        lying = _Laid(pig, rng.normal(0, 0.06, 2), tint, rng.normal(0, 15), rng.uniform(0.8, 1.1))
        beside = [replace(lying, cut_out=fellow, at=_off(rng, 0.6, 2.2))] * (rng.random() < 0.3)
        own_hand = self._own_hand(rng, colour)
        # The detector may take part of the table for a pig.
        pigs = [] if rng.random() < 0.05 and not (own_hand and own_hand.under) else [lying]
        place, others = _later(rng, lying, rocked) if pigs else (Place.SAME, [])
        if beside and rng.random() < (0.75 if place is Place.SAME else 0.3):
            others = beside + others
        elif rng.random() < 0.12:
            others.append(replace(lying, cut_out=fellow, at=_off(rng, 1, 2.2), turn=_any(rng)))

        hand = self._other_hand(rng, colour, own_hand)
        shadows = _shadow(rng)
        own, over, near = _composed(table, beside + pigs, own_hand, shadows)
        other, covered, near_there = _composed(table, others, hand, shadows)
        if own_hand and own_hand.under and not (hand and hand.under):
            # Which view has the hand may be past telling, and the watcher knows it anyway.
            other, covered, near_there = _composed(table, [], hand, shadows)
            covered = _NOTHING + 1
        elif hand and hand.under and place is Place.BARE:
            covered = _NOTHING + 1
        if rng.random() < 0.03:
            other = self._table(rng) if rng.random() < 0.6 else table * 0 + rng.choice([0, 3, 128])
            covered = near_there = _NOTHING + 1

        shares = np.zeros(len(Place), np.float32)
        shares[Place.COVERED] = np.clip((covered[_ON].mean() - 0.35) / 0.3, 0, 1)
        shares[place] = 1 - shares[Place.COVERED]
        touches = [np.clip(mask[_BESIDE].mean() / 0.08, 0, 1) for mask in (near_there, near)]
        if over[_ON].mean() > 0.5:
            return self._compose(rng)  # The detector would have seen no pig.
        pixels, masks = _filmed(
            rng, troubled(np.array([own, other]), SCALE, rng), (near, near_there)
        )
        return Views(pixels, shares, np.array(touches, np.float32), masks)

    def _table(self, rng: Rng) -> Floats:
        table = np.rot90(self._tables.draw(rng), int(rng.integers(4)))
        top, left = rng.integers(len(table) - _CANVAS, size=2)
        tint = np.exp(rng.normal(0, 0.12, 3) - 0.1 * rng.random()).astype(np.float32)
        return np.asarray(table[top : top + _CANVAS, left : left + _CANVAS] * tint)

    def _hand(self, rng: Rng, table: Floats, nearest: float, furthest: float) -> _Laid:
        hand = self._hands.draw(rng)
        at, tint = _off(rng, nearest, furthest), _tint(rng, hand, table, 0.3 * hand.rendered)
        return _Laid(hand, at, tint, _any(rng), rng.uniform(0.7, 1.35), _streak(rng, 0.2))

    def _own_hand(self, rng: Rng, table: Floats) -> _Hand | None:
        if (pick := rng.random()) < 0.1:
            for _ in range(8):
                palm = replace(self._hand(rng, table, 0, 2.2), streak=0)
                if palm.warped(palm.cut_out.body)[..., 3][_RADII < 0.7].mean() > 0.75:
                    return _Hand(palm, under=True)
        if pick < 0.42:
            return _Hand(self._hand(rng, table, 1.5, 4.5), seen=pick < 0.3)
        return None

    def _other_hand(self, rng: Rng, table: Floats, own: _Hand | None) -> _Hand | None:
        if own and rng.random() < 0.4:
            furthest = float(rng.choice([0.6, 2.5]))
            moved = replace(own.laid, at=own.laid.at + _off(rng, 0.25, furthest))
            return own._replace(laid=moved)
        if (pick := rng.random()) < (0.6 if own else 0.35):
            return None
        return _Hand(self._hand(rng, table, 0, 4), seen=pick < 0.82)


def _any(rng: Rng) -> float:
    return rng.uniform(0, 360)


def _off(rng: Rng, nearest: float, furthest: float) -> Floats:
    way = rng.uniform(0, 2 * np.pi)
    return np.asarray(np.array([np.cos(way), np.sin(way)]) * rng.uniform(nearest, furthest))


def _streak(rng: Rng, chance: float) -> int:
    return int(rng.integers(-9, 10)) if rng.random() < chance else 0


def _tint(rng: Rng, cut_out: CutOut, table: Floats, camouflaged: float) -> Floats:
    if rng.random() > camouflaged:
        return np.asarray(np.exp(rng.normal(-0.05, 0.15) + rng.normal(0, 0.05, 3)))
    sums = cut_out.body[::3, ::3].sum(axis=(0, 1)) + 1e-3
    return np.asarray((table + 8) * sums[3] / sums[:3] * np.exp(rng.normal(0, 0.2)))


def _later(rng: Rng, pig: _Laid, rocked: CutOut) -> tuple[Place, list[_Laid]]:
    if (pick := rng.random()) < 0.36:
        return Place.SAME, [replace(pig, at=pig.at + rng.normal(0, 0.03, 2) * rng.random())]
    moving = replace(pig, streak=_streak(rng, 0.3))
    turned = replace(moving, turn=pig.turn + rng.uniform(30, 330))
    other = (moving, turned, replace(moving, cut_out=rocked))[way := rng.integers(3)]
    if pick < 0.58:
        return Place.STIRRED, [replace(other, at=pig.at + _off(rng, 0 if way else 0.28, 0.55))]
    return Place.BARE, [replace(other, at=_off(rng, 0.85, 2))] * (pick < 0.68)


def _shadow(rng: Rng) -> tuple[Floats, float, Floats]:
    """Where a hand's falls, how soft it is in pixels, and how much of each colour it takes."""
    depth = rng.uniform(0.1, 0.6) * np.exp(rng.normal(0, 0.12) * np.array([1, 0, -1]))
    return _off(rng, 0.2, 3), log_uniform(rng, 0.8, 9), depth.astype(np.float32)


def _composed(
    table: Floats, pigs: list[_Laid], hand: _Hand | None, shadow: tuple[Floats, float, Floats]
) -> tuple[Floats, Floats, Floats]:
    """The picture; where a hand hides what lies on the table; and where a hand is at all."""
    canvas, opacity = table.copy(), _NOTHING
    for pig in [] if hand and hand.under else pigs:
        pig.draw(canvas)
    if hand:
        shift, softness, depth = shadow
        outline = hand.laid.warped(hand.laid.cut_out.body, shift * hand.seen)[..., 3]
        width = int(2.4 * softness) | 1
        soft = cv2.blur(cv2.blur(np.ascontiguousarray(outline), (width, width)), (width, width))
        canvas *= cv2.merge([1 - soft * each for each in depth])
        opacity = hand.laid.draw(canvas) if hand.seen else opacity
    for pig in pigs if hand and hand.under else []:
        pig.draw(canvas)
    return canvas, _NOTHING if hand and hand.under else opacity, opacity


def _filmed(rng: Rng, pictures: Floats, hands: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
    """Each with its own light, blur and noise, a little out of line, and cut by the frame."""
    zoom = LENGTH / SCALE * (rng.uniform(0.8, 1.1) if rng.random() < 0.85 else rng.uniform(1, 1.6))
    shaky, changed = rng.random() ** 3, rng.random() < 0.2
    blur, crisp, noise = rng.uniform(0.1, 0.8), rng.random() ** 2, 0.3 + 3 * rng.random() ** 3
    edge = rng.integers(4), int(_MIDDLE - SCALE * rng.uniform(0.1, 1.6)) * (rng.random() < 0.15)
    level = np.exp(0.1 - rng.random() ** 4)
    views, masks = [], []
    for other, (picture, hand) in enumerate(zip(pictures, hands, strict=True)):
        if border := edge[1] and edge[1] + other * round(shaky * rng.normal(0, 3)):
            turned = np.rot90(picture, int(edge[0]))
            turned[: max(border, 0)] = turned[max(border, 0)]
        slip = other * shaky * rng.normal(0, (3, 0.04, 1.3, 1.3))
        scale = zoom * np.exp(slip[1])
        move = np.asarray(cv2.getRotationMatrix2D((_MIDDLE, _MIDDLE), slip[0], scale), float)
        move[:, 2] += (SIDE - 1) / 2 - _MIDDLE + slip[2:]
        view = cv2.warpAffine(picture, move, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
        view = cv2.GaussianBlur(view, (5, 5), blur + (rng.random() < 0.1) * rng.random())
        view = cv2.addWeighted(view, 1 + crisp, cv2.blur(view, (3, 3)), -crisp, 0)
        gain = rng.normal(0, 0.3 if changed else 0.025) + changed * rng.normal(0, 0.05, 3)
        lit = view * (level * np.exp(gain)).astype(np.float32)
        lit += noise * rng.standard_normal(view.shape, np.float32)
        views.append(lit.clip(0, 255).round()[..., ::-1])
        mask = cv2.warpAffine(hand, move, (SIDE, SIDE))
        masks.append(cv2.resize(mask, (COARSE, COARSE), interpolation=cv2.INTER_AREA))
    return np.dstack(views), np.array(masks).clip(0, 1)
