"""A stock ultralytics model on ONNX Runtime, with what its metadata says about it."""

import ast
import logging
from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np

from vision.common.arrays import Floats, Ints, Pixels
from vision.datasets.class_names import ClassNames, Other
from vision.networks.heads import POSES
from vision.networks.session import inference_session
from vision.yolo.files import StockFile, StockModelError

log = logging.getLogger(__name__)

# All but the last begin their outputs with a box and class scores.
_TASKS = ("detect", "segment", "pose", "classify")
_LARGEST_SIDE = 4096


class StockNetwork:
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
        self.run(np.zeros((*self.size[::-1], 3), np.uint8))

    def run(self, pixels: Pixels) -> tuple[Floats, Floats]:
        """Boxes, and their scores for each pose and for no pose. A classifier's one box is all."""
        half = "float16" in self._input.type
        batch = cv2.dnn.blobFromImages([pixels] * self._batch, 1 / 255)
        try:
            inputs = {self._input.name: np.asarray(batch, np.float16 if half else np.float32)}
            output = self._session.run(None, inputs)[0][0].astype(np.float32)
            boxes, by_class = self._decoded(np.nan_to_num(output))
        except Exception as error:
            raise self._refusal(f"does not run as a YOLO model ({error})") from error
        columns = (by_class[:, self._columns == k] for k in range(len(POSES) + 1))
        return boxes, np.column_stack([column.max(axis=1, initial=0) for column in columns])

    def _decoded(self, output: Floats) -> tuple[Floats, Floats]:
        """Rows of corners, score and class if NMS is built in; else a column for each anchor."""
        classes = len(self._columns)
        if self.classifies:
            return np.array([[0, 0, *self.size]]), output.reshape(1, classes)
        if self.end_to_end or output.shape[1] == 6:
            return output[:, :4], np.eye(classes)[output[:, 5].astype(int)] * output[:, 4:5]
        if len(output) < 4 + classes or (len(output) > output.shape[1] == 5 + classes):
            raise ValueError(f"its output has the shape {output.shape}")
        middles, halves = output[:2].T, output[2:4].T / 2
        return np.hstack([middles - halves, middles + halves]), output[4 : 4 + classes].T

    def _take_metadata(self, metadata: Mapping[str, str]) -> None:
        names = {int(k): str(name) for k, name in ast.literal_eval(metadata["names"]).items()}
        task, head = metadata.get("task", "detect"), metadata.get("head", "")
        if task not in _TASKS or "DETR" in head:
            kind = head if task in _TASKS else task
            raise self._refusal(f"is a {kind!r} model, not a YOLO detector with upright boxes")
        self.classifies = task == "classify"
        self._columns = self._columns_of([names[k] for k in range(len(names))])
        arguments = ast.literal_eval(metadata.get("args", "{}"))
        self.end_to_end = metadata.get("end2end") == "True" or bool(arguments.get("nms"))
        [self._input] = self._session.get_inputs()
        batch, channels, *sides = self._input.shape
        self._batch = batch if isinstance(batch, int) else 1
        self.any_size = not all(isinstance(side, int) for side in sides)
        height, width = ast.literal_eval(metadata["imgsz"]) if self.any_size else sides
        self.size = int(width), int(height)
        self.stride = max(int(metadata.get("stride", 32)), 32)
        if channels != 3 or self._batch * max(self.size) ** 2 > _LARGEST_SIDE**2:
            raise self._refusal(f"must take one colour picture of up to {_LARGEST_SIDE} px a side")
        log.info("%s: %s at %d by %d px, classes %s", self._path, task, *self.size, names)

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
            raise self._refusal(f"does not know the six poses: {'; '.join(causes)}")
        columns: dict[object, int] = {Other.EMPTY: -1, Other.IGNORE: -1}
        columns |= {pose: number for number, pose in enumerate(POSES)}
        return np.array([columns.get(meaning, len(POSES)) for meaning in meanings])

    def _refusal(self, cause: str) -> StockModelError:
        return StockModelError(f"{self._path} {cause}")
