"""What a few photos and minutes of `swineherd train` do for a look that the model cannot read.

The look is real frames with their colour channels swapped and inverted. Errors are wrong poses,
missed pigs and false pigs, in clips that no training saw. DATA holds the real sets
`tables` and `sikatrain`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from scorer.photos.evaluation import worth
from vision.common.atomic import write_atomically
from vision.datasets import Example
from vision.datasets.export import export_yolo
from vision.datasets.loading import open_dataset
from vision.datasets.split import family_of
from vision.evaluation.report import Report, results_of
from vision.pictures import Picture
from vision.pictures.annotate import to_jpeg
from vision.reader import PigReader
from vision.reading import Pose


def load(folder: Path) -> Sequence[Example]:
    with open_dataset(folder) as dataset:
        return dataset.examples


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--photos", type=int, default=8)
    parser.add_argument("--minutes", type=float, default=5)
    asked = parser.parse_args()
    frames = load(asked.data / "sikatrain")
    seen = [frame for frame in frames if frame.split == "train"]
    unseen = [frame for frame in frames if frame.split != "train"]
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        tuning, tests = (
            [disguised(frame, work / "frames") for frame in some]
            for some in (choose(seen, asked.photos), unseen[::3])
        )
        export_yolo({"train": tuning}, work / "photos")
        train = ["train", str(work / "photos"), "--out", str(work / "model")]
        subprocess.run(
            [sys.executable, "-m", "scorer", *train, f"--minutes={asked.minutes}"],
            check=True,
            stdout=sys.stderr,
            env=os.environ | {"SWINEHERD_HOME": str(work / "home")},
        )
        print(f"| model | errors in {len(tests)} pictures | poses right on tables |")
        for name, model in (("shipped", None), ("retrained", work / "model")):
            reader = PigReader(model)
            own, tables = (
                Report(list(results_of(examples, reader, worth)))
                for examples in (tests, load(asked.data / "tables"))
            )
            poses = tables.tallies["poses"]
            print(f"| {name} | {own.errors} | {poses.right} of {poses.total} |")


if __name__ == "__main__":
    main()
