"""Runs a stock ultralytics detector of the six poses, as ultralytics itself would."""

import ast
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.common.arrays import Floats, Ints
from vision.datasets.class_names import ClassNames, Other
from vision.networks.crops import BEYOND, Image
from vision.networks.heads import POSES
from vision.networks.nms import nms
from vision.networks.session import inference_session
from vision.pictures import Picture
from vision.reading import Box, Pose
from vision.yolo.files import StockFile, StockModelError

log = logging.getLogger(__name__)

_TASKS = ("detect", "segment", "pose")  # Their outputs all begin with a box and class scores.
_LARGEST_SIDE = 4096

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


class StockDetector:
    """Threads may share it. Raises StockModelError, naming what is wrong with the file."""

    def __init__(self, model: Path, threads: int | None = None) -> None:
        file = StockFile.load(model)
        self._path = file.path
        try:
            self._session = inference_session(file.content, threads)
        except Exception as error:  # ONNX Runtime's errors share no narrower class.
            log.debug("%s: %s", file.path, error)
            raise self._refusal("is neither a model folder nor a whole ONNX model") from error
        try:
            self._take_metadata(self._session.get_modelmeta().custom_metadata_map)
        except (LookupError, ValueError, TypeError, SyntaxError, AttributeError) as error:
            raise self._refusal(
                "lacks the class names and size that `yolo export format=onnx` writes"
            ) from error
        self._predict(Picture.from_pixels(np.zeros((32, 32, 3), np.uint8)), _PREDICT_SCORE)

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
            *votes, poseless = scores[same].max(axis=0).tolist()
            shares = np.add(votes, (poseless + _UNCLAIMED) / len(votes))
            chances = dict(zip(POSES, (shares / shares.sum()).tolist(), strict=True))
            found.append(PoseDetection(box, float(best[kept]), chances, max(votes) >= poseless))
        return found

    def ranked(self, picture: Image) -> list[tuple[Box, Pose, float]]:
        """All that `yolo val` would measure: faint boxes too, and several poses to a box."""
        boxes, scores = self._predict(picture, _VAL_SCORE)
        iou = 1.0 if self._end_to_end else _NMS_IOU
        found = [
            (Box(*boxes[kept].tolist()), pose, float(column[kept]))
            for pose, column in zip(POSES, scores.T, strict=False)
            for kept in nms(boxes.tolist(), column.tolist(), iou, _VAL_SCORE)[:_MOST_BOXES]
        ]
        return sorted(found, key=lambda one: -one[2])[:_MOST_BOXES]

    def _take_metadata(self, metadata: Mapping[str, str]) -> None:
        names = {int(k): str(name) for k, name in ast.literal_eval(metadata["names"]).items()}
        task, head = metadata.get("task", "detect"), metadata.get("head", "")
        if task not in _TASKS or "DETR" in head:
            kind = head if task in _TASKS else task
            raise self._refusal(f"is a {kind!r} model, not a YOLO detector with upright boxes")
        self._columns = self._columns_of([names[k] for k in range(len(names))])
        arguments = ast.literal_eval(metadata.get("args", "{}"))
        self._end_to_end = metadata.get("end2end") == "True" or bool(arguments.get("nms"))
        [self._input] = self._session.get_inputs()
        batch, channels, *sides = self._input.shape
        self._batch = batch if isinstance(batch, int) else 1
        self._any_size = not all(isinstance(side, int) for side in sides)
        height, width = ast.literal_eval(metadata["imgsz"]) if self._any_size else sides
        self._size = int(width), int(height)
        self._stride = max(int(metadata.get("stride", 32)), 32)
        if channels != 3 or self._batch * max(self._size) ** 2 > _LARGEST_SIDE**2:
            raise self._refusal(f"must take one colour picture of up to {_LARGEST_SIDE} px a side")
        log.info("%s: %s at %d by %d px, classes %s", self._path, task, *self._size, names)

    def _columns_of(self, names: list[str]) -> Ints:
        """For each class its pose's number, 6 for a pig in no pose, or -1 for no pig."""
        meanings = [ClassNames().meaning(name) for name in names]
        unknown = [name for name, meaning in zip(names, meanings, strict=True) if not meaning]
        missing = [pose for pose in POSES if pose not in meanings]
        if unknown or missing:
            causes = [f"its classes are {', '.join(map(repr, names))}"]
            if 0 < len(unknown) < len(names):
                causes.append(f"no pose is called {', '.join(map(repr, unknown))}")
            if missing:
                causes.append(f"it lacks {', '.join(missing)}")
            raise self._refusal(f"is not a detector of the six poses: {'; '.join(causes)}")
        columns: dict[object, int] = {Other.EMPTY: -1, Other.IGNORE: -1}
        columns |= {pose: number for number, pose in enumerate(POSES)}
        return np.array([columns.get(meaning, len(POSES)) for meaning in meanings])

    def _predict(self, picture: Image, least: float) -> tuple[Floats, Floats]:
        """Boxes in the picture's pixels, and their scores for each pose and for no pose."""
        batch, scale, corner = self._letterboxed(picture)
        try:
            output = self._session.run(None, {self._input.name: batch})[0][0].astype(np.float32)
            boxes, by_class = self._decoded(np.nan_to_num(output))
        except Exception as error:
            raise self._refusal(f"does not run as a YOLO detector ({error})") from error
        scores = np.column_stack(
            [by_class[:, self._columns == k].max(axis=1, initial=0) for k in range(len(POSES) + 1)]
        )
        boxes = ((boxes - np.tile(corner, 2)) / scale).clip(0, np.tile(picture.size, 2))
        wanted = (scores.max(axis=1) > least) & (boxes[:, 2:] > boxes[:, :2]).all(axis=1)
        return boxes[wanted], scores[wanted]

    def _decoded(self, output: Floats) -> tuple[Floats, Floats]:
        """Rows of corners, score and class if NMS is built in; else a column for each anchor."""
        classes = len(self._columns)
        if self._end_to_end or output.shape[1] == 6:
            return output[:, :4], np.eye(classes)[output[:, 5].astype(int)] * output[:, 4:5]
        if len(output) < 4 + classes or (len(output) > output.shape[1] == 5 + classes):
            raise ValueError(f"its output has the shape {output.shape}")
        middles, halves = output[:2].T, output[2:4].T / 2
        return np.hstack([middles - halves, middles + halves]), output[4 : 4 + classes].T

    def _letterboxed(self, picture: Image) -> tuple[Floats, float, Ints]:
        """The network's input, its scale, and where in it the picture's corner is."""
        scale = float(np.divide(self._size, picture.size).min())
        inner = np.maximum(np.multiply(picture.size, scale).round().astype(int), 1)
        spare = self._size - inner
        if self._any_size:
            spare %= self._stride
        (left, top), (right, bottom) = spare // 2, spare - spare // 2
        pixels = cv2.resize(picture.pixels(min(1.0, 2 * scale)), inner.tolist())
        pixels = cv2.copyMakeBorder(
            pixels, top, bottom, left, right, cv2.BORDER_CONSTANT, value=BEYOND
        )
        batch = cv2.dnn.blobFromImages([pixels] * self._batch, 1 / 255)
        half = "float16" in self._input.type
        return np.asarray(batch, np.float16 if half else np.float32), scale, spare // 2

    def _refusal(self, cause: str) -> StockModelError:
        return StockModelError(f"{self._path} {cause}")
