"""The time and memory that `swineherd game --video` takes."""

import math
import os
from collections import deque
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from measuring.common import milliseconds, scratch, swineherd
from measuring.inputs import frames_of
from vision.common.bundled import bundled

FPS = 30
DEMO = bundled("demo") / "game.mp4"


def recorded(minutes: float = 10, source: Path = DEMO, annotate: bool = False) -> None:
    """Scores the demo, enlarged to 1080p and repeated, beside only decoding the same file."""
    once, long, out = (scratch() / f"{stem}.mp4" for stem in ("once", "long", "out"))
    length = enlarge(source, once)
    repeat(once, long, times := math.ceil(60 * minutes / length))
    print(f"{times * length:.0f} s of 1080p on {os.cpu_count()} cores")
    print(f"decoding alone: {milliseconds(deque, frames_of(long), 0) / 1000:.1f} s")
    game = "game", "--players", "A,B", "--target", 10**6, "--unsure", "guess", "--video", long
    run = swineherd(*game, *["--annotate", out] * annotate)
    print(f"scoring: {run.seconds:.1f} s")
    fifths = np.array_split(run.megabytes, 5)
    print("the most memory in each fifth:", *(f"{max(fifth):.0f}" for fifth in fifths), "MB")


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
