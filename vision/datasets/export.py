"""Writes examples in the YOLO layout that ultralytics, Roboflow and CVAT read."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import yaml

from vision.annotate import to_jpeg
from vision.atomic import folder_in_progress
from vision.datasets.example import DatasetError, Example
from vision.pictures import Picture
from vision.reading import Contact, Pose

# A pig that rests in no pose still needs a box, or it would be learnt as table.
_CLASSES = (*(pose.value for pose in Pose), "unknown_pose", "touching", "stacked")


def export_yolo(splits: Mapping[str, Sequence[Example]], folder: Path) -> None:
    """Upright JPEGs and boxes, which every pig must have. Raises DatasetError."""
    check_free(folder)
    splits = {split: examples for split, examples in splits.items() if examples}
    try:
        with folder_in_progress(folder) as draft:
            used = [
                _write(draft, split, number, example)
                for split, examples in splits.items()
                for number, example in enumerate(examples, 1)
            ]
            paths = {split: f"images/{split}" for split in splits}
            config = {
                **paths,
                "val": paths.get("val", paths["train"]),  # ultralytics insists on one.
                "names": dict(enumerate(_CLASSES[: max(len(Pose), *used)])),
            }
            (draft / "data.yaml").write_text(yaml.safe_dump(config, sort_keys=False), "utf-8")
    except OSError as error:
        raise DatasetError(f"cannot write {folder}: {error.strerror}") from error


def check_free(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise DatasetError(f"{folder} is already there; choose a new or empty folder")


def _write(root: Path, split: str, number: int, example: Example) -> int:
    """Returns how many of the classes it takes to cover its labels."""
    picture = Picture.open(example.path)
    width, height = picture.size
    name = f"{split}{number:04}_" + re.sub(r"[^A-Za-z0-9_-]+", "_", example.path.stem)[:80]
    lines, classes = [], [0]
    for pig in example.pigs:
        assert pig.box is not None
        pair = example.contact in (Contact.TOUCHING, Contact.STACKED)
        classes.append(
            _CLASSES.index(pig.pose or (str(example.contact) if pair else "unknown_pose"))
        )
        x, y = pig.box.centre
        numbers = x / width, y / height, pig.box.width / width, pig.box.height / height
        lines.append(f"{classes[-1]} {' '.join(f'{value:.6f}' for value in numbers)}\n")
    for kind, suffix, content in (
        ("images", "jpg", to_jpeg(picture.pixels(), 95)),
        ("labels", "txt", "".join(lines).encode()),
    ):
        (root / kind / split).mkdir(parents=True, exist_ok=True)
        (root / kind / split / f"{name}.{suffix}").write_bytes(content)
    return 1 + max(classes)
