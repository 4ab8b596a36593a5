"""Pigs and their poses from a stock ultralytics model, run as ultralytics itself would."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.common.arrays import Floats, Ints, Pixels
from vision.networks.crops import BEYOND, Image, Square
from vision.networks.heads import POSES
from vision.networks.nms import nms
from vision.reading import Box, Pose
from vision.yolo.network import StockNetwork

# Ultralytics' defaults, for `predict` and for `val`.
_PREDICT_SCORE, _VAL_SCORE, _NMS_IOU, _MOST_BOXES = 0.25, 0.001, 0.7, 300

_UNCLAIMED = 0.04
"""Shared among all poses, so that a weak score is a doubtful pose even when it has no rival."""


@dataclass(frozen=True)
class PoseDetection:
    box: Box
    score: float
    chances: Mapping[Pose, float]
    posed: bool
    """False if its class is a pig in no pose, such as `touching`."""

    @classmethod
    def of(cls, box: Box, score: float, scores: Floats) -> "PoseDetection":
        *votes, poseless = scores.tolist()
        shares = np.add(votes, (poseless + _UNCLAIMED) / len(votes))
        chances = dict(zip(POSES, (shares / shares.sum()).tolist(), strict=True))
        return cls(box, score, chances, max(votes) >= poseless)


class StockClassifier:
    """Names the pose in each box that `find` gives, with its chance of holding a pig."""

    def __init__(
        self, network: StockNetwork, find: Callable[[Image], Sequence[tuple[Box, float]]]
    ) -> None:
        self._network, self._find = network, find

    def detect(self, picture: Image) -> list[PoseDetection]:
        found, size = [], self._network.size
        for box, score in self._find(picture):
            square = Square.round(box)
            pixels = picture.pixels(min(1.0, max(size) / square.side))
            crop = square.scaled(max(pixels.shape[:2]) / max(picture.size)).cut(pixels, max(size))
            _, [scores] = self._network.run(np.asarray(cv2.resize(crop, size), np.uint8))
            found.append(PoseDetection.of(box, score, scores))
        return found

    def ranked(self, picture: Image) -> None:
        """It has no fainter boxes than those of the pigs."""


class StockDetector:
    def __init__(self, network: StockNetwork) -> None:
        self._network = network

    def detect(self, picture: Image) -> list[PoseDetection]:
        """One for each pig, best first: boxes of rival classes on one pig become its chances."""
        boxes, scores = self._predict(picture, _UNCLAIMED)
        best = scores.max(axis=1)
        left = np.ones(len(boxes), bool)
        found = []
        for kept in nms(boxes.tolist(), best.tolist(), _NMS_IOU, _PREDICT_SCORE)[:_MOST_BOXES]:
            box = Box(*boxes[kept].tolist())
            same = left & [box.iou(Box(*other)) > _NMS_IOU for other in boxes.tolist()]
            same[kept] = True
            left &= ~same
            found.append(PoseDetection.of(box, float(best[kept]), scores[same].max(axis=0)))
        return found

    def ranked(self, picture: Image) -> list[tuple[Box, Pose, float]]:
        """All that `yolo val` would measure: faint boxes too, and several poses to a box."""
        boxes, scores = self._predict(picture, _VAL_SCORE)
        iou = 1.0 if self._network.end_to_end else _NMS_IOU
        found = [
            (Box(*boxes[kept].tolist()), pose, float(column[kept]))
            for pose, column in zip(POSES, scores.T, strict=False)
            for kept in nms(boxes.tolist(), column.tolist(), iou, _VAL_SCORE)[:_MOST_BOXES]
        ]
        return sorted(found, key=lambda one: -one[2])[:_MOST_BOXES]

    def _predict(self, picture: Image, least: float) -> tuple[Floats, Floats]:
        """Boxes in the picture's pixels, and their scores for each pose and for no pose."""
        pixels, scale, corner = self._letterboxed(picture)
        boxes, scores = self._network.run(pixels)
        boxes = ((boxes - np.tile(corner, 2)) / scale).clip(0, np.tile(picture.size, 2))
        wanted = (scores.max(axis=1) > least) & (boxes[:, 2:] > boxes[:, :2]).all(axis=1)
        return boxes[wanted], scores[wanted]

    def _letterboxed(self, picture: Image) -> tuple[Pixels, float, Ints]:
        """The network's input, its scale, and where in it the picture's corner is."""
        network = self._network
        scale = float(np.divide(network.size, picture.size).min())
        inner = np.maximum(np.multiply(picture.size, scale).round().astype(int), 1)
        spare = network.size - inner
        if network.any_size:
            spare %= network.stride
        (left, top), (right, bottom) = spare // 2, spare - spare // 2
        pixels = cv2.resize(picture.pixels(min(1.0, 2 * scale)), inner.tolist())
        pixels = cv2.copyMakeBorder(
            pixels, top, bottom, left, right, cv2.BORDER_CONSTANT, value=BEYOND
        )
        return np.asarray(pixels, np.uint8), scale, spare // 2
