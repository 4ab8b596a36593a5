"""What averaging frames is worth in evening light."""

import runpy
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from films.encoding import write_video
from measuring.common import scratch
from measuring.inputs import frames_of
from scorer.photos.evaluation import worth
from vision.cameras.frame import Frame
from vision.common.arrays import Pixels
from vision.datasets import Example, LabelledPig
from vision.evaluation.matching import PictureResult, compare
from vision.evaluation.report import Report
from vision.pictures import Picture
from vision.reader import PigReader
from vision.reading import Box, Pose
from vision.watching.averaging import mean_picture, mean_round
from vision.watching.tuning import Tuning

FPS = 15


def noisy(rgb: Pixels, noise: float, seed: int) -> Iterator[Frame]:
    """The tool's own noise."""
    rng = np.random.default_rng(seed)
    for number in range(Tuning.averaged_frames):
        grain = cv2.GaussianBlur(rng.standard_normal(rgb.shape, np.float32), (0, 0), 0.6)
        bgr = (rgb[..., ::-1] + 2 * noise * grain).clip(0, 255).astype(np.uint8)
        yield Frame(number / FPS, bgr)


def clips(tool: Path, work: Path) -> Iterator[tuple[Example, list[Frame]]]:
    webcam = runpy.run_path(str(tool))
    evening, still, video = webcam["WEBCAMS"]["evening"], work / "a.png", work / "a.mp4"
    for seed, (_, photo, poses, _, boxes) in enumerate(webcam["photos"]()):
        placed = webcam["webcam"](photo, boxes, still, seed, **evening | {"noise": 0})
        picture = Picture.open(still)
        pigs = (
            LabelledPig(None if pose == "unknown" else Pose(pose), Box(*box * (picture.size * 2)))
            for pose, box in zip(poses, placed, strict=False)
        )
        write_video(video, noisy(picture.pixels(), evening["noise"], seed), FPS)
        yield Example(photo, tuple(pigs)), list(frames_of(video))


def evening(tool: Path) -> None:
    """One frame against the frames' mean. TOOL is poor_webcam.py, which is not in this repository.

    Each of its evening pictures becomes half a second of H.264 with fresh noise in every frame,
    which is then searched and read as the watcher does with pigs at rest.
    """
    reader, single, averaged = PigReader(), list[PictureResult](), list[PictureResult]()
    for example, frames in clips(tool, scratch()):
        single.append(compare(example, reader.read(frames[-1].rgb()), worth))
        boxes = reader.find(mean_picture(frames))
        averaged.append(compare(example, reader.read_at(mean_round(frames, boxes), boxes), worth))
    for name, results in ("one frame", single), ("the frames averaged", averaged):
        print(f"{name}: {Report(results).errors} errors in {len(results)} clips")
