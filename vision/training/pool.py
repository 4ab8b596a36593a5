"""Rendering and physics cost as much as learning, so what they make is used a few times."""

from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

from vision.synth.studio import Rng

_CAPACITY = 4000
Made = TypeVar("Made")


class Pool(Generic[Made]):
    def __init__(self, make: Callable[[Rng], Made], uses: float, least: int = 150) -> None:
        """Until it holds `least`, reuse is rarer, or one batch would hold copies."""
        self._make, self._uses, self._least = make, uses, least
        self._made: deque[Made] = deque(maxlen=_CAPACITY)

    def draw(self, rng: Rng) -> Made:
        if rng.random() > max(1 / self._uses, 1 - len(self._made) / self._least):
            return self._made[rng.integers(len(self._made))]
        self._made.append(self._make(rng))
        return self._made[-1]
