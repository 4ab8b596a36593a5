"""Trains a model further on a user's photos, mixed with fresh renderings so it forgets nothing."""

import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from vision.cores import cores
from vision.datasets import Example
from vision.networks.manifest import FINDER, JUDGE, READER, Manifest
from vision.training.finder_feed import FinderFeed
from vision.training.lessons import FinderLesson, Lesson, ReaderLesson
from vision.training.loop import Report, Schedule, best_device, seconds_spent, train
from vision.training.nets import FinderNet, ReaderNet
from vision.training.own_studio import own_studio
from vision.training.reader_feed import ReaderFeed
from vision.training.scenes import photographed
from vision.training.weights import load_into, replace_in

_FINDER_SHARE = 0.3
_FOR_SAVING = 2
"""Seconds."""


def fine_tune(
    examples: Sequence[Example],
    start: Path,
    out: Path,
    *,
    seconds: float,
    work: Path,
    progress: Callable[[float, str], None],
) -> None:
    """Writes a model folder at `out`. Called again with the same `work`, it goes on from there.

    Examples need boxes. Raises ModelError if `start` is not a model that can be trained.
    """
    began = time.monotonic()
    manifest = Manifest.load(start)
    torch.set_num_threads(int(os.environ.get("OMP_NUM_THREADS") or min(cores(), 8)))
    finder, reader = FinderNet(), ReaderNet()
    load_into(finder, manifest, FINDER)
    load_into(reader, manifest, READER)
    photos = photographed(examples)
    studio = own_studio(photos)

    def teach(lesson: Lesson, name: str, batch: int, pace: float, share: float) -> None:
        checkpoint = work / f"{name}.safetensors"
        left = seconds - (time.monotonic() - began) - _FOR_SAVING
        allowed = seconds_spent(checkpoint) + max(share * left, 0.001)

        def report(_: Report) -> None:
            progress(min((time.monotonic() - began) / seconds, 1), f"teaching the {name}")

        train(lesson, Schedule(batch, pace, seconds=allowed, decay=0.7), checkpoint, report)

    device = best_device()
    finder_done = (work / "reader.safetensors").exists()
    tiles, crops = FinderFeed(studio, photos, 0.3), ReaderFeed(studio, photos, 0.25)
    teach(
        FinderLesson(finder.to(device), tiles),
        "finder",
        16,
        0.002,
        _FINDER_SHARE * (not finder_done),
    )
    teach(ReaderLesson(reader.to(device), crops), "reader", 32, 0.0015, 1)
    files = {
        FINDER: replace_in(manifest, FINDER, finder),
        READER: replace_in(manifest, READER, reader),
        JUDGE: manifest.read(JUDGE),
    }
    Manifest.write(out, files, f"Trained further on {len(photos)} photos.")
