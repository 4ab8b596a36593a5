"""Test-time augmentation: more crops, at other scales and rolls, even out the network's whims."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.networks.classifier import Classifier, Prediction
from vision.networks.crops import Image, Square
from vision.networks.verification import same_pig
from vision.reading import Box

_ROUNDS = (((1.05, 0.14), (0.96, -0.14)), ((1.05, 0.45), (1.05, -0.45)))
"""Scales, and rolls in radians."""
_PLAIN = 0.95
"""A pose with this chance needs no more crops."""


def refine(
    classifier: Classifier, picture: Image, pigs: Sequence[Prediction], *, close: bool
) -> list[Prediction]:
    """A pig gets more crops while its pose is in doubt. A `close` pair gets them all.

    There the gap is only as good as the landmarks, and each pig is read knowing of the other.
    """
    views = [[pig] for pig in pigs]
    pooled = list(pigs)
    for ways in _ROUNDS:
        for k in sorted(range(len(pigs)), key=lambda k: pigs[k].sigma):
            if not close and pooled[k].kinds.max() >= _PLAIN:
                continue
            other = pooled[1 - k] if close else None
            square = Square.round(pooled[k].box.intersection(Box(0, 0, *picture.size)))
            squares = [square.widened(scale)._replace(roll=roll) for scale, roll in ways]
            more = classifier.predict(picture, squares, other)
            views[k] += [v for v in more if v.is_pig > 0.5 and not (other and same_pig(v, other))]
            best = min(views[k], key=lambda view: view.sigma) if close else pigs[k]
            pooled[k] = pool(best, [view for view in views[k] if same_pig(best, view, 0.3)])
    return pooled


def pool(best: Prediction, views: Sequence[Prediction]) -> Prediction:
    """Several views of one pig as one, with the outline of the `best`.

    Where they disagree about a landmark, its spread grows.
    """
    weights = np.array([view.spreads for view in views])[..., None] ** -2.0
    seen = np.array([view.landmarks for view in views])
    landmarks = (weights * seen).sum(axis=0) / weights.sum(axis=0)
    scatter = np.square(seen - landmarks).sum(axis=2).mean(axis=0)
    return replace(
        best,
        joint=np.mean([view.joint for view in views], axis=0),
        cues=np.mean([view.cues for view in views], axis=0),
        up=np.mean([view.up for view in views], axis=0),
        axes=np.mean([view.axes for view in views], axis=0),
        landmarks=landmarks,
        spreads=np.sqrt(1 / weights.mean(axis=0)[:, 0] + scatter),
    )
