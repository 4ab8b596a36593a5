"""Writes examples in the YOLO layout that ultralytics, Roboflow and CVAT read."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import yaml

from vision.common.atomic import folder_in_progress
from vision.datasets.example import DatasetError, Example
from vision.datasets.yolo_labels import plain_contact
from vision.pictures import Picture
from vision.pictures.annotate import to_jpeg
from vision.reading import Box, Contact, Pose

# A pig that rests in no pose still needs a box, or it would be learnt as table.
_CLASSES = (*(pose.value for pose in Pose), "unknown_pose", "touching", "stacked")

NO_FLIPS = (
    "Train with fliplr=0. Ultralytics mirrors half of the pictures by default, but the pig is not "
    "symmetric: a mirrored one has its dot on the wrong flank and leans on the wrong ear."
)


def export_yolo(splits: Mapping[str, Sequence[Example]], folder: Path) -> None:
    """Upright JPEGs and boxes, which every pig must have. Raises DatasetError."""
    splits = {split: examples for split, examples in splits.items() if examples}
    with new_dataset(folder) as draft:
        used, contacts = len(Pose), {}
        for split, examples in splits.items():
            for number, example in enumerate(examples, 1):
                stem = re.sub(r"[^A-Za-z0-9_-]+", "_", example.path.stem)[:80]
                name = f"{split}{number:04}_{stem}"
                used = max(used, _write(draft, split, name, example))
                # YOLO's lines have no place for it, and a class of its own would be learnt.
                if example.contact and example.contact is not plain_contact(example.pigs):
                    contacts[name] = example.contact.value
        write_config(draft, splits, _CLASSES[:used], **{"contacts": contacts} if contacts else {})
        write_notes(draft, "Labelled photos, exported by Swineherd.")


@contextmanager
def new_dataset(folder: Path) -> Iterator[Path]:
    """A folder to fill, which appears whole or not at all. Raises DatasetError."""
    check_free(folder)
    try:
        with folder_in_progress(folder) as draft:
            yield draft
    except OSError as error:
        raise DatasetError(f"cannot write {folder}: {error.strerror}") from error


def write_config(root: Path, splits: Iterable[str], names: Sequence[str], **more: object) -> None:
    """Without `path`, so that the folder can be moved."""
    paths = {split: f"images/{split}" for split in splits}
    paths.setdefault("val", paths["train"])  # ultralytics insists on one.
    config = {**paths, "names": dict(enumerate(map(str, names))), **more}
    comment = textwrap.fill(NO_FLIPS, 100, initial_indent="# ", subsequent_indent="# ")
    text = f"{comment}\n{yaml.safe_dump(config, sort_keys=False)}"
    (root / "data.yaml").write_text(text, "utf-8")


def write_notes(root: Path, about: str) -> None:
    text = f"# Pass the Pigs\n\n{about}\n\n{textwrap.fill(NO_FLIPS, 100)}\n"
    (root / "README.md").write_text(text, "utf-8")


def box_numbers(box: Box, size: tuple[int, int]) -> list[float]:
    """Centre, width and height, as fractions of the picture."""
    (x, y), (width, height) = box.centre, size
    return [x / width, y / height, box.width / width, box.height / height]


def label_line(number: int, fractions: Iterable[float]) -> str:
    return f"{number} {' '.join(f'{min(max(value, 0), 1):.6f}' for value in fractions)}\n"


def check_free(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise DatasetError(f"{folder} is already there; choose a new or empty folder")


def _write(root: Path, split: str, name: str, example: Example) -> int:
    """Returns how many of the classes it takes to cover its labels."""
    picture = Picture.open(example.path)
    lines, classes = [], [0]
    for pig in example.pigs:
        assert pig.box is not None
        pair = example.contact in (Contact.TOUCHING, Contact.STACKED)
        classes.append(
            _CLASSES.index(pig.pose or (str(example.contact) if pair else "unknown_pose"))
        )
        lines.append(label_line(classes[-1], box_numbers(pig.box, picture.size)))
    for kind, suffix, content in (
        ("images", "jpg", to_jpeg(picture.pixels(), 95)),
        ("labels", "txt", "".join(lines).encode()),
    ):
        (root / kind / split).mkdir(parents=True, exist_ok=True)
        (root / kind / split / f"{name}.{suffix}").write_bytes(content)
    return 1 + max(classes)
