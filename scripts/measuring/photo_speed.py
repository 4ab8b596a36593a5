"""Speed and memory on photos. `--source` is a folder of photos, in place of rendered ones."""

import os
import shutil
import statistics
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from PIL import Image

from measuring.baseline import stock_predictor
from measuring.common import Run, heading, milliseconds, row, run_module, scratch, swineherd
from scorer import PhotoScorer
from vision.pictures import Picture, find_pictures
from vision.synth.sets import write_set

_SCENES = 24
_TWELVE_MEGAPIXELS = 4608, 2592
_SCORE = "score", "--format", "jsonl"


def photo_speed(photos: int = 100, source: Path | None = None) -> None:
    """Scoring photos with the cache off, beside stock ultralytics. Both get every core."""
    os.environ["OMP_NUM_THREADS"] = str(os.cpu_count())
    frames = _rendered(photos)
    originals = _originals(source, frames, photos)

    def both(count: int) -> tuple[Run, Run]:
        folder = _fill(scratch(), originals, range(count))
        return swineherd(*_SCORE, "--no-cache", folder), run_module("measuring.baseline", folder)

    both(1)  # To warm up.
    runs = both(photos)
    # Each side has a fresh process, where nothing else has started threads.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        each = list(pool.map(partial(_median_time, frames), (False, True)))
    heading("work", "Swineherd", "stock", "ratio")
    for title, (ours, theirs) in (
        ("a 720p picture, pixels to throw, ms", each),
        ("the folder of photos, whole process, s", [run.seconds for run in runs]),
        ("start to first result, s", [run.first_line_at for run in runs]),
        ("peak memory, MB", [run.peak_megabytes for run in runs]),
    ):
        row(title, f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}")


def cache(photos: int = 1000, source: Path | None = None) -> None:
    """Scoring a folder of photos, then again, and again with a few more."""
    originals = _originals(source, [] if source else _rendered(photos), photos)
    folder, added = _fill(scratch(), originals, range(photos)), max(1, photos // 100)
    swineherd(*_SCORE, "--no-cache", originals[0])  # To warm up.
    runs = {title: swineherd(*_SCORE, folder) for title in ("first", "second")}
    _fill(folder, originals, range(photos, photos + added))
    runs[f"with {added} added"] = swineherd(*_SCORE, folder)
    heading("run", "whole process, s", "of the first", "peak memory, MB")
    for title, run in runs.items():
        share = run.seconds / runs["first"].seconds
        row(title, f"{run.seconds:.2f}", f"{share:.1%}", f"{run.peak_megabytes:.0f}")


def _rendered(most: int) -> list[Path]:
    """Frames of 720p."""
    write_set(folder := scratch(), "scattered", min(most, _SCENES), seed=8)
    return sorted(folder.glob("*.jpg"))


def _originals(source: Path | None, frames: list[Path], count: int) -> list[Path]:
    photos = list(find_pictures(source)) if source else [_enlarged(frame) for frame in frames]
    size = statistics.mean(photo.stat().st_size for photo in photos) / 1e6
    print(f"{count} photos of {size:.1f} MB each, {os.cpu_count()} cores")
    return photos


def _enlarged(frame: Path) -> Path:
    """With the grain that makes a phone's files large."""
    grain = np.random.default_rng(0).integers(-4, 5, (*_TWELVE_MEGAPIXELS[::-1], 1), np.int16)
    large = np.asarray(Image.open(frame).resize(_TWELVE_MEGAPIXELS, Image.Resampling.BICUBIC))
    photo = frame.with_stem(f"large_{frame.stem}")
    Image.fromarray((large + grain).clip(0, 255).astype(np.uint8)).save(photo, quality=92)
    return photo


def _fill(folder: Path, photos: list[Path], numbers: range) -> Path:
    """Each copy ends in its own number, as the cache would know equal files for one."""
    for number in numbers:
        photo = photos[number % len(photos)]
        name = folder / f"IMG_{number:05}{photo.suffix}"
        name.write_bytes(photo.read_bytes() + str(number).encode())
        shutil.copystat(photo, name)
    return folder


def _median_time(frames: list[Path], stock: bool) -> float:
    """In milliseconds, of three rounds after one to warm up."""
    read = stock_predictor() if stock else PhotoScorer().score
    times = [milliseconds(read, Picture.open(file).pixels()) for file in frames * 4]
    return statistics.median(times[len(frames) :])
