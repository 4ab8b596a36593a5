"""What the classifier makes of one crop, put back into the picture's coordinates."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import cv2
import numpy as np

from vision.common.arrays import Floats
from vision.networks import heads
from vision.networks.crops import CROP, Image, Square, standardised
from vision.networks.session import Session
from vision.reading import Box
from vision.reading.anatomy import turn_matrix

_CELLS = np.stack(np.meshgrid(*[np.arange(heads.GRID) + 0.5] * 2)).reshape(2, -1)
_COARSEST = 60
"""Pixels across a square. A photo is decoded again, larger, only if it has fewer."""
_BATCH = 8
"""Crops at once. ONNX Runtime keeps for ever the memory that the largest batch took."""
_NOBODY = np.zeros((heads.MASK, heads.MASK))
_TRAINING_PRIOR = np.log(heads.MIRRORED_SHARE / (1 - heads.MIRRORED_SHARE))
_MASK_POINTS = np.dstack(np.meshgrid(*[np.arange(heads.MASK) + 0.5] * 2)) / heads.MASK


@dataclass(frozen=True, eq=False)
class Prediction:
    """Directions are right, down and away from the camera."""

    square: Square
    joint: Floats
    """The probability of each of `kinds` in a true picture, and in a second row in a mirror."""
    cues: Floats
    up: Floats
    axes: Floats
    landmarks: Floats
    spreads: Floats
    """How far off each landmark may be, in pixels."""
    masks: Floats
    """Logits over the square, for this pig and for the other."""

    @cached_property
    def kinds(self) -> Floats:
        """The probability of each pose as it appears, of leaning, and of there being no pig."""
        return np.asarray(self.joint.sum(axis=0))

    @property
    def is_pig(self) -> float:
        return 1 - float(self.kinds[heads.NO_PIG])

    @cached_property
    def sigma(self) -> float:
        """The keypoint sigma in pig lengths: about 0.025 on a clear pig, 0.1 on anything else."""
        return float(median(self.spreads.tolist())) / max(self.box.side, 1)

    @cached_property
    def outline(self) -> Floats:
        """With hidden parts. Empty if the network drew nothing."""
        return self._trace(0)

    @cached_property
    def box(self) -> Box:
        return _box(self.outline if len(self.outline) else self.landmarks)

    @property
    def neighbour(self) -> Box | None:
        """As much of another pig as reaches into the square."""
        outline = self._trace(1)
        return _box(outline) if len(outline) else None

    def covers(self, points: Floats, which: int = 0) -> Floats:
        """The chance that this pig, or with `which` 1 the other, covers each point."""
        cells = np.floor(self.square.from_picture(points) * heads.MASK).astype(int)
        columns, rows = cells.clip(0, heads.MASK - 1).T
        inside = (cells >= 0).all(axis=1) & (cells < heads.MASK).all(axis=1)
        return np.asarray(inside * _chance(self.masks[which, rows, columns]))

    def shape_in(self, square: Square) -> Floats:
        """The chance that this pig covers each point of another square."""
        points = square.to_picture(_MASK_POINTS)
        places = (self.square.from_picture(points) * heads.MASK - 0.5).astype(np.float32)
        logits = cv2.remap(self.masks[0], places, None, cv2.INTER_LINEAR, borderValue=(-9,))
        return _chance(np.asarray(logits, np.float32))

    @cached_property
    def filling(self) -> Floats:
        """Points spread evenly over the pig."""
        cells = np.argwhere(self.masks[0, ::2, ::2] > 0)[:, ::-1] * 2 + 0.5
        return self.square.to_picture(cells / heads.MASK) if len(cells) else self.landmarks

    def _trace(self, which: int) -> Floats:
        fine = cv2.resize(self.masks[which], (2 * CROP, 2 * CROP)) > 0
        contours, _ = cv2.findContours(
            fine.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
        )
        if not contours:
            return np.zeros((0, 2))
        return self.square.to_picture((max(contours, key=len)[::2, 0] + 0.5) / (2 * CROP))


def _chance(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def _box(points: Floats) -> Box:
    return Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())


class Classifier:
    def __init__(self, session: Session) -> None:
        self._session = session

    def predict(
        self, picture: Image, squares: Sequence[Square], known: Prediction | None = None
    ) -> list[Prediction]:
        """If a pig is `known`, the answers are about another."""
        shapes = [known.shape_in(square) for square in squares] if known else None
        return self._run(picture, squares, shapes)

    def predict_flipped(self, flipped: Image, pigs: Sequence[Prediction]) -> list[Prediction]:
        """The same pigs in the picture with left and right swapped, each knowing of the others."""
        squares = [Square.round(pig.box) for pig in pigs]
        shapes = []
        for pig, square in zip(pigs, squares, strict=True):
            near = [p for p in pigs if p is not pig and p.box.intersection(pig.box).area]
            shapes.append(np.max([_NOBODY, *(p.shape_in(square) for p in near)], axis=0)[:, ::-1])
        across = [square._replace(x=flipped.size[0] - square.x) for square in squares]
        return self._run(flipped, across, shapes)

    def _run(
        self, picture: Image, squares: Sequence[Square], shapes: Sequence[Floats] | None
    ) -> list[Prediction]:
        if not squares:
            return []
        pixels = picture.pixels(min(1.0, _COARSEST / min(square.side for square in squares)))
        scale = max(pixels.shape[:2]) / max(picture.size)
        crops = standardised(np.array([square.scaled(scale).cut(pixels) for square in squares]))
        known = np.array(shapes or [_NOBODY] * len(squares), np.float32)[:, None]
        predictions: list[Prediction] = []
        for batch in (slice(first, first + _BATCH) for first in range(0, len(squares), _BATCH)):
            predictions += map(
                _decoded, squares[batch], *self._session.run(crops[batch], known[batch])
            )
        return predictions


def softmax(logits: Floats) -> Floats:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))


def _decoded(square: Square, whole: Floats, grid: Floats) -> Prediction:
    cells = grid.reshape(len(grid), -1)
    heat = softmax(cells[heads.HEAT])
    votes = cells[heads.OFFSET].reshape(len(heat), 2, -1) + _CELLS
    best = np.take_along_axis(votes, heat.argmax(axis=1)[:, None, None], axis=2)
    # A mean over two rival places would be neither, so rivals only widen the spread.
    off = np.square(votes - best).sum(axis=1)
    weights = heat * (off < 1)
    weights /= weights.sum(axis=1, keepdims=True)
    spreads = (weights * np.exp(cells[heads.SPREAD])).sum(axis=1) + (heat * (off >= 1)).sum(axis=1)
    masks = grid[heads.MASKS].reshape(2, 4, 4, heads.GRID, heads.GRID).transpose(0, 3, 1, 4, 2)
    roll = turn_matrix((0, 0, square.roll))
    return Prediction(
        square=square,
        joint=_joint(whole),
        cues=softmax(whole[heads.CUE]),
        up=roll @ whole[heads.UP],
        axes=roll @ whole[heads.AXES].reshape(3, 3),
        landmarks=square.to_picture((votes * weights[:, None]).sum(axis=2) / heads.GRID),
        spreads=spreads * square.side / heads.GRID,
        masks=masks.reshape(2, heads.MASK, heads.MASK),
    )


def _joint(whole: Floats) -> Floats:
    """With the share of mirrored crops in training divided out, so that it holds no prior."""
    kinds = softmax(whole[heads.KIND])
    if len(whole) < heads.MIRRORED.stop:  # A classifier from format 3 knows no mirrors.
        return np.array([kinds, 0 * kinds])
    logits = np.zeros(len(kinds))
    logits[: heads.LEANING] = whole[heads.MIRRORED] - _TRAINING_PRIOR
    return np.asarray(kinds * _chance(np.array([-logits, logits])))
