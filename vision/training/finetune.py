"""Trains a model further on a user's photos, mixed with fresh renderings so it forgets nothing."""

import os
import time
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import torch

from vision.common.cores import cores
from vision.datasets import Example
from vision.networks.manifest import FINDER, JUDGE, READER, Manifest
from vision.synth.backdrops import Backdrops
from vision.synth.living_room import LivingRoom
from vision.training.crop_dataset import SHARES, CropDataset
from vision.training.loop import Dataset, Loss, Schedule, best_device, seconds_spent, train
from vision.training.losses import classifier_loss, detector_loss
from vision.training.nets import ClassifierNet, DetectorNet, Net
from vision.training.own_table import MOULDS, at_their_table
from vision.training.scenes import Quality, photographed, rendered_on_demand
from vision.training.tile_dataset import TileDataset
from vision.training.weights import load_into, replace_in

_DETECTOR_SHARE = 0.25
"""Of the time."""
_REAL_SHARE, _OWN_SHARE = 0.25, 0.4
"""Of the classifier's crops, the photographed; and of the rest, those at the user's own table."""
_AS_TAKEN = 3
"""To one photo that is spoilt further. They show the user's camera as it is already."""
_KEPT_OF_THE_START = 0.3
"""A mean with the starting weights keeps the gain, and lessens what is forgotten."""
_FOR_SAVING = 2
"""Seconds."""
_TASKS = {
    FINDER: ("finding the pigs", Schedule(16, 0.0008, decay=0.7)),
    READER: ("telling their poses", Schedule(32, 0.0003, decay=0.7)),
}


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
    teacher = deepcopy(classifier).to(chosen).eval()
    for net in detector, classifier:
        net.freeze_batch_norm()
    photos = photographed(examples)
    studio = LivingRoom(Backdrops.load(), MOULDS)
    checkpoints = {name: (work / name).with_suffix(".safetensors") for name in _TASKS}

    def teach(
        name: str, net: Net, dataset: Dataset[Any], loss: Loss[Any, Any], share: float
    ) -> None:
        checkpoint, (task, schedule) = checkpoints[name], _TASKS[name]
        left = seconds - (time.monotonic() - began) - _FOR_SAVING
        schedule = replace(schedule, seconds=seconds_spent(checkpoint) + max(share * left, 0.001))

        def report(_: object) -> None:
            progress(min((time.monotonic() - began) / seconds, 1), task)

        state = net.to(chosen).state_dict()
        before = {key: t.clone() for key, t in state.items() if t.is_floating_point()}
        train(net, dataset, loss, schedule, checkpoint, report)
        state = net.state_dict()
        for key, tensor in before.items():
            state[key].lerp_(tensor, _KEPT_OF_THE_START)

    sources = {**rendered_on_demand(studio), "own": at_their_table(photos)}
    tiles = TileDataset(studio, sources, photos, 0.3)
    spoilt_or_not = photos + _AS_TAKEN * [replace(photo, quality=Quality(1, 1)) for photo in photos]
    shares = {kind: share * (1 - _OWN_SHARE) for kind, share in SHARES.items()}
    shares["own"] = _OWN_SHARE
    crops = CropDataset(sources, spoilt_or_not, _REAL_SHARE, classifier.knows_mirrors, shares)
    share = 0 if checkpoints[READER].exists() else _DETECTOR_SHARE
    teach(FINDER, detector, tiles, detector_loss, share)
    teach(READER, classifier, crops, partial(classifier_loss, teacher=teacher), 1)
    files = {
        FINDER: replace_in(manifest, FINDER, detector),
        READER: replace_in(manifest, READER, classifier),
        JUDGE: manifest.read(JUDGE),
    }
    Manifest.write(out, files, f"Trained further on {len(photos)} photos.")
