"""What `swineherd models export` is worth in stock ultralytics, and once it has come back in.

DATASET is a labelled set with boxes, such as `tables`. Needs the train extra.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from vision.datasets import Example
from vision.datasets.export import export_yolo
from vision.datasets.loading import open_dataset


def swineherd(*arguments: object) -> str:
    command = [sys.executable, "-m", "swineherd", *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def stock_model(file: Path) -> Any:
    """Offline. It would fetch a font unless it had one, but it draws nothing here."""
    settings = file.parent / "Ultralytics"
    settings.mkdir()
    (settings / "Arial.ttf").touch()
    os.environ["YOLO_CONFIG_DIR"] = str(file.parent)
    os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")
    from ultralytics import YOLO

    return YOLO(file)


def show(title: str, throws: Sequence[Example], agree: Sequence[bool]) -> None:
    others = [throw.path.name for throw, same in zip(throws, agree, strict=True) if not same]
    print(f"| {title} | {sum(agree)}/{len(agree)} | {', '.join(others)} |", flush=True)


def compare_throws(throws: Sequence[Example], model: Any, file: Path) -> None:
    files = [throw.path for throw in throws]
    truths = [sorted(str(pig.pose) for pig in throw.pigs) for throw in throws]
    stock = [sorted(model.names[int(k)] for k in model(one)[0].boxes.cls) for one in files]
    lines = swineherd("score", *files, "--model", file, "--format", "jsonl", "--no-cache")
    records = [json.loads(line) for line in lines.splitlines()]
    again = [sorted(str(pig["pose"]) for pig in record["pigs"]) for record in records]
    print("| two-pig photos of known poses | count | all but |\n|---|---|---|")
    for title, ones, others in (
        ("both poses right in stock ultralytics", stock, truths),
        ("both poses right through --model", again, truths),
        ("the same poses in both", again, stock),
    ):
        show(title, throws, [one == other for one, other in zip(ones, others, strict=True)])
    contacts = [
        throw.contact in (None, record["contact"])
        for throw, record in zip(throws, records, strict=True)
    ]
    show("no wrong contact through --model", throws, contacts)


def compare_map(examples: Sequence[Example], model: Any, file: Path) -> None:
    """Both sides read the same copies, in YOLO layout."""
    folder = file.parent / "dataset"
    export_yolo({"train": examples}, folder)
    theirs = model.val(data=folder / "data.yaml", project=file.parent, plots=False, workers=0).box
    ours = json.loads(swineherd("evaluate", folder, "--model", file, "--format", "json"))
    print(f"\n| {len(examples)} photos | mAP50 | mAP50-95 |\n|---|---|---|")
    print(f"| yolo val | {theirs.map50:.4f} | {theirs.map:.4f} |")
    print(f"| swineherd evaluate | {ours['map50']:.4f} | {ours['map50_95']:.4f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path, metavar="DATASET")
    parser.add_argument("--model", type=Path, help="a model folder, if not the bundled one")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work, open_dataset(options.dataset) as dataset:
        os.environ["SWINEHERD_HOME"] = work  # Neither the user's model nor corrections count.
        known = [e for e in dataset.examples if all(pig.pose and pig.box for pig in e.pigs)]
        file = Path(work, "pigs.onnx")
        swineherd("models", "export", file, "--model", options.model or "bundled")
        model = stock_model(file)
        compare_throws([example for example in known if len(example.pigs) == 2], model, file)
        compare_map(known, model, file)


if __name__ == "__main__":
    main()
