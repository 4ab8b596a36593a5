"""Speed and memory on photos, beside ultralytics' `predict` with YOLO11n at 640.

The stock network is built from its yaml, with random weights: the same work for each picture,
less the little that detections would add. Both sides get every core. Needs the train extra.
Swineherd's cache is off, but for `--cache`, which times a second run beside the first.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

SCENES = 24
TWELVE_MEGAPIXELS = 4608, 2592
SCORE = "-m", "scorer", "score", "--format", "jsonl"


@dataclass(frozen=True)
class Run:
    times: list[float]
    """When each line of output came."""
    seconds: float
    megabytes: float
    last_line: str


def run(command: list[str], home: Path) -> Run:
    settings = {
        "SWINEHERD_HOME": str(home),
        "YOLO_CONFIG_DIR": str(home),
        "YOLO_OFFLINE": "1",
        "YOLO_AUTOINSTALL": "0",
        "YOLO_VERBOSE": "0",
        "OMP_NUM_THREADS": str(os.cpu_count()),
    }
    peak, times, line, began = 0, [], "", time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *command],
        stdout=subprocess.PIPE,
        text=True,
        cwd=ROOT,
        env=os.environ | settings,
    ) as child:

        def watch_memory() -> None:
            nonlocal peak
            with suppress(psutil.Error, OSError):
                while child.returncode is None:
                    peak = max(peak, peak_memory(child.pid))
                    time.sleep(0.05)

        threading.Thread(target=watch_memory, daemon=True).start()
        for line in child.stdout or ():  # noqa: B007 - the last one is kept.
            times.append(time.perf_counter() - began)
    if child.returncode:
        raise SystemExit(f"{command} failed")
    return Run(times, time.perf_counter() - began, peak / 1e6, line)


def peak_memory(pid: int) -> int:
    """Linux and Windows keep the high-water mark; elsewhere, sampling may miss a spike."""
    if (status := Path(f"/proc/{pid}/status")).exists():
        marks = [line for line in status.read_text().splitlines() if line.startswith("VmHWM")]
        return int(marks[0].split()[1]) * 1024 if marks else 0
    memory = psutil.Process(pid).memory_info()
    return int(getattr(memory, "peak_wset", memory.rss))


def make_pictures(work: Path, scenes: int) -> list[Path]:
    """720p frames, and the same enlarged, with the grain that makes a phone's files large."""
    import numpy as np
    from PIL import Image

    from vision.synth.sets import write_set

    write_set(work / "frames", "scattered", scenes, seed=8)
    grain = np.random.default_rng(0).integers(-4, 5, (*TWELVE_MEGAPIXELS[::-1], 1), np.int16)
    photos = []
    for frame in sorted((work / "frames").glob("*.jpg")):
        large = np.asarray(Image.open(frame).resize(TWELVE_MEGAPIXELS, Image.Resampling.BICUBIC))
        photos.append(work / frame.name)
        Image.fromarray((large + grain).clip(0, 255).astype(np.uint8)).save(photos[-1], quality=92)
    return photos


def fill(folder: Path, photos: list[Path], count: int) -> Path:
    folder.mkdir()
    for number in range(count):
        photo = photos[number % len(photos)]
        name = folder / f"IMG_{number:05}{photo.suffix}"
        try:
            name.hardlink_to(photo)
        except OSError:
            shutil.copyfile(photo, name)
    return folder


def fill_unlike(folder: Path, photos: list[Path], numbers: range) -> None:
    """Each copy ends in its own number, as the cache would know equal files for one."""
    folder.mkdir(exist_ok=True)
    for number in numbers:
        photo = photos[number % len(photos)]
        name = folder / f"IMG_{number:05}{photo.suffix}"
        name.write_bytes(photo.read_bytes() + str(number).encode())
        shutil.copystat(photo, name)


def stock(source: Path, frames: bool) -> None:
    import torch
    from ultralytics import YOLO

    model = YOLO("yolo11n.yaml")
    # Left alone, it keeps one core idle.
    model.add_callback("on_predict_start", lambda _: torch.set_num_threads(os.cpu_count() or 1))
    if frames:
        time_frames(source, lambda pixels: model.predict(pixels, imgsz=640, device="cpu"))
    else:
        for result in model.predict(source, imgsz=640, device="cpu", stream=True):
            print(result.path, flush=True)


