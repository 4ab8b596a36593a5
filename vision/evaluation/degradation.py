"""Makes a photo look as a cheap webcam would see the same pigs from across the table."""

import zlib
from dataclasses import replace
from statistics import mean

import numpy as np
from PIL import Image

from vision.datasets import DatasetError, Example
from vision.pictures import Picture
from vision.pictures.annotate import to_jpeg
from vision.reading import Box

FRAME = 1280, 720
PIG_LENGTH = 64
NOISE = 4.0
"""The deviation in each channel, of 255."""
QUALITY = 70


def through_webcam(example: Example) -> tuple[Picture, Example]:
    """Shrunk, never enlarged, to pigs of PIG_LENGTH in the middle of the frame.

    The rest of the frame takes the colour of the photo's edge, as mirroring would add pigs.
    """
    boxes = [pig.box for pig in example.pigs if pig.box]
    if len(boxes) < len(example.pigs):
        raise DatasetError(f"{example.path}: shrinking needs boxes, and this dataset has none")
    picture = Picture.open(example.path)
    edges = np.array(boxes or [Box(0, 0, *picture.size)])
    span = Box(*edges[:, :2].min(axis=0), *edges[:, 2:].max(axis=0))
    scale = min(1, FRAME[0] / span.width, FRAME[1] / span.height)
    if boxes:
        scale = min(scale, PIG_LENGTH / mean(box.side for box in boxes))
    small = picture.fitted(max(1, round(max(picture.size) * scale)))
    x, y = (round(side / 2 - at * scale) for side, at in zip(FRAME, span.centre, strict=True))
    rim = np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]])
    frame = Image.new("RGB", FRAME, tuple(int(level) for level in np.median(rim, axis=0)))
    frame.paste(Image.fromarray(small), (x, y))
    random = np.random.default_rng(zlib.crc32(example.path.name.encode(errors="replace")))
    noisy = np.asarray(frame) + NOISE * random.standard_normal((*FRAME[::-1], 3), np.float32)
    moved = (Box(*(np.array(box.scaled(scale)) + np.array([x, y, x, y])).tolist()) for box in boxes)
    pigs = tuple(replace(pig, box=box) for pig, box in zip(example.pigs, moved, strict=True))
    jpeg = to_jpeg(noisy.round().clip(0, 255).astype(np.uint8), QUALITY)
    return Picture.from_bytes(jpeg), replace(example, pigs=pigs)
