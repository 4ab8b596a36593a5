"""What watching a game costs, at 720p and 30 frames a second."""

import itertools
import os
import time
from pathlib import Path

import numpy as np
import psutil

from films.encoding import write_video
from films.film import rendered_game
from films.moments import Act, Case
from measuring.baseline import stock_predictor
from measuring.common import scratch
from measuring.inputs import frames_of
from vision.cameras.frame import Frame
from vision.common.cores import limit_threads_for_video
from vision.reader import PigReader
from vision.watching.events import Shown
from vision.watching.watcher import Watcher

SIZE, FPS = (1280, 720), 30


def video_speed(
    throws: int = 100, minutes: float = 60, stock_frames: int = 60, model: Path | None = None
) -> None:
    """A rendered game, beside stock ultralytics on every frame.

    The memory is followed for --minutes of video. 0 leaves that out, and so for --stock-frames.
    """
    reader, video = PigReader(model, limit_threads_for_video()), scratch() / "game.mp4"
    kinds = itertools.cycle((Case.THROW, Case.THROW, Case.FROM_OUTSIDE, Case.ROCK))
    film = rendered_game(1, list(itertools.islice(kinds, throws)), size=SIZE, fps=FPS)
    write_video(video, film, FPS)
    length = film.acts[-1].end
    print(f"{throws} rendered throws in {length:.0f} s, on {os.cpu_count()} cores")

    waits = delays(video, film.acts, reader)
    median, slow = 1000 * np.percentile(waits or [np.nan], (50, 95))
    print(f"settled to score: median {median:.0f} ms, 95% {slow:.0f} ms, of {len(waits)} shown")
    print(f"a still table: {still_table(video, reader):.1%} of a core beyond decoding")
    ours, decoding = processor_time(video, Watcher(reader)), processor_time(video, None)
    print(f"processor time: {ours:.1f} s, of which decoding {decoding:.1f} s")
    if sizes := memory(video, reader, minutes):
        first, most, last = sizes[0], max(sizes), sizes[-1]
        print(f"memory: {first:.0f} MB after one round, {most:.0f} at most, {last:.0f} at the end")
    if stock_frames:
        theirs = stock(video, stock_frames) * length * FPS
        print(f"stock, scaled up from {stock_frames} frames: {theirs:.0f} s")
        print(f"{theirs / ours:.1f} times less processor time")


def processor_time(video: Path, watcher: Watcher | None) -> float:
    """Of all threads, decoding included."""
    began = time.process_time()
    for frame in frames_of(video):
        if watcher:
            watcher.see(frame)
    return time.process_time() - began


def delays(video: Path, acts: list[Act], reader: PigReader) -> list[float]:
    """As with a camera: frames that come while the watcher is busy are lost, but for the newest."""
    watcher, free_at, shown = Watcher(reader), 0.0, []
    for frame in frames_of(video):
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
    clip = list(itertools.islice(frames_of(video), FPS // 2))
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
        for frame in frames_of(video):
            watcher.see(Frame(count / FPS, frame.bgr))
            count += 1
        sizes.append(psutil.Process().memory_info().rss / 1e6)
    return sizes


def stock(video: Path, most: int) -> float:
    """Processor seconds a frame."""
    predict, frames = stock_predictor(), frames_of(video)
    predict(next(frames).bgr)
    began, count = time.process_time(), 0
    for frame in itertools.islice(frames, most):
        predict(frame.bgr)
        count += 1
    return (time.process_time() - began) / count
