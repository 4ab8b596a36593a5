"""Rendered scenes on disk, so that every run and every comparison learns from the same ones.

A shard is a ZIP file. Scene 7 is `7.jpg`, its truth `7.json`, and its pigs' masks `7.0.png` on.
"""

import io
import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import cv2
import numpy as np

from vision.common.arrays import Pixels
from vision.common.atomic import write_atomically
from vision.networks.heads import Cue
from vision.reading import Box
from vision.synth.sensor import swapped
from vision.synth.studio import Rng
from vision.training.scenes import Scene, Solid, Subject

# Colour is kept at full resolution: blurring it is for the models of cameras to decide.
_JPEG = (
    *(cv2.IMWRITE_JPEG_QUALITY, 96),
    *(cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444),
)


def write_shard(file: Path, scenes: Iterable[Scene]) -> None:
    content = io.BytesIO()
    with ZipFile(content, "w") as shard:
        for number, scene in enumerate(scenes):
            fields = asdict(scene)
            shard.writestr(f"{number}.jpg", _encoded(".jpg", swapped(fields.pop("pixels")), _JPEG))
            for k, pig in enumerate(fields["subjects"]):
                if pig["solid"]:
                    shard.writestr(f"{number}.{k}.png", _encoded(".png", pig["solid"].pop("mask")))
            truth = json.dumps(fields, default=lambda array: array.tolist())
            shard.writestr(f"{number}.json", truth)
    write_atomically(file, content.getvalue())


class Shards:
    """A `Source` of scenes. It can be sent to a data loader's workers."""

    def __init__(self, files: Sequence[Path], each: int) -> None:
        self._files, self._each = files, each

    def draw(self, rng: Rng) -> Scene:
        which, number = divmod(int(rng.integers(len(self._files) * self._each)), self._each)
        shard = _opened(self._files[which], os.getpid())

        def picture(name: str, mode: int) -> Pixels:
            return np.asarray(cv2.imdecode(np.frombuffer(shard.read(name), np.uint8), mode))

        def subject(k: int, pig: dict[str, Any]) -> Subject:
            solid = pig["solid"] and Solid(
                **{name: np.array(value) for name, value in pig["solid"].items()},
                mask=picture(f"{number}.{k}.png", cv2.IMREAD_GRAYSCALE),
            )
            cue = None if pig["cue"] is None else Cue(pig["cue"])
            return Subject(Box(*pig["box"]), pig["kind"], cue, solid, pig["shown"])

        fields = json.loads(shard.read(f"{number}.json"))
        subjects = tuple(subject(k, pig) for k, pig in enumerate(fields.pop("subjects")))
        pixels = swapped(picture(f"{number}.jpg", cv2.IMREAD_COLOR))
        return Scene(pixels, subjects, **fields)


@cache
def _opened(file: Path, _process: int) -> ZipFile:
    """Once in each process: forked workers would share the place in an open file."""
    return ZipFile(file)


def _encoded(kind: str, pixels: Pixels, settings: Sequence[int] = ()) -> bytes:
    return cv2.imencode(kind, pixels, settings)[1].tobytes()
