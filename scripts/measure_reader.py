"""How well pictures are read: real ones as taken and altered, and rendered ones by condition.

DATA holds the real sets `tables` and `sikatrain`. Rendered sets are kept in --sets for next time.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np

from scorer.photos.evaluation import worth
from stills.conditions import CONDITIONS, crowd, shot_in_conditions
from vision.datasets import Example, LabelledPig
from vision.datasets.loading import open_dataset
from vision.evaluation.matching import compare
from vision.evaluation.report import Report, Viewer, as_it_is, results_of
from vision.networks.cascade import Cascade
from vision.pictures import Picture
from vision.pictures.batch import threads_per_picture
from vision.reader import PigReader
from vision.synth.sets import shot_of, write_shots
from vision.synth.studio import Shot
from vision.synth.webcam import turn_hue

ROOT = Path(__file__).resolve().parents[1]
SEED = 15
HUES = {"yellow": 40, "green": 100, "cyan": 160, "blue": 210, "violet": 260, "magenta": 305}
"""Degrees by which the pigs' pink is turned."""
ABLATIONS: dict[str, Callable[[], AbstractContextManager[object]]] = {
    "nothing": nullcontext,
    "re-centring": lambda: patch.object(Cascade, "_centred", lambda _, seen, *rest: seen),
    "the look for a partner": lambda: patch.object(Cascade, "_look_for_partner", lambda _: None),
    "further crops": lambda: patch("vision.networks.augmentation._ROUNDS", ()),
    "the poses' geometry": lambda: patch("vision.geometry.orientation._OUTLIERS", 1e9),
}
Case = tuple[str, Sequence[Example], Viewer]


def load(folder: Path) -> list[Example]:
    with open_dataset(folder) as dataset:
        return [example for example in dataset.examples if example.split != "train"]


def rendered(folder: Path, count: int, shoot: Callable[[int], Shot]) -> list[Example]:
    folder = folder.with_name(f"{folder.name}-{count}")
    if not (folder / "labels.csv").exists():
        write_shots(folder, count, shoot)
    return load(folder)


def mirrored(example: Example) -> tuple[Picture, Example]:
    picture = Picture.open(example.path)
    pigs = tuple(replace(p, box=p.box and p.box.mirrored(picture.size[0])) for p in example.pigs)
    return Picture.from_pixels(picture.pixels()[:, ::-1].copy()), replace(example, pigs=pigs)


def recoloured(reader: PigReader, hue: float, example: Example) -> tuple[Picture, Example]:
    """Within the outlines that are read in the photo as taken."""
    pixels = Picture.open(example.path).pixels()
    pigs = np.zeros(pixels.shape[:2], np.uint8)
    for pig in reader.read(pixels).pigs:
        outline = np.rint(pig.outline).astype(np.int32)
        cv2.fillPoly(pigs, [outline], (1,))
        cv2.polylines(pigs, [outline], True, (1,), max(1, round(pig.box.side / 30)))
    dyed = np.where(pigs[..., None], turn_hue(pixels, hue, 1.6), pixels)
    return Picture.from_pixels(dyed), example


def real_cases(data: Path, others: Sequence[Path], reader: PigReader) -> Iterator[Case]:
    tables = load(data / "tables")
    yield "tables", tables, as_it_is
    yield "tables, mirrored", tables, mirrored
    for name, hue in HUES.items():
        yield f"tables, {name} pigs", tables, partial(recoloured, reader, hue)
    yield "sikatrain val", load(data / "sikatrain"), as_it_is
    for folder in others:
        yield folder.name, load(folder), as_it_is


def rendered_cases(sets: Path, throws: int) -> Iterator[Case]:
    for first, name in enumerate(CONDITIONS):

        def shoot(number: int, first: int = first) -> Shot:
            return shot_in_conditions(SEED, first + number * len(CONDITIONS))

        yield name, rendered(sets / name, throws // len(CONDITIONS), shoot), as_it_is
    yield (
        "no pigs",
        rendered(sets / "empty", throws // 5, partial(shot_of, "empty", SEED)),
        as_it_is,
    )


def row(name: str, report: Report) -> str:
    counts = report.tallies
    cells = [f"{counts[key].right} of {counts[key].total}" for key in ("found", "poses", "throws")]
    scored, false = counts["scored_right"], sum(result.extra for result in report.results)
    cells += map(str, (scored.total, scored.total - scored.right, false))
    return f"| {name} | {' | '.join(cells)} |"


def crowds(reader: PigReader, count: int) -> Report:
    results = []
    for shot in (crowd(SEED, number) for number in range(count)):
        pigs = tuple(map(LabelledPig, (pig.pose for pig in shot.layout.pigs), shot.boxes))
        reading = reader.read(shot.pixels, any_number=True)
        results.append(compare(Example(Path(), pigs), reading, worth))
    return Report(results)


def ablate(reader: PigReader, sets: dict[str, Sequence[Example]]) -> None:
    print("| errors without |", " | ".join(f"{name} ({len(sets[name])})" for name in sets), "|")
    for name, ablation in ABLATIONS.items():
        with ablation():
            errors = [
                Report(list(results_of(some, reader, worth))).errors for some in sets.values()
            ]
        print(f"| {name} |", " | ".join(map(str, errors)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("parts", nargs="+", choices=("real", "rendered", "crowds", "ablation"))
    parser.add_argument("--also", type=Path, nargs="*", default=[], help="more labelled real sets")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--throws", type=int, default=1050, help="rendered, over all conditions")
    parser.add_argument("--sets", type=Path, default=ROOT / "datasets" / "generated")
    asked = parser.parse_args()
    reader, cases = PigReader(asked.model, threads_per_picture()), list[Case]()
    if "real" in asked.parts:
        cases += real_cases(asked.data, asked.also, reader)
    if "rendered" in asked.parts:
        cases += rendered_cases(asked.sets, asked.throws)
    print(
        "| set | pigs found | poses right | throws right | scored | of those, wrong | false pigs |"
    )
    for name, examples, view in cases:
        print(row(name, Report(list(results_of(examples, reader, worth, view)))), flush=True)
    if "crowds" in asked.parts:
        print(row("20 photos of 5 to 50 pigs", crowds(reader, 20)), flush=True)
    if "ablation" in asked.parts:
        real = [*load(asked.data / "tables"), *load(asked.data / "sikatrain")[::3]]
        close = rendered(asked.sets / "close", 100, partial(shot_of, "close", SEED))
        ablate(reader, {"real pictures": real, "rendered close pairs": close})


if __name__ == "__main__":
    main()
