"""The photos that were kept aside, as each was read before and after."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from scorer.rules import pose_label
from vision.common.atomic import write_atomically
from vision.datasets import LabelledPig
from vision.evaluation.matching import PictureResult
from vision.evaluation.sheet import close_up
from vision.pictures import Picture
from vision.pictures.annotate import NIGHT, SURE, TOUCH, UNSURE, to_jpeg
from vision.reading import Contact, Pig

SHEET = "before-after.jpg"
"""A row of two tiles for each photo."""
_MOST = 12
_TILE = 330, 220
_MARKS = {"wrong": TOUCH, "asked": UNSURE, "right": SURE}
"""From the worst to the best."""

Pair = tuple[PictureResult, PictureResult]


def chosen(before: Sequence[PictureResult], after: Sequence[PictureResult]) -> list[Pair]:
    """Those that changed come first, for better or worse."""
    pairs = zip(before, after, strict=True)
    return sorted(pairs, key=lambda pair: (not _change(pair), _grade(pair[1])))[:_MOST]


def described(pair: Pair) -> dict[str, Any]:
    example, change = pair[0].example, _change(pair)
    before, after = (
        {"read": _words(one.reading.pigs, one.reading.contact), "mark": _mark(one)} for one in pair
    )
    return {
        "file": str(example.path),
        "truth": _words(example.pigs, example.contact),
        "before": before,
        "after": after,
        "change": "better" if change > 0 else "worse" if change else "same",
    }


def write_sheet(folder: Path, pairs: Sequence[Pair]) -> None:
    if pairs:
        rows = [np.hstack([np.asarray(_tile(result, pair)) for result in pair]) for pair in pairs]
        write_atomically(folder / SHEET, to_jpeg(np.vstack(rows)))


def _tile(result: PictureResult, pair: Pair) -> Image.Image:
    boxes = [pig.box for pig in result.example.pigs if pig.box]
    boxes += [pig.box for either in pair for pig in either.reading.pigs]
    tile, place = close_up(Picture.open(result.example.path), boxes, _TILE)
    labels = {seen.box: label.pose for label, seen in result.pairs if seen}
    for pig in result.reading.pigs:
        is_right = pig.box in labels and labels[pig.box] in (None, pig.pose)
        mark = "wrong" if not is_right else "right" if pig.sure else "asked"
        for colour, width in (NIGHT, 6), (_MARKS[mark], 4):
            ImageDraw.Draw(tile).rounded_rectangle(place(pig.box), 6, outline=colour, width=width)
    return tile


def _mark(result: PictureResult) -> str:
    return "wrong" if result.faults else "asked" if result.reading.doubts else "right"


def _grade(result: PictureResult) -> int:
    return [*_MARKS].index(_mark(result))


def _change(pair: Pair) -> int:
    before, after = pair
    return _grade(after) - _grade(before) or len(before.faults) - len(after.faults)


def _words(pigs: Sequence[LabelledPig | Pig], contact: Contact | None) -> str:
    if contact in (Contact.TOUCHING, Contact.STACKED):
        return str(contact).capitalize()
    in_order = sorted(pigs, key=lambda pig: pig.box.centre if pig.box else ())
    return ", ".join(pose_label(pig.pose) if pig.pose else "A pig" for pig in in_order) or "No pigs"
