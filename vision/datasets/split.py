"""Holds some examples out, keeping near-duplicates on one side."""

import random
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from vision.datasets.example import DatasetError, Example
from vision.pictures import Picture, PictureError
from vision.pictures.batch import in_order
from vision.pictures.fingerprints import Fingerprint, FingerprintIndex

FEWEST_SCENES = 8
"""With fewer different scenes of pigs, all of them are needed for learning."""

_SHARE, _MOST_HELD = 0.25, 60
_BURST_SECONDS = 1.0
# Roboflow's augmented copies of one photo, and the frames of one clip.
_FAMILY = re.compile(r"(.+?)[_ -]?frame[_ -]?\d+.*|(.+)\.rf\.\w+", re.IGNORECASE)


class Split(NamedTuple):
    train: list[Example]
    held_out: list[Example]


def hold_out(examples: Sequence[Example]) -> Split:
    """About a quarter, never a pose's last scene, the same on every run. Raises DatasetError."""
    every = scenes(examples)
    with_pigs = [scene for scene in every if any(example.pigs for example in scene)]
    if len(with_pigs) < FEWEST_SCENES:
        return Split(list(examples), [])
    random.Random(0).shuffle(with_pigs)
    left = Counter(kind for scene in with_pigs for kind in _kinds(scene))
    taken: Counter[Hashable] = Counter()
    wanted = min(_MOST_HELD, round(_SHARE * sum(map(len, with_pigs))))
    held: list[Example] = []
    while len(held) < wanted:
        spare = [scene for scene in with_pigs if all(left[kind] > 1 for kind in _kinds(scene))]
        if not spare:
            break
        scene = min(
            spare,
            key=lambda scene: (len(scene) > 2 * wanted, max(taken[k] for k in _kinds(scene))),
        )
        with_pigs.remove(scene)
        left.subtract(_kinds(scene))
        taken.update(_kinds(scene))
        held += scene
    out = set(held)
    return Split([example for example in examples if example not in out], held)


def scenes(examples: Sequence[Example]) -> list[list[Example]]:
    """Gathers the examples that show the same pigs lying the same way. Raises DatasetError."""
    leaders = list(range(len(examples)))

    def leader(number: int) -> int:
        while leaders[number] != number:
            leaders[number] = leaders[leaders[number]]
            number = leaders[number]
        return number

    for one, other in _links(examples):
        leaders[leader(one)] = leader(other)
    gathered: dict[int, list[Example]] = {}
    for number, example in enumerate(examples):
        gathered.setdefault(leader(number), []).append(example)
    return list(gathered.values())


def family_of(example: Example) -> str:
    """Its group, or the clip or source photo that its name gives away."""
    named = _FAMILY.fullmatch(example.path.stem)
    return example.group or (named[1] or named[2] if named else "")


def _links(examples: Sequence[Example]) -> Iterator[tuple[int, int]]:
    index, times = FingerprintIndex(), []
    families: dict[str, int] = {}
    for number, (fingerprint, taken) in enumerate(in_order(_fingerprint, examples)):
        yield from ((number, match) for match in index.matches(fingerprint))
        index.add(fingerprint)
        if family := family_of(examples[number]):
            yield number, families.setdefault(family, number)
        if taken:
            times.append((taken.replace(tzinfo=None), number))
    for (before, one), (after, other) in pairwise(sorted(times)):
        close = (after - before).total_seconds() <= _BURST_SECONDS
        if close and _kinds([examples[one]]) == _kinds([examples[other]]):
            yield one, other


def _fingerprint(example: Example) -> tuple[Fingerprint, datetime | None]:
    try:
        picture = Picture.open(example.path)
        return Fingerprint.of(picture, [pig.box for pig in example.pigs if pig.box]), picture.taken
    except PictureError as error:
        raise DatasetError(f"{example.path}: {error}") from error


def _kinds(scene: Sequence[Example]) -> set[Hashable]:
    return {pig.pose for example in scene for pig in example.pigs}
