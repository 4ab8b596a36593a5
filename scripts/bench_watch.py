"""What watching a 720p, 30 fps game costs, beside stock ultralytics on every frame.

python scripts/bench_watch.py --throws 12 --hour 60
"""

import argparse
import itertools
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil

from films.encoding import write_video
from films.film import rendered_game
from films.moments import Act, Case
from vision.cameras.frame import Frame
from vision.cameras.video_file import VideoFile
from vision.common.cores import limit_threads_for_video
from vision.reader import PigReader
from vision.watching.events import Shown
from vision.watching.watcher import Watcher

SIZE, FPS = (1280, 720), 30


def frames(video: Path) -> Iterator[Frame]:
    with VideoFile(video) as source:
        yield from iter(source.read, None)


def processor_time(video: Path, watcher: Watcher | None) -> float:
    """Of all threads, decoding included."""
    began = time.process_time()
    for frame in frames(video):
        if watcher:
            watcher.see(frame)
    return time.process_time() - began


def delays(video: Path, acts: list[Act], reader: PigReader) -> list[float]:
    """As with a camera: frames that come while the watcher is busy are lost, but for the newest."""
    watcher, free_at, shown = Watcher(reader), 0.0, []
    for frame in frames(video):
        if frame.time + 1 / FPS <= free_at:
            continue
        began = time.perf_counter()
        events = watcher.see(frame)
        free_at = max(free_at, frame.time) + time.perf_counter() - began
        shown += [free_at for event in events if isinstance(event, Shown)]
    return [
        at - act.settled for act in acts for at in shown if act.start + 0.5 <= at < act.end + 0.5
    ]


def still_table(video: Path, reader: PigReader, seconds: int = 20) -> float:
    """The share of a core. The first half second, noise and all, is played over and over."""
    clip = list(itertools.islice(frames(video), FPS // 2))
    watcher = Watcher(reader)
    watcher.see(clip[0])
    began = time.process_time()
    for number in range(1, seconds * FPS):
        watcher.see(Frame(number / FPS, clip[number % len(clip)].bgr))
    return (time.process_time() - began) / seconds


def memory(video: Path, reader: PigReader, minutes: float) -> list[float]:
    """Resident megabytes after each round of the video, for so many minutes of it."""
    watcher, count, sizes = Watcher(reader), 0, []
    while count < minutes * 60 * FPS:
        for frame in frames(video):
            watcher.see(Frame(count / FPS, frame.bgr))
            count += 1
        sizes.append(psutil.Process().memory_info().rss / 1e6)
    return sizes


def stock(video: Path, most: int) -> float:
    """Processor seconds a frame. The network is untrained, which spares it some work on boxes."""
    os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")
    import torch
    from ultralytics import YOLO

    model = YOLO("yolo11n.yaml")
    model.add_callback("on_predict_start", lambda _: torch.set_num_threads(os.cpu_count() or 1))
    every = frames(video)
    model.predict(next(every).bgr, imgsz=640, device="cpu")
    began, count = time.process_time(), 0
    for frame in itertools.islice(every, most):
        model.predict(frame.bgr, imgsz=640, device="cpu")
        count += 1
    return (time.process_time() - began) / count


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--throws", type=int, default=12)
    parser.add_argument(
        "--hour", type=float, default=0, help="minutes of video for the memory test"
    )
    parser.add_argument("--stock-frames", type=int, default=100, help="0 leaves the baseline out")
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()
    reader = PigReader(options.model, limit_threads_for_video())
    with tempfile.TemporaryDirectory() as folder:
        video = Path(folder) / "game.mp4"
        kinds = itertools.cycle((Case.THROW, Case.THROW, Case.FROM_OUTSIDE, Case.ROCK))
        film = rendered_game(1, list(itertools.islice(kinds, options.throws)), size=SIZE, fps=FPS)
        write_video(video, film, FPS)
        length = film.acts[-1].end
        print(f"{options.throws} rendered throws in {length:.0f} s, on {os.cpu_count()} cores")

        waits = delays(video, film.acts, reader)
        median, slow = 1000 * np.percentile(waits or [np.nan], (50, 95))
        print(f"settled to score: median {median:.0f} ms, 95% {slow:.0f} ms, of {len(waits)} shown")
        print(f"a still table: {still_table(video, reader):.1%} of a core beyond decoding")
        ours, decoding = processor_time(video, Watcher(reader)), processor_time(video, None)
        print(f"processor time: {ours:.1f} s, of which decoding {decoding:.1f} s")
        if options.hour:
            sizes = memory(video, reader, options.hour)
            first, most, last = sizes[0], max(sizes), sizes[-1]
            print(
                f"memory: {first:.0f} MB after one round, {most:.0f} at most, {last:.0f} at the end"
            )
        if options.stock_frames:
            theirs = stock(video, options.stock_frames) * length * FPS
            print(f"stock, scaled up from {options.stock_frames} frames: {theirs:.0f} s")
            print(f"{theirs / ours:.1f} times less processor time")


if __name__ == "__main__":
    main()
