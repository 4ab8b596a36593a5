"""Trains a model further on a user's photos, mixed with fresh renderings so it forgets nothing."""

import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from vision.common.cores import cores
from vision.datasets import Example
from vision.networks.manifest import FINDER, JUDGE, READER, Manifest
from vision.training.crop_dataset import CropDataset
from vision.training.loop import Progress, Schedule, best_device, seconds_spent, train
from vision.training.losses import ClassifierLoss, DetectorLoss, Objective
from vision.training.nets import ClassifierNet, DetectorNet
from vision.training.own_studio import own_studio
from vision.training.scenes import photographed
from vision.training.tile_dataset import TileDataset
from vision.training.weights import load_into, replace_in

_DETECTOR_SHARE = 0.3
_KEPT_OF_THE_START = 0.3
"""A mean with the starting weights keeps the gain, and lessens what is forgotten."""
_FOR_SAVING = 2
"""Seconds."""
_TASKS = {FINDER: "finding the pigs", READER: "telling their poses"}


def fine_tune(
    examples: Sequence[Example],
    start: Path,
    out: Path,
    *,
    seconds: float,
    work: Path,
    progress: Callable[[float, str], None],
    device: str | None = None,
) -> None:
    """Writes a model folder at `out`. Called again with the same `work`, it goes on from there.

    Examples need boxes. Raises ModelError if `start` is not a model that can be trained.
    """
    began = time.monotonic()
    manifest, chosen = Manifest.load(start), best_device(device)
    torch.set_num_threads(int(os.environ.get("OMP_NUM_THREADS") or min(cores(), 8)))
    detector, classifier = DetectorNet(), ClassifierNet()
    load_into(detector, manifest, FINDER)
    load_into(classifier, manifest, READER)
    photos = photographed(examples)
    studio = own_studio(photos)
    checkpoints = {name: (work / name).with_suffix(".safetensors") for name in _TASKS}

    def teach(objective: Objective, name: str, batch: int, rate: float, share: float) -> None:
        checkpoint = checkpoints[name]
        left = seconds - (time.monotonic() - began) - _FOR_SAVING
        allowed = seconds_spent(checkpoint) + max(share * left, 0.001)

        def report(_: Progress) -> None:
            progress(min((time.monotonic() - began) / seconds, 1), _TASKS[name])

        state = objective.net.state_dict()
        before = {key: t.clone() for key, t in state.items() if t.is_floating_point()}
        train(objective, Schedule(batch, rate, seconds=allowed, decay=0.7), checkpoint, report)
        state = objective.net.state_dict()
        for key, tensor in before.items():
            state[key].lerp_(tensor, _KEPT_OF_THE_START)

    tiles, crops = TileDataset(studio, photos, 0.3), CropDataset(studio, photos, 0.25)
    share = 0 if checkpoints[READER].exists() else _DETECTOR_SHARE
    teach(DetectorLoss(detector.to(chosen), tiles), FINDER, 16, 0.0008, share)
    teach(ClassifierLoss(classifier.to(chosen), crops), READER, 32, 0.0005, 1)
    files = {
        FINDER: replace_in(manifest, FINDER, detector),
        READER: replace_in(manifest, READER, classifier),
        JUDGE: manifest.read(JUDGE),
    }
    Manifest.write(out, files, f"Trained further on {len(photos)} photos.")
