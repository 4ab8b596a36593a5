"""Rendering costs as much as learning, so each scene is used a few times, cut afresh."""

from collections.abc import Callable

from vision.synth.studio import Rng
from vision.training.scenes import Scene

_CAPACITY = 1200


class Pool:
    def __init__(self, render: Callable[[Rng], Scene], uses: float) -> None:
        self._render, self._uses = render, uses
        self._scenes: list[Scene] = []

    def draw(self, rng: Rng) -> Scene:
        # While the pool is small, reuse would put copies of a scene in one batch.
        if rng.random() > max(1 / self._uses, 1 - len(self._scenes) / 150):
            return self._scenes[rng.integers(len(self._scenes))]
        scene = self._render(rng)
        self._scenes = [*self._scenes[-_CAPACITY:], scene]
        return scene
