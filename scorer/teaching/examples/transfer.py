"""Moves examples into the store, and out to other tools."""

from collections.abc import Sequence
from pathlib import Path

from scorer.photos import scoring
from scorer.photos.corrections import content_key
from scorer.photos.examples import ExampleError, ExampleOrigin, ExampleStore, KeptExample, Labels
from scorer.teaching.examples.gathering import left_in_doubt
from scorer.teaching.examples.intake import Intake
from vision.datasets import Dataset, Example
from vision.datasets.export import check_free, export_yolo
from vision.datasets.proposals import with_boxes
from vision.datasets.split import family_of, hold_out
from vision.pictures import Picture, PictureError
from vision.pictures.batch import in_order, threads_per_picture


def keep(examples: Sequence[Example]) -> Dataset:
    """Returns those that were kept. Importing a photo again replaces it. Raises SwineherdError."""
    reader = scoring.load_reader(None, threads_per_picture())
    boxed, intake = with_boxes(examples, reader), Intake(ExampleStore(), reader)

    def kept(example: Example) -> KeptExample:
        try:
            return intake.keep(
                Picture.open(example.path),
                Labels(pigs=example.pigs, contact=example.contact),
                ExampleOrigin.IMPORT,
                mirrored=example.mirrored,
                key=f"import {content_key(example.path)}",
                group=family_of(example),
                note=example.path.name,
            )
        except PictureError as error:
            raise ExampleError(f"{example.path}: {error}") from error

    doubts = left_in_doubt(in_order(kept, boxed.examples))
    return Dataset(boxed.examples, (*boxed.warnings, *doubts))


def export_to(folder: Path, examples: Sequence[Example]) -> Dataset:
    """Returns those that were written. Raises SwineherdError."""
    check_free(folder)
    boxed = _boxed(examples)
    if not boxed.examples:
        raise ExampleError(": ".join(["there is nothing to export", *boxed.warnings]))
    train, val = hold_out(boxed.examples)
    export_yolo({"train": train, "val": val}, folder)
    return boxed


def _boxed(examples: Sequence[Example]) -> Dataset:
    if all(pig.box for example in examples for pig in example.pigs):
        return Dataset(tuple(examples))
    return with_boxes(examples, scoring.load_reader(None))
