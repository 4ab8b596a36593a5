"""The time and memory that `swineherd game --video` takes, beside only decoding the same file.

    python scripts/bench_recorded_game.py --minutes 10

The recording is the demo, enlarged to 1080p at 30 frames a second and repeated.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import psutil

from vision.cameras.video_file import VideoFile
from vision.common.bundled import bundled

FPS = 30


def enlarge(source: Path, file: Path) -> float:
    """Returns the length in seconds."""
    count = 0
    with av.open(str(source)) as given, av.open(str(file), "w") as output:
        stream = output.add_stream("libx264", FPS, {"preset": "veryfast", "bf": "0"})
        assert isinstance(stream, av.VideoStream)
        stream.codec_context.width, stream.codec_context.height = 1920, 1080
        for frame in given.decode(video=0):
            large, seconds = frame.reformat(1920, 1080), frame.time or 0.0
            large.pict_type = av.video.frame.PictureType.NONE
            while count <= seconds * FPS + 0.5:
                large.pts, large.time_base = count, Fraction(1, FPS)
                output.mux(stream.encode(large))
                count += 1
        output.mux(stream.encode(None))
    return count / FPS


def repeat(source: Path, file: Path, times: int) -> None:
    with av.open(str(file), "w") as output:
        for number in range(times):
            with av.open(str(source)) as given:
                if number == 0:
                    stream = output.add_stream_from_template(given.streams.video[0])
                shift = number * (given.streams.video[0].duration or 0)
                for packet in given.demux(video=0):
                    if packet.pts is not None:
                        packet.pts = packet.dts = packet.pts + shift
                        packet.stream = stream
                        output.mux(packet)


def decoding_time(file: Path) -> float:
    began = time.perf_counter()
    with VideoFile(file) as video:
        while video.read():
            pass
    return time.perf_counter() - began


def score(file: Path, options: list[str]) -> tuple[float, list[float]]:
    """Seconds, and the most megabytes in use during each fifth of them."""
    command = [sys.executable, "-m", "scorer", "game", "--players", "A,B", "--target", "1000000"]
    command += ["--unsure", "guess", "--video", str(file), *options]
    home = os.environ | {"SWINEHERD_HOME": str(file.parent)}
    began, memory = time.perf_counter(), []
    with subprocess.Popen(command, env=home, stdout=subprocess.DEVNULL) as child:
        process = psutil.Process(child.pid)
        while child.poll() is None:
            memory.append(process.memory_info().rss / 1e6)
            time.sleep(0.2)
    if child.returncode:
        sys.exit(f"the game ended with status {child.returncode}")
    return time.perf_counter() - began, [max(part) for part in np.array_split(memory, 5)]


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--source", type=Path, default=bundled("demo") / "game.mp4")
    parser.add_argument("--annotate", action="store_true", help="write the annotated copy too")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        once, long, out = (Path(name, f"{stem}.mp4") for stem in ("once", "long", "out"))
        length = enlarge(asked.source, once)
        repeat(once, long, times := math.ceil(60 * asked.minutes / length))
        print(f"{times * length:.0f} s of 1080p on {os.cpu_count()} cores")
        print(f"decoding alone  {decoding_time(long):6.1f} s")
        seconds, memory = score(long, ["--annotate", str(out)] * asked.annotate)
        print(f"scoring         {seconds:6.1f} s")
        print("memory by fifths", *(f"{megabytes:.0f}" for megabytes in memory), "MB")


if __name__ == "__main__":
    main()