def time_frames(folder: Path, work: Callable[..., object]) -> None:
    """Prints the median, in milliseconds, of three rounds after one to warm up."""
    from vision.pictures import Picture, find_pictures

    frames = [Picture.open(file).pixels() for file in find_pictures(folder)]
    times = []
    for frame in frames * 4:
        began = time.perf_counter()
        work(frame)
        times.append(time.perf_counter() - began)
    print(1000 * statistics.median(times[len(frames) :]))


def compare(count: int, flat: list[int], source: Path | None) -> None:
    from vision.pictures import find_pictures

    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        photos = make_pictures(work, min(count, SCENES))
        photos = list(find_pictures(source)) if source else photos
        score = [*SCORE, "--no-cache"]

        def both(ours: list[str], theirs: str, folder: Path) -> tuple[Run, Run]:
            return run([*ours, str(folder)], work), run([__file__, theirs, str(folder)], work)

        both(score, "--stock", fill(work / "warm-up", photos, 1))
        frames = both([__file__, "--our-frames"], "--stock-frames", work / "frames")
        batch = both(score, "--stock", fill(work / "photos", photos, count))
        size = statistics.mean(photo.stat().st_size for photo in photos) / 1e6
        print(f"{count} photos of {size:.1f} MB each, {os.cpu_count()} cores\n")
        print("| work | Swineherd | stock | ratio |\n|---|---|---|---|")
        for title, unit, (ours, theirs) in (
            ("a 720p picture, pixels to throw", "ms", [float(r.last_line) for r in frames]),
            ("the folder of photos, whole process", "s", [r.seconds for r in batch]),
            ("start to first result", "s", [r.times[0] for r in batch]),
            ("peak memory", "MB", [r.megabytes for r in batch]),
        ):
            cells = (f"{value:.{2 if unit == 's' else 0}f} {unit}" for value in (ours, theirs))
            print("|", title, "|", " | ".join(cells), f"| {theirs / ours:.1f} |")
        if flat:
            print("\n| photos | ms for each | peak MB |\n|---|---|---|")
        for size in flat:
            long = run([*score, str(fill(work / f"flat-{size}", photos, size))], work)
            print(f"| {size} | {1000 * long.seconds / size:.1f} | {long.megabytes:.0f} |")


def compare_runs(count: int, source: Path | None) -> None:
    from vision.pictures import find_pictures

    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        photos = list(find_pictures(source)) if source else make_pictures(work, min(count, SCENES))
        fill_unlike(folder := work / "photos", photos, range(count))
        run([*SCORE, "--no-cache", str(photos[0])], work)
        runs = {title: run([*SCORE, str(folder)], work) for title in ("first", "second")}
        added = max(1, count // 100)
        fill_unlike(folder, photos, range(count, count + added))
        runs[f"with {added} added"] = run([*SCORE, str(folder)], work)
        size = statistics.mean(photo.stat().st_size for photo in photos) / 1e6
        print(f"{count} photos of {size:.1f} MB each, {os.cpu_count()} cores\n")
        print("| run | whole process | of the first |\n|---|---|---|")
        for title, one in runs.items():
            print(f"| {title} | {one.seconds:.2f} s | {one.seconds / runs['first'].seconds:.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=200, help="how many both sides read")
    parser.add_argument("--flat", type=int, nargs="*", default=[], help="more batches, ours only")
    parser.add_argument("--cache", type=int, metavar="N", help="only time reruns over N photos")
    parser.add_argument("--source", type=Path, help="a folder of photos in place of rendered ones")
    for child in ("--stock", "--stock-frames", "--our-frames"):
        parser.add_argument(child, type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.stock or options.stock_frames:
        stock(options.stock or options.stock_frames, frames=bool(options.stock_frames))
    elif options.our_frames:
        from scorer import PhotoScorer

        scorer = PhotoScorer()
        time_frames(options.our_frames, lambda pixels: scorer.score(pixels).throw)
    elif options.cache:
        compare_runs(options.cache, options.source)
    else:
        compare(options.photos, options.flat, options.source)


if __name__ == "__main__":
    main()
