"""Swineherd's model in stock ultralytics."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from measuring.baseline import stock_model
from measuring.common import heading, row, scratch, swineherd
from measuring.inputs import examples_in
from vision.datasets import Example
from vision.datasets.export import export_yolo


def yolo(dataset: Path, model: str = "bundled") -> None:
    """What `models export` is worth in stock ultralytics, and once it has come back in.

    DATASET is a labelled set with boxes, such as datasets/samples.
    """
    known = [e for e in examples_in(dataset) if all(pig.pose and pig.box for pig in e.pigs)]
    throws = [example for example in known if len(example.pigs) == 2]
    file, checkpoint = scratch() / "pigs-joined.onnx", scratch() / "pigs.pt"
    swineherd("models", "export", file, "--model", model)
    stock = stock_model(file)
    compare_throws(throws, stock, file)
    compare_map(known, stock, file)
    swineherd("models", "export", checkpoint, "--model", model)
    stock = stock_model(checkpoint)
    compare_throws(throws, stock, Path(stock.export(format="onnx", simplify=False)))


def show(title: str, throws: Sequence[Example], agree: Sequence[bool]) -> None:
    others = [throw.path.name for throw, same in zip(throws, agree, strict=True) if not same]
    row(title, f"{sum(agree)}/{len(agree)}", ", ".join(others))


def compare_throws(throws: Sequence[Example], model: Any, file: Path) -> None:
    files = [throw.path for throw in throws]
    truths = [sorted(str(pig.pose) for pig in throw.pigs) for throw in throws]
    stock = [sorted(model.names[int(k)] for k in model(one)[0].boxes.cls) for one in files]
    lines = swineherd("score", *files, "--model", file, "--format", "jsonl", "--no-cache").lines
    records = [json.loads(line) for line in lines]
    again = [sorted(str(pig["pose"]) for pig in record["pigs"]) for record in records]
    heading(f"{file.name} on two-pig photos of known poses", "count", "all but")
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
    evaluated = swineherd("evaluate", folder, "--model", file, "--format", "json")
    ours = json.loads("".join(evaluated.lines))
    heading(f"{len(examples)} photos", "mAP50", "mAP50-95")
    row("yolo val", f"{theirs.map50:.4f}", f"{theirs.map:.4f}")
    row("swineherd evaluate", f"{ours['map50']:.4f}", f"{ours['map50_95']:.4f}")
