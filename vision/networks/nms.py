"""Non-maximum suppression, for our detector and for stock ones."""

from collections.abc import Iterable, Sequence

import cv2


def nms(
    boxes: Iterable[Sequence[float]], scores: Sequence[float], iou: float, least: float = 0.0
) -> list[int]:
    """The indices of boxes that score over `least` and repeat no better one, best first.

    A box is left, top, right, bottom. It repeats one that it overlaps by more than `iou`.
    """
    rectangles = [(left, top, right - left, bottom - top) for left, top, right, bottom in boxes]
    return list(cv2.dnn.NMSBoxes(rectangles, scores, least, iou))
