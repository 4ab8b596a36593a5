"""Writes a model as ultralytics takes it."""

import os
from pathlib import Path

from scorer.storage.models import ModelStoreError, chosen_model
from scorer.teaching.retraining.extra import require
from vision.common.atomic import write_atomically
from vision.common.bundled import bundled
from vision.networks.manifest import POSE_DETECTOR, READER, Manifest
from vision.yolo.files import StockFile, is_stock

Files = dict[Path, tuple[bytes, str]]
"""What each holds, and that in words."""


def export_model(file: str | os.PathLike[str], model: str | Path | None = None) -> dict[Path, str]:
    """As `swineherd models export`. Gives the files written, and what each is.

    Raises SwineherdError.
    """
    file, source = Path(file), chosen_model(model) or bundled("models")
    if file.suffix not in (".onnx", ".pt"):
        raise ModelStoreError(f"{file} must end in .onnx or .pt")
    if source.is_dir() and file.resolve().parent == source.resolve():
        raise ModelStoreError(f"{source} is the model's own folder; export to another")
    made = _as_onnx(source, file) if file.suffix == ".onnx" else _as_checkpoints(source, file)
    for target, (content, _) in made.items():
        try:
            write_atomically(target, content)
        except OSError as error:
            raise ModelStoreError(f"cannot write {target}: {error.strerror}") from error
    written = {target: what for target, (_, what) in made.items()}
    checkpoint, network = file.with_suffix(".pt"), file.with_suffix(".onnx")
    if checkpoint.exists() and network.exists():
        written[file] += f". Rename one, or `yolo export` of {checkpoint} replaces {network}"
    return written


def _as_onnx(source: Path, file: Path) -> Files:
    if is_stock(source):
        return {file: (StockFile.load(source).content, "the ultralytics model, as it came")}
    from vision.yolo.joined import joined_model

    return {file: (joined_model(Manifest.load(source)), "a YOLO detector of the six poses")}


def _as_checkpoints(source: Path, file: Path) -> Files:
    if is_stock(source):
        raise ModelStoreError(f"{source} came as an ONNX file, so it can only leave as one")
    require("train", "writing checkpoints", "torch", "ultralytics", "onnx")
    from vision.training.checkpoints import classifier_checkpoint, detector_checkpoint

    manifest, what = Manifest.load(source), "a YOLO detector of the six poses, to train further"
    detector = manifest if POSE_DETECTOR in manifest.checksums else Manifest.load(bundled("models"))
    if detector.checksums[READER] != manifest.checksums[READER]:
        what += (
            ". It is the bundled one, and lacks what this model was taught: an .onnx export has "
            "that, and `yolo train` can teach it your examples"
        )
    classifier = classifier_checkpoint(manifest), "the pose classifier"
    return {
        file: (detector_checkpoint(detector), what),
        file.with_stem(f"{file.stem}-cls"): classifier,
    }
