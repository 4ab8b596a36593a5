"""Tiles for a detector of the six poses to learn from. None is ever mirrored."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.common.arrays import Pixels
from vision.networks.crops import Square
from vision.networks.heads import LEANING
from vision.reading import Box
from vision.synth.living_room import LivingRoom
from vision.synth.studio import Rng, log_uniform
from vision.training.scenes import Scene, Sources, Subject
from vision.training.tile_dataset import Tile, filmed, litter, pigs_in

_TILE = 192
_OWN = 40, 100
"""The lengths of the pigs that one level of the pyramid is to find, in pixels."""
_TOO_SMALL, _TOO_LARGE = (19, _OWN[0]), (_OWN[1], 400)
"""Other levels find these. A second box, perhaps of another pose, would outlive NMS."""
_CLOSE_UPS = {"lone": 0.58, "overhead": 0.12, "pairs": 0.22, "decoys": 0.08}


class PoseTiles:
    def __init__(
        self, studio: LivingRoom, sources: Sources, photos: Sequence[Scene], real_share: float
    ) -> None:
        self._studio, self._sources = studio, sources
        self._photos, self._real_share = photos, real_share if photos else 0

    def draw(self, rng: Rng) -> Tile:
        """Mostly a mosaic of four close-ups, since learning costs the same for bare table."""
        side = _TILE // 2 if rng.random() < 0.62 else _TILE
        pixels, boxes, poses = np.empty((_TILE, _TILE, 3), np.uint8), [], []
        for top in range(0, _TILE, side):
            for left in range(0, _TILE, side):
                pixels[top : top + side, left : left + side], pigs = self._part(rng, side)
                boxes += [Box(*np.add(pig.box, (left, top) * 2).tolist()) for pig in pigs]
                poses += [pig.kind or 0 for pig in pigs]
        return Tile.of(pixels, boxes, poses)

    def _part(self, rng: Rng, side: int) -> tuple[Pixels, list[Subject]]:
        scene = self._scene(rng, side)
        while any(pig.kind in (None, LEANING) for pig in scene.subjects):
            scene = self._scene(rng, side)
        pick = rng.random()
        lengths = _TOO_LARGE if pick < (0.3 if side == _TILE else 0.02) else _OWN
        lengths = _TOO_SMALL if pick > 0.7 else lengths
        square = _square(rng, scene, side, log_uniform(rng, *lengths))
        scene, square = _padded(scene, square)
        own = (p for p in scene.subjects if _OWN[0] < p.box.side * side / square.side < _OWN[1])
        pigs = pigs_in(replace(scene, subjects=tuple(own)), square, side)
        pixels = square.cut(scene.pixels, side)
        if side == _TILE:
            litter(self._studio, rng, pixels, pigs)
        return filmed(rng, pixels, pigs, scene.real, webcams=0.25), pigs

    def _scene(self, rng: Rng, side: int) -> Scene:
        if rng.random() < self._real_share:
            return self._photos[int(rng.integers(len(self._photos)))]
        if side == _TILE and rng.random() < 0.5:
            return self._sources["views"].draw(rng)
        kind = list(_CLOSE_UPS)[rng.choice(len(_CLOSE_UPS), p=list(_CLOSE_UPS.values()))]
        return self._sources[kind].draw(rng)


def _square(rng: Rng, scene: Scene, side: int, length: float) -> Square:
    """In which the largest pig is `length` pixels long, unless that would blur a whole table."""
    rows, columns = scene.pixels.shape[:2]
    roll = rng.integers(4) * np.pi / 2 if scene.steep else 0
    if not scene.subjects:
        return Square(columns / 2, rows / 2, min(rows, columns) * rng.uniform(0.7, 1), roll)
    box = max((pig.box for pig in scene.subjects), key=lambda box: box.side)
    span = side * box.side / min(length, max(4 * box.side - 200, 1.5 * box.side))
    x, y = box.centre + rng.uniform(-0.55, 0.55, 2) * abs(span - box.side)
    return Square(x, y, span, roll)


def _padded(scene: Scene, square: Square) -> tuple[Scene, Square]:
    """A close-up's edge would give its pig's place away."""
    if scene.real or not any(pig.solid for pig in scene.subjects):
        return scene, square
    pad = min(int(square.side * 0.7), 250)
    pixels = np.pad(scene.pixels, ((pad, pad), (pad, pad), (0, 0)), "edge")
    pigs = tuple(replace(p, box=Box(*np.add(p.box, pad).tolist())) for p in scene.subjects)
    moved = square._replace(x=square.x + pad, y=square.y + pad)
    return replace(scene, pixels=pixels, subjects=pigs), moved
