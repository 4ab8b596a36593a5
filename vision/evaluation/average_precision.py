"""COCO's mean average precision, with the matching and interpolation of `yolo val`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from vision.common.arrays import Floats, Mask
from vision.datasets import LabelledPig
from vision.reading import Box, Pose

IOUS = tuple(percent / 100 for percent in range(50, 100, 5))
_RECALLS = np.linspace(0, 1, 101)

Prediction = tuple[Box, Pose, float]


class MatchedBoxes(NamedTuple):
    """All that average precision needs to know of one picture."""

    truths: tuple[Pose, ...]
    poses: tuple[Pose, ...]
    scores: Floats
    hits: Mask
    """For each prediction, whether it is right at each of IOUS."""


def match_boxes(
    truths: Sequence[LabelledPig], predictions: Iterable[Prediction]
) -> MatchedBoxes | None:
    """None unless every pig has a box. Predictions on a pig of unknown pose are passed over."""
    if not all(pig.box for pig in truths):
        return None
    posed = [(pig.box, pig.pose) for pig in truths if pig.box and pig.pose]
    unknown = [pig.box for pig in truths if pig.box and not pig.pose]
    taken: list[set[int]] = [set() for _ in IOUS]
    poses, scores, hits = [], [], []
    for box, pose, score in sorted(predictions, key=lambda one: -one[2]):
        overlaps = [(box.iou(at), k) for k, (at, true) in enumerate(posed) if true is pose]
        row = []
        for least, claimed in zip(IOUS, taken, strict=True):
            overlap, best = max((one for one in overlaps if one[1] not in claimed), default=(0, 0))
            row.append(overlap >= least)
            if overlap >= least:
                claimed.add(best)
        if any(row) or not any(box.iou(other) >= IOUS[0] for other in unknown):
            poses.append(pose)
            scores.append(score)
            hits.append(row)
    table = np.array(hits, bool).reshape(-1, len(IOUS))
    return MatchedBoxes(tuple(pose for _, pose in posed), tuple(poses), np.array(scores), table)


def average_precisions(pictures: Sequence[MatchedBoxes]) -> dict[Pose, Floats]:
    """At each of IOUS, for the poses that the truth holds."""
    counts = Counter(pose for picture in pictures for pose in picture.truths)
    if not counts:
        return {}
    order = np.argsort(-np.concatenate([picture.scores for picture in pictures]), kind="stable")
    poses = np.array([pose for picture in pictures for pose in picture.poses], str)[order]
    hits = np.concatenate([picture.hits for picture in pictures])[order]
    return {
        pose: np.array([_area(column, counts[pose]) for column in hits[poses == pose].T])
        for pose in Pose
        if counts[pose]
    }


def _area(hits: Mask, truths: int) -> float:
    """Under the envelope of the precision-recall curve. A flawless one has 0.995."""
    if not hits.any():
        return 0.0
    right = hits.cumsum()
    recall, precision = right / truths, right / np.arange(1, len(hits) + 1)
    envelope = np.maximum.accumulate(precision[::-1])[::-1]
    curve = np.interp(_RECALLS, np.r_[0, recall, recall[-1], 1], np.r_[1, envelope, 0, 0])
    return float(np.mean((curve[:-1] + curve[1:]) / 2))
