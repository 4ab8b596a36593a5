"""What a few photos and minutes of `swineherd train` do for a look that the model cannot read."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from measuring.common import heading, row, scratch, swineherd
from measuring.inputs import examples_in, report_on
from vision.common.atomic import write_atomically
from vision.datasets import Example
from vision.datasets.export import export_yolo
from vision.datasets.split import family_of
from vision.pictures import Picture
from vision.pictures.annotate import to_jpeg
from vision.reader import PigReader
from vision.reading import Pose


def retraining(data: Path, photos: int = 8, minutes: float = 5) -> None:
    """Trains on `sikatrain` with its colour channels swapped and inverted.

    Errors are wrong poses, missed pigs and false pigs, in clips that no training saw.
    DATA holds the real sets `tables` and `sikatrain`.
    """
    work, seen = scratch(), examples_in(data / "sikatrain", for_training=True)
    tuning, tests = (
        [disguised(frame, work / "frames") for frame in some]
        for some in (choose(seen, photos), examples_in(data / "sikatrain")[::3])
    )
    export_yolo({"train": tuning}, work / "photos")
    trained = swineherd("train", work / "photos", "--out", work / "model", "--minutes", minutes)
    print(*trained.lines, sep="")
    heading("model", f"errors in {len(tests)} pictures", "poses right on tables")
    for name, model in (("shipped", None), ("retrained", work / "model")):
        reader = PigReader(model)
        poses = report_on(examples_in(data / "tables"), reader).tallies["poses"]
        row(name, report_on(tests, reader).errors, f"{poses.right} of {poses.total}")


def choose(frames: Sequence[Example], photos: int) -> list[Example]:
    """Frames to train on, going round the poses."""
    tuning: list[Example] = []
    for number in range(photos):
        turn, kind = divmod(number, len(Pose))
        same = [frame for frame in frames if frame.pigs[0].pose is tuple(Pose)[kind]]
        clips = sorted({family_of(frame) for frame in same})
        clip = [frame for frame in same if family_of(frame) == clips[-(turn % 2)]]
        tuning.append(clip[(len(clip) // 2 + turn // 2) % len(clip)])
    return tuning


def disguised(frame: Example, folder: Path) -> Example:
    pixels = 255 - Picture.open(frame.path).pixels()[..., [1, 2, 0]]
    write_atomically(folder / frame.path.name, to_jpeg(pixels, 92))
    return replace(frame, path=folder / frame.path.name)
