"""`swineherd play` in a process of its own, and the demo as a browser's camera."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from scorer.live.demo_film import Demo
from scorer.rules import Throw
from tests.web.rig import chromium, expect
from vision.cameras.video_file import VideoFile

_SCRIPT = json.loads(Demo.load().video.with_suffix(".json").read_text())["throws"]
THROWS = [Throw(*throw["poses"]) for throw in _SCRIPT]
_CHROMIUMS_RATE = 30
_LEAD_IN, _STILL = 2.0, 1.2
"""Seconds that the film waits before it starts, and that a throw lies before it is picked up."""


@contextmanager
def playing(*options, prefix=()):
    """Yields the process and the address that it printed."""
    command = [*prefix, sys.executable, "-m", "scorer", "play", "--no-browser", *options]
    root = Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            yield process, address
        finally:
            process.kill()


def filming_chromium(folder, throws=1):
    """Its camera shows that many of the demo's throws, over and over."""
    film, shown = folder / "demo.mjpeg", 0
    with VideoFile(Demo.load().video) as video, film.open("wb") as file:
        while (frame := video.read()).time < _SCRIPT[throws - 1]["time_s"] + _STILL:
            due = int((_LEAD_IN + frame.time) * _CHROMIUMS_RATE) + 1
            file.write((jpeg := frame.jpeg(quality=92)) * (due - shown))
            shown = due
        file.write(jpeg * 2 * _CHROMIUMS_RATE)
    fake = "--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"
    return chromium(*fake, f"--use-file-for-fake-video-capture={film}")


def expect_the_first_throw(page):
    """Unsure or not, it must be the throw in the video."""
    read = page.locator(".last .label, .question h2").filter(has_text=THROWS[0].label)
    expect(read.first).to_be_visible()
