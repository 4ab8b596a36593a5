"""How well a network does on pictures of moulds and tables that it never learns from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from vision.common.arrays import Ints
from vision.networks import heads
from vision.networks.crops import standardised
from vision.networks.nms import nms
from vision.reading import Box
from vision.training.crop_dataset import Crop, CropDataset, lone_crop
from vision.training.losses import tensor
from vision.training.nets import ClassifierNet, DetectorNet
from vision.training.scenes import Sources
from vision.training.tile_dataset import Tile

_BATCH = 50
_LEAST_SCORE, _SAME_PIG = 0.25, 0.5


@dataclass(frozen=True)
class Scores:
    metrics: dict[str, float]
    names: Sequence[str]
    confusion: Ints
    """A row for each true class, and a column for each answer."""


def _confusion(pairs: Iterable[tuple[int, int]], classes: int) -> Ints:
    counts = np.zeros((classes, classes), int)
    for pair in pairs:
        counts[pair] += 1
    return counts


def _whole(net: ClassifierNet, crops: Sequence[Crop]) -> Tensor:
    pictures = tensor(net, standardised(np.array([crop.pixels for crop in crops])))
    whole: Tensor = net(pictures, tensor(net, [[crop.known] for crop in crops]))[0]
    return whole


@torch.no_grad()
def _in_batches(answer: Callable[[Sequence[Any]], Tensor], items: Sequence[Any]) -> Tensor:
    return torch.cat([answer(items[k : k + _BATCH]) for k in range(0, len(items), _BATCH)]).cpu()


class CropValidation:
    """Poses from any angle and from overhead, and how a pig lies to the other."""

    def __init__(self, sources: Sources, count: int) -> None:
        rng, mixed = np.random.default_rng(0), CropDataset(sources, [], 0, mirrors=False)
        self._lone = {
            name: [lone_crop(sources[kind], rng) for _ in range(count)]
            for name, kind in (("poses", "lone"), ("overhead", "overhead"))
        }
        self._mixed = [mixed.draw(rng) for _ in range(count)]

    def __call__(self, net: ClassifierNet) -> Scores:
        scores = self.of_poses(lambda crops: _whole(net, crops))
        whole = _in_batches(lambda crops: _whole(net, crops), self._mixed)
        for name, part in ("kind", heads.KIND), ("cue", heads.CUE):
            truth = np.array([getattr(crop, name) for crop in self._mixed])
            right = whole[:, part].argmax(1).numpy() == truth
            scores.metrics[f"{name}s"] = float(right.sum() / max((truth >= 0).sum(), 1))
        return scores

    def of_poses(self, answer: Callable[[Sequence[Crop]], Tensor]) -> Scores:
        """For any model. The first six columns of an `answer` are its scores for the poses."""
        pairs = {}
        for name, crops in self._lone.items():
            answers = _in_batches(answer, crops)[:, : heads.LEANING].argmax(1).tolist()
            pairs[name] = list(zip((crop.kind for crop in crops), answers, strict=True))
        metrics = {name: float(np.mean([a == b for a, b in some])) for name, some in pairs.items()}
        everything = (pair for some in pairs.values() for pair in some)
        return Scores(metrics, heads.POSES, _confusion(everything, len(heads.POSES)))


class TileValidation:
    """A box is right if it overlaps a pig of its class by half."""

    def __init__(self, tiles: Sequence[Tile], classes: Sequence[str]) -> None:
        self._tiles, self._names = tiles, (*classes, "nothing")

    def __call__(self, net: DetectorNet) -> Scores:
        found = _in_batches(lambda tiles: detections(net, tiles), self._tiles)
        pairs = (p for each in zip(self._tiles, found, strict=True) for p in self._matched(*each))
        counts = _confusion(pairs, len(self._names))
        right, pigs, boxes = np.trace(counts), counts[:-1].sum(), counts[:, :-1].sum()
        metrics = {"recall": right / max(pigs, 1), "precision": right / max(boxes, 1)}
        return Scores(metrics, self._names, counts)

    def _matched(self, tile: Tile, found: Tensor) -> Iterable[tuple[int, int]]:
        nothing, (scores, classes) = len(self._names) - 1, found[4:].max(0)
        boxes = _corners(found[:4].T.numpy())
        pigs = dict(zip(_corners(tile.boxes * len(tile.pixels)), tile.classes, strict=True))
        for kept in nms(boxes, scores.tolist(), _SAME_PIG, _LEAST_SCORE):
            same = [box for box in pigs if box.iou(boxes[kept]) > _SAME_PIG]
            yield pigs.pop(same[0]) if same else nothing, int(classes[kept])
        yield from ((missed, nothing) for missed in pigs.values())


def detections(net: DetectorNet, tiles: Sequence[Tile] | Sequence[Crop]) -> Tensor:
    """For each picture, a column for each anchor: centre, size and the classes' scores."""
    found: Tensor = net(tensor(net, [t.pixels for t in tiles]).permute(0, 3, 1, 2) / 255)[0]
    return found


def _corners(rows: Any) -> list[Box]:
    return [Box(x - w / 2, y - h / 2, x + w / 2, y + h / 2) for x, y, w, h in rows.tolist()]
