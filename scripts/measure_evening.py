"""What averaging frames is worth in evening light, beside reading a single frame.

TOOL is poor_webcam.py. Each of its evening pictures becomes half a second of H.264 with fresh noise
in every frame, which is then searched and read as the watcher does with pigs at rest.
"""

import argparse
import runpy
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from films.encoding import write_video
from scorer.photos.evaluation import worth
from vision.cameras.frame import Frame
from vision.cameras.video_file import VideoFile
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


def clips(tool: Path, scratch: Path) -> Iterator[tuple[Example, list[Frame]]]:
    webcam = runpy.run_path(str(tool))
    evening, still, video = webcam["WEBCAMS"]["evening"], scratch / "a.png", scratch / "a.mp4"
    for seed, (_, photo, poses, _, boxes) in enumerate(webcam["photos"]()):
        placed = webcam["webcam"](photo, boxes, still, seed, **evening | {"noise": 0})
        picture = Picture.open(still)
        pigs = (
            LabelledPig(None if pose == "unknown" else Pose(pose), Box(*box * (picture.size * 2)))
            for pose, box in zip(poses, placed, strict=False)
        )
        write_video(video, noisy(picture.pixels(), evening["noise"], seed), FPS)
        with VideoFile(video) as source:
            yield Example(photo, tuple(pigs)), list(iter(source.read, None))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path, metavar="TOOL")
    reader, single, averaged = PigReader(), list[PictureResult](), list[PictureResult]()
    with tempfile.TemporaryDirectory() as scratch:
        for example, frames in clips(parser.parse_args().tool, Path(scratch)):
            single.append(compare(example, reader.read(frames[-1].rgb()), worth))
            boxes = reader.find(mean_picture(frames))
            reading = reader.read_at(mean_round(frames, boxes), boxes)
            averaged.append(compare(example, reading, worth))
    for name, results in ("one frame", single), ("the frames averaged", averaged):
        print(f"{name}: {Report(results).errors} errors in {len(results)} clips")


if __name__ == "__main__":
    main()
