"""What a few photos and minutes of `swineherd train` do for pigs that the shipped model misreads.

Errors are wrong poses, missed pigs, false pigs and wrong contacts, on pictures that the training
never saw. DATA holds the real sets `tables` and `sikatrain`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from scorer.retraining.run import measure  # noqa: E402
from vision.annotate import to_jpeg  # noqa: E402
from vision.atomic import write_atomically  # noqa: E402
from vision.bundled import bundled  # noqa: E402
from vision.datasets import Example, LabelledPig  # noqa: E402
from vision.datasets.export import export_yolo  # noqa: E402
from vision.datasets.loading import open_dataset  # noqa: E402
from vision.datasets.proposals import propose_boxes  # noqa: E402
from vision.datasets.split import family_of  # noqa: E402
from vision.pictures import Picture  # noqa: E402
from vision.reader import PigReader  # noqa: E402
from vision.reading import Pose  # noqa: E402
from vision.synth.sets import write_set  # noqa: E402

FAILING = 0.3
"""Errors for each picture at which the shipped model counts as failing."""
RECOLOURINGS = ((120, 1, False), (120, 2.5, False), (200, 4, False), (0, 2, True), (120, 4, True))
"""Turn of hue in degrees, gain of saturation, and whether light and dark swap."""


def load(folder: Path) -> Sequence[Example]:
    with open_dataset(folder) as dataset:
        return dataset.examples


def blue_on_tartan(work: Path, photos: int, tests: int) -> tuple[Sequence[Example], str]:
    """As on the review page: the boxes are proposed, and the user names the poses."""
    write_set(work / "shots", "foreign", photos, seed=1)
    write_set(work / "tests", "foreign", tests, seed=2)
    reader, labelled, drawn = PigReader(), [], 0
    for example in load(work / "shots"):
        boxes, pigs = propose_boxes(Picture.open(example.path), reader, None), []
        for pig in example.pigs:
            box = next((box for box in boxes if pig.box and box.iou(pig.box) > 0.5), None)
            drawn += box is None
            pigs.append(LabelledPig(pig.pose, box or pig.box))
        labelled.append(replace(example, pigs=tuple(pigs)))
    export_yolo({"train": labelled}, work / "photos")
    return load(work / "tests"), f"rendered blue pigs on tartan; {drawn} boxes had to be drawn"


def recoloured_frames(
    work: Path, photos: int, tests: int, data: Path
) -> tuple[Sequence[Example], str]:
    """One folder for each pose, without boxes, from other clips than those measured on."""
    frames = [frame for frame in load(data / "sikatrain") if frame.split == "train"]
    tuning: list[Example] = []
    for number in range(photos):
        turn, kind = divmod(number, len(Pose))
        same = [frame for frame in frames if frame.pigs[0].pose is tuple(Pose)[kind]]
        clips = sorted({family_of(frame) for frame in same})
        clip = [frame for frame in same if family_of(frame) == clips[-(turn % 2)]]
        tuning.append(clip[(len(clip) // 2 + turn // 2) % len(clip)])
    used = {family_of(frame) for frame in tuning}
    others = [frame for frame in frames if family_of(frame) not in used]
    others = others[:: max(1, len(others) // tests)][:tests]
    for change in RECOLOURINGS:
        measured = [recolour(frame, work / "tests", *change) for frame in others]
        if measure(bundled("models"), measured)[0].errors >= FAILING * len(measured):
            break
    for frame in tuning:
        recolour(frame, work / "photos" / str(frame.pigs[0].pose), *change)
    hue, saturation, negative = change
    words = f"hue turned {hue}°, saturation times {saturation}{', negative' * negative}"
    return measured, f"real frames, {words}"


def recolour(frame: Example, folder: Path, hue: int, saturation: float, negative: bool) -> Example:
    hls = cv2.cvtColor(
        Picture.open(frame.path).pixels().astype(np.float32) / 255, cv2.COLOR_RGB2HLS
    )
    hls[..., 0] = (hls[..., 0] + hue) % 360
    hls[..., 1] = 1 - hls[..., 1] if negative else hls[..., 1]
    hls[..., 2] = np.minimum(hls[..., 2] * saturation, 1)
    pixels = (cv2.cvtColor(hls, cv2.COLOR_HLS2RGB).clip(0, 1) * 255).astype(np.uint8)
    write_atomically(folder / frame.path.name, to_jpeg(pixels, 92))
    return replace(frame, path=folder / frame.path.name)


def trial(work: Path, minutes: float, tests: Sequence[Example], tables: Sequence[Example]) -> str:
    began = time.monotonic()
    train = ["train", str(work / "photos"), "--out", str(work / "model"), f"--minutes={minutes}"]
    subprocess.run(
        [sys.executable, "-m", "scorer", *train],
        check=True,
        stdout=sys.stderr,
        cwd=ROOT,
        env=os.environ | {"SWINEHERD_HOME": str(work / "home")},
    )
    seconds = time.monotonic() - began
    before, after = (measure(model, tests, tables) for model in (bundled("models"), work / "model"))
    poses = [reports[1].tallies["poses"] for reports in (before, after)]
    return (
        f"{seconds:.0f} s | {before[0].errors} to {after[0].errors} in {len(tests)} pictures | "
        f"{poses[0].right} to {poses[1].right} of {poses[0].total}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--case", choices=("rendered", "real"), help="only this one")
    parser.add_argument("--photos", type=int, default=12)
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--tests", type=int, default=100, help="pictures to measure on")
    options = parser.parse_args()
    tables = load(options.data / "tables")
    rows = ["| pigs | training | errors | poses right on tables |", "|---|---|---|---|"]
    for case in [options.case] if options.case else ["rendered", "real"]:
        with tempfile.TemporaryDirectory() as temporary:
            work = Path(temporary)
            if case == "rendered":
                tests, title = blue_on_tartan(work, options.photos, options.tests)
            else:
                tests, title = recoloured_frames(work, options.photos, options.tests, options.data)
            rows.append(f"| {title} | {trial(work, options.minutes, tests, tables)} |")
    print(*rows, sep="\n")


if __name__ == "__main__":
    main()
