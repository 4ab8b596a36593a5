"""Labelled pictures and videos, as several parts take them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from scorer.photos.evaluation import worth
from vision.cameras.frame import Frame
from vision.cameras.video_file import VideoFile
from vision.datasets import Example
from vision.datasets.loading import open_dataset
from vision.evaluation.report import Report, Viewer, as_it_is, results_of
from vision.reader import PigReader


def examples_in(folder: Path, *, for_training: bool = False) -> list[Example]:
    """Those that no model was trained on, or else only those of the `train` split."""
    with open_dataset(folder) as dataset:
        return [each for each in dataset.examples if (each.split == "train") == for_training]


def report_on(examples: Sequence[Example], reader: PigReader, view: Viewer = as_it_is) -> Report:
    return Report(list(results_of(examples, reader, worth, view)))


def frames_of(video: Path) -> Iterator[Frame]:
    with VideoFile(video) as source:
        yield from iter(source.read, None)
