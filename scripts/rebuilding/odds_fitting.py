"""Fits the chance that two pigs were thrown, on rendered games whose truth is known."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from films.marking import episode_at
from vision.cameras.video_file import VideoFile
from vision.common.arrays import Floats
from vision.networks.arrival import EVIDENCE, Arrival, evidence
from vision.watching.trace import TraceLine
from vision.watching.truth import Truth
from vision.watching.watcher import Watcher

SET_DOWN_SHARE = 1 / 6
"""Of the pairs that come to rest in play. The games have more, and are weighted to this."""
_PULL = 0.5
"""Towards no weight, so that a few games give a cautious fit."""

Example = tuple[Floats, bool]


def examples_in(video: Path, watcher: Watcher) -> Iterator[Example]:
    """The evidence of each pair that the watcher weighed, and whether it was thrown."""
    episodes = Truth.beside(video).acts
    arrivals: dict[int, Arrival] = {}
    lines: list[TraceLine] = []
    watcher.trace = lines.append
    with VideoFile(video) as film:
        for frame in iter(film.read, None):
            watcher.see(frame)
    watcher.finish()
    for line in lines:
        if line["type"] == "observation":
            arrivals |= {pig["id"]: Arrival(tuple(pig["arrival"].values())) for pig in line["pigs"]}
        elif "chance_thrown" in line and len(line["pigs"]) == 2:
            episode = episode_at(episodes, line["time_s"])
            yield evidence([arrivals[pig] for pig in line["pigs"]]), bool(episode.poses)


def fit_odds(examples: Iterable[Example]) -> bytes:
    """The file that `ThrowOdds` loads."""
    pairs = list(examples)
    rows = np.array([row for row, _ in pairs]).reshape(-1, EVIDENCE)
    thrown = np.array([truth for _, truth in pairs], bool)
    shares = np.where(thrown, 1 - SET_DOWN_SHARE, SET_DOWN_SHARE)
    weights = shares * len(thrown) / np.where(thrown, thrown.sum(), (~thrown).sum())

    def loss(fit: Floats) -> float:
        surprise = np.logaddexp(0, (1 - 2 * thrown) * (rows @ fit))
        return float(weights @ surprise + _PULL * np.square(fit[1:]).sum())

    fit = minimize(loss, np.zeros(EVIDENCE)).x.round(3).tolist()
    return f"{json.dumps({'weights': fit})}\n".encode()
