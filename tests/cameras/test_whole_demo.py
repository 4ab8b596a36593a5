"""The demo gives the file's throws, however it is delivered. Each test takes a minute."""

import json
from contextlib import closing

import pytest

from scorer.live.demo_film import Demo
from tests.cameras import servers
from vision.cameras.opening import open_source
from vision.reader import PigReader
from vision.watching import events
from vision.watching.following import follow
from vision.watching.watcher import Watcher

pytestmark = pytest.mark.real_time
VIDEO = Demo.load().video
TRUTH = json.loads(VIDEO.with_suffix(".json").read_text())


def check(url, watcher):
    """Watches until the last pigs have been put in the pen, and their throw is final."""
    throws, last = [], TRUTH["throws"][-1]["time_s"]
    with open_source(url) as source:
        for event in follow(source, watcher, wait=30):
            assert not isinstance(event, events.Unread)
            if isinstance(event, events.Final):
                throws.append(sorted(pig.pose for pig in event.reading.pigs))
                if event.time > last - 3:
                    break
    assert throws == [sorted(throw["poses"]) for throw in TRUTH["throws"]]


@pytest.mark.parametrize("kind", [servers.bursts, servers.hls, servers.bad_frames, servers.webm])
def test_over_http(tmp_path, kind):
    with servers.uneven(kind, VIDEO, tmp_path) as url:
        check(url, Watcher(PigReader()))


def test_over_rtsp(tmp_path):
    # Like a camera, it runs before anyone watches, and has a key frame each second.
    filmed, watcher = tmp_path / "filmed.mp4", Watcher(PigReader())
    servers.ffmpeg(
        "-i", VIDEO, "-vf", "tpad=start_duration=2:start_mode=clone", *servers.H264, filmed
    )
    with closing(servers.RtspServer(tmp_path)) as server:
        server.start()
        server.publish(filmed)
        check(server.url, watcher)
