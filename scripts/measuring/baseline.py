"""Stock ultralytics. As a program, it prints the name of each photo in a folder as it reads it."""

import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any


def stock_model(file: Path | str) -> Any:
    """Offline. It would fetch a font unless it had one, but it draws nothing here."""
    settings = Path(tempfile.mkdtemp(dir=os.environ["SWINEHERD_HOME"]), "Ultralytics")
    settings.mkdir()
    (settings / "Arial.ttf").touch()
    os.environ["YOLO_CONFIG_DIR"] = str(settings.parent)
    os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")
    from ultralytics import YOLO

    return YOLO(file)


def stock_predictor() -> Callable[..., Any]:
    """YOLO11n at 640, with random weights, which spares it the little work that boxes would add."""
    model = stock_model("yolo11n.yaml")
    import torch

    # Left alone, it keeps one core idle.
    model.add_callback("on_predict_start", lambda _: torch.set_num_threads(os.cpu_count() or 1))
    return partial(model.predict, imgsz=640, device="cpu")


if __name__ == "__main__":
    for result in stock_predictor()(sys.argv[1], stream=True):
        print(result.path, flush=True)
