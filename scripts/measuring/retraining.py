"""What a few photos and minutes of `swineherd train` do for pigs that the model reads poorly."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from measuring.common import heading, row, scratch, swineherd
from measuring.family_table import FamilyTable
from measuring.inputs import examples_in, report_on
from vision.common.atomic import write_atomically
from vision.datasets import Example
from vision.datasets.export import export_yolo
from vision.datasets.split import family_of
from vision.pictures import Picture
from vision.pictures.annotate import to_jpeg
from vision.pictures.batch import threads_per_picture
from vision.reader import PigReader
from vision.reading import Pose
from vision.synth.sets import shot_of, write_shots

_OTHERS_SEED = 16


def retraining(
    data: Path, photos: int = 24, minutes: float = 5, table: int = 14, throws: int = 600
) -> None:
    """Trains on `sikatrain` in false colours, and then on one rendered family's `table`.

    Each is tested on other throws of the same pigs, and on other pigs, beside the shipped model.
    DATA holds the real sets `tables` and `sikatrain`.
    """
    work, family = scratch(), FamilyTable(table)
    tuning, frames = (
        [disguised(frame, work / "frames") for frame in some]
        for some in (
            choose(examples_in(data / "sikatrain", for_training=True), photos),
            examples_in(data / "sikatrain")[::3],
        )
    )
    export_yolo({"train": tuning}, work / "false colours")
    write_shots(work / "evening", photos, family.lesson)
    write_shots(work / "throws", throws, family.throw)
    write_shots(work / "others", throws, partial(shot_of, "general", _OTHERS_SEED))
    others, tables = examples_in(work / "others"), examples_in(data / "tables")
    heading("pigs", "model", "errors", "questions", "`tables` poses", "other rendered throws")
    for name, tests in ("false colours", frames), ("evening", examples_in(work / "throws")):
        model = work / f"{name} model"
        swineherd("train", work / name, "--out", model, "--minutes", minutes)
        for kind, folder in ("shipped", None), ("retrained", model):
            reader = PigReader(folder, threads_per_picture())
            own = report_on(tests, reader)
            kept = (
                report_on(tables, reader).tallies["poses"],
                report_on(others, reader).tallies["throws"],
            )
            shares = (f"{one.right} of {one.total}" for one in kept)
            row(f"{name}, {len(tests)} pictures", kind, own.errors, own.questions, *shares)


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
