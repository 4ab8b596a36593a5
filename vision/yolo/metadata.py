"""What ultralytics reads from an ONNX file to learn its task, classes and size."""

from collections.abc import Sequence

import onnx

DETECTOR_SIDE = 192
"""Here the detector's 12 to 110 px are pigs from a 16th to over half of the picture's length."""
DETECTOR_CLASSES = ("pig",)


def stamp(model: onnx.ModelProto, description: str, names: Sequence[str], side: int) -> None:
    fields = {
        "description": description,
        "author": "Swineherd",
        "license": "AGPL-3.0",
        "task": "detect",
        "head": "Detect",
        "names": dict(enumerate(map(str, names))),
        "imgsz": [side, side],
        "stride": 32,
        "batch": 1,
        "channels": 3,
        "end2end": False,
        "args": {"batch": 1, "dynamic": False, "nms": False},
    }
    onnx.helper.set_model_props(model, {key: str(value) for key, value in fields.items()})


def stamped_detector(content: bytes) -> bytes:
    """The one-class detector's file, as `ultralytics.YOLO` can run it. The graph is unchanged."""
    model = onnx.load_from_string(content)
    # If the output's batch is left open, ultralytics passes over `imgsz` and uses its own 640.
    batch, rows, _ = model.graph.output[0].type.tensor_type.shape.dim
    batch.dim_value, rows.dim_value = 1, 4 + len(DETECTOR_CLASSES)
    stamp(model, "Swineherd's detector of pigs in any pose", DETECTOR_CLASSES, DETECTOR_SIDE)
    return bytes(model.SerializeToString())
