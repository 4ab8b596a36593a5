"""Cuts, dissolves and fades. `index` is of the last glimpse in `past` before a pig was there."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from vision.arrays import Floats
from vision.reading import Box
from vision.watching.changes import Change, grown, window
from vision.watching.glimpse import Glimpse
from vision.watching.likeness import likeness

_DISSOLVE = 0.8
"""Seconds."""
_GHOSTLY = 0.06


class Edits:
    """`past` ends with the present, and `change` compares a glimpse with that."""

    def __init__(self, past: Sequence[Glimpse], change: Callable[[Glimpse], Change]) -> None:
        self._past, self._now, self._change = past, past[-1], change

    def is_cut(self, box: Box, index: int) -> bool:
        """A cut or a fade changes everything in step, where a hand uncovers one thing at a time."""
        last, following = self._change(self._past[index]), self._change(self._past[index + 1])
        if last.share > 0.25 and following.share < 0.1 * last.share:
            return True
        if window(last.mask, box.scaled(self._now.scale)).mean() < 0.08 * 255:
            return False
        shape = self._steps(index)
        size = float(shape @ shape) + 1
        for offset in (1, -1, 2, -2, 3, -3):
            steps = self._steps(index + offset)
            whole = float(steps @ steps)
            if whole - float(steps @ shape) ** 2 / size > 0.12 * max(size, whole):
                return False
        return True

    def jumped(self, index: int, since: float) -> bool:
        """Whether a cut came just before, which the tracking then took for a move of the camera."""
        views = [then for then in self._past[max(0, index - 4) : index + 2] if then.time > since]
        shares = [Change(later, earlier).share for earlier, later in pairwise(views)]
        return any(
            during > 0.25 and max(before, after) < 0.1 * during
            for before, during, after in zip(shares, shares[1:], shares[2:], strict=False)
        )

    def faded_in(self, box: Box) -> bool:
        """Whether the place passed through blends of its old look and its new, as no pig can.

        The frames are not aligned, since a dissolve misleads the tracking.
        """
        small = grown(box, 0.15).scaled(self._now.scale)
        recent = (then for then in self._past if self._now.time - then.time < _DISSOLVE)
        views = np.array([window(then.pixels, small).ravel() for then in recent], np.float32)
        changes = views - views[-1]
        products = changes @ changes.T
        sizes = products.diagonal() + 1
        # Each row takes one view as the old look, and finds how much of it the later ones hold.
        shares = np.triu(products / sizes[:, None])
        unexplained = sizes / sizes[:, None] - shares**2
        blends = ((np.abs(shares - 0.5) < 0.3) & (unexplained < _GHOSTLY)).sum(axis=1)
        return bool((blends[sizes > 0.5 * sizes.max()] > 1).any())

    def went_blank(self, index: int) -> bool:
        """Whether the picture was black just before, or all of one colour that is not the table."""
        views = [each.pixels[::8, ::8] for each in self._past]
        now = views[-1].astype(float)
        black = min(max(view.mean() for view in views) / 4, 0.6 * now.mean())
        return any(
            then.mean() < black
            or (then.std(axis=(0, 1)).max() < 2 and np.median(np.abs(then - now)) > 15)
            for then in views[max(0, index - 5) : index + 1]
        )

    def redrew(self, box: Box, changed: Box, index: int) -> bool:
        """Whether a cut that `changed` one pig also changed the other, where a topple would not."""
        if self.went_blank(index):
            return True
        if not self.is_cut(changed, index):
            return False
        strengths = [np.linalg.norm(self._steps(index + offset)) for offset in range(-5, 5)]
        dissolved = sum(0.25 < each / max(strengths) < 0.8 for each in strengths) > 1
        earlier = next(then for then in self._past if self._now.time - then.time < 0.8)
        patch = self._now.patch(box)
        across, within = (
            1 - likeness(patch, self._now.patch(box, then)) for then in (earlier, self._past[-2])
        )
        mask = self._change(earlier).mask
        near = window(mask, grown(changed, 0.8).scaled(self._now.scale))
        elsewhere = np.count_nonzero(mask) - np.count_nonzero(near) > 0.04 * mask.size
        *drifts, jump = sorted(b.carry(box, a).distance(box) for a, b in pairwise(self._past[-12:]))
        jumped = jump > max(0.1 * box.side, 3 * max(drifts, default=0))
        return bool(dissolved or jumped or elsewhere or across > 0.03 + 4 * within)

    def _steps(self, index: int) -> Floats:
        then = self._past[min(max(index, 0), len(self._past) - 1)]
        return self._change(then).steps.ravel().astype(np.float32)
