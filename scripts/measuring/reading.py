"""How well pictures are read. DATA holds the real sets `tables` and `sikatrain`."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated
from unittest.mock import patch

import cv2
import numpy as np
import typer

from measuring.common import ROOT, heading, row
from measuring.inputs import examples_in, report_on
from scorer.photos.evaluation import worth
from stills.conditions import CONDITIONS, crowd, from_overhead, shot_in_conditions
from vision.datasets import Example, LabelledPig
from vision.evaluation.matching import compare
from vision.evaluation.report import Report
from vision.networks.cascade import Cascade
from vision.pictures import Picture
from vision.pictures.batch import threads_per_picture
from vision.reader import PigReader
from vision.synth.sets import shot_of, write_shots
from vision.synth.studio import Shot
from vision.synth.webcam import turn_hue

SETS = ROOT / "datasets" / "generated"
COLUMNS = "set", "pigs found", "poses right", "throws right", "scored", "wrongly", "false pigs"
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


def real(
    data: Path,
    more: Annotated[list[Path] | None, typer.Argument(help="Other labelled sets.")] = None,
    model: Path | None = None,
) -> None:
    """The real sets as they were taken, and `tables` mirrored and recoloured."""
    reader, tables = PigReader(model, threads_per_picture()), examples_in(data / "tables")
    heading(*COLUMNS)
    _show("tables", report_on(tables, reader))
    _show("tables, mirrored", report_on(tables, reader, _mirrored))
    for name, hue in HUES.items():
        _show(f"tables, {name} pigs", report_on(tables, reader, partial(_recoloured, reader, hue)))
    for folder in data / "sikatrain", *(more or ()):
        _show(folder.name, report_on(examples_in(folder), reader))


def rendered(throws: int = 1050, sets: Path = SETS, model: Path | None = None) -> None:
    """Rendered throws in each condition. The pictures are kept in --sets for next time."""
    reader = PigReader(model, threads_per_picture())
    heading(*COLUMNS)
    for first, name in enumerate(CONDITIONS):

        def shoot(number: int, first: int = first) -> Shot:
            return shot_in_conditions(SEED, first + number * len(CONDITIONS))

        _show(name, report_on(_set(sets / name, throws // len(CONDITIONS), shoot), reader))
    empty = _set(sets / "empty", throws // 5, partial(shot_of, "empty", SEED))
    _show("no pigs", report_on(empty, reader))


def overhead(throws: int = 200, sets: Path = SETS, model: Path | None = None) -> None:
    """Snouters and jowlers of 36 to 48 px, from above 65 degrees, on tables of their colour."""
    examples = _set(sets / "overhead", throws, partial(from_overhead, SEED))
    heading(*COLUMNS)
    _show("overhead", report_on(examples, PigReader(model, threads_per_picture())))


def crowds(photos: int = 20, model: Path | None = None) -> None:
    """Rendered photos of 5 to 50 pigs."""
    reader, results = PigReader(model, threads_per_picture()), []
    for shot in (crowd(SEED, number) for number in range(photos)):
        pigs = tuple(map(LabelledPig, (pig.pose for pig in shot.layout.pigs), shot.boxes))
        reading = reader.read(shot.pixels, any_number=True)
        results.append(compare(Example(Path(), pigs), reading, worth))
    heading(*COLUMNS)
    _show(f"{photos} crowds", Report(results))


def ablation(
    data: Path | None = None, pairs: int = 100, sets: Path = SETS, model: Path | None = None
) -> None:
    """The errors without each step of the reader: on rendered close pairs, and on the real sets."""
    reader = PigReader(model, threads_per_picture())
    cases = {"rendered close pairs": _set(sets / "close", pairs, partial(shot_of, "close", SEED))}
    if data:
        cases["real pictures"] = examples_in(data / "tables") + examples_in(data / "sikatrain")[::3]
    heading("errors without", *(f"{len(some)} {name}" for name, some in cases.items()))
    for name, without in ABLATIONS.items():
        with without():
            row(name, *(report_on(some, reader).errors for some in cases.values()))


def _set(folder: Path, count: int, shoot: Callable[[int], Shot]) -> list[Example]:
    folder = folder.with_name(f"{folder.name}-{count}")
    if not (folder / "labels.csv").exists():
        write_shots(folder, count, shoot)
    return examples_in(folder)


def _mirrored(example: Example) -> tuple[Picture, Example]:
    picture = Picture.open(example.path)
    pigs = tuple(replace(p, box=p.box and p.box.mirrored(picture.size[0])) for p in example.pigs)
    return Picture.from_pixels(picture.pixels()[:, ::-1].copy()), replace(example, pigs=pigs)


def _recoloured(reader: PigReader, hue: float, example: Example) -> tuple[Picture, Example]:
    """Within the outlines that are read in the photo as taken."""
    pixels = Picture.open(example.path).pixels()
    pigs = np.zeros(pixels.shape[:2], np.uint8)
    for pig in reader.read(pixels).pigs:
        outline = np.rint(pig.outline).astype(np.int32)
        cv2.fillPoly(pigs, [outline], (1,))
        cv2.polylines(pigs, [outline], True, (1,), max(1, round(pig.box.side / 30)))
    dyed = np.where(pigs[..., None], turn_hue(pixels, hue, 1.6), pixels)
    return Picture.from_pixels(dyed), example


def _show(name: str, report: Report) -> None:
    counts = report.tallies
    cells = [f"{counts[key].right} of {counts[key].total}" for key in ("found", "poses", "throws")]
    scored, false = counts["scored_right"], sum(result.extra for result in report.results)
    row(name, *cells, scored.total, scored.total - scored.right, false)
