"""However a stream is delivered, it gives the frames and times of the file."""

import itertools
import re
import sys
from contextlib import closing

import av
import numpy as np
import pytest

from scorer.web import lan
from tests.cameras import servers
from tests.cameras.servers import RATE, RtspServer, serving, uneven, whole
from tests.cameras.waiting import until
from vision.cameras.certificates import ACCEPTED
from vision.cameras.live import LiveSource
from vision.cameras.opening import open_source
from vision.cameras.source import CameraError, CameraState
from vision.cameras.stream import SCHEMES, Stream
from vision.watching.following import follow

FRAMES = 3 * RATE


def take(source, count):
    return [until(source.read) for _ in range(count)]


def numbers(frames):
    return [round((frame.bgr.mean() * 219 / 255 - 4) / 2 + 0.2) for frame in frames]


def reaches(source, state):
    return until(lambda: source.read(0.01) is None and source.status.state is state)


@pytest.mark.parametrize("kind", [servers.bursts, servers.hls])
def test_a_stream_in_bursts_loses_no_frame_and_keeps_its_times(numbered, tmp_path, kind):
    with uneven(kind, numbered, tmp_path) as url, open_source(url) as source:
        frames = take(source, FRAMES - 5)  # A decoder holds the last few back.
        assert not source.is_recording
    assert numbers(frames) == list(range(FRAMES - 5))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(FRAMES - 5) / RATE)
    assert not any(frame.gap for frame in frames)


def test_a_bad_picture_is_skipped_without_reconnecting(numbered, tmp_path):
    with uneven(servers.bad_frames, numbered, tmp_path) as url, open_source(url) as source:
        seen = numbers(take(source, 2 * RATE))
    assert seen == sorted(seen) and seen[-1] > 2 * RATE
    assert not {9, 34} & set(seen)


@pytest.mark.parametrize("says_its_length", [True, False])
def test_a_recording_with_no_duration_is_played_once(numbered, tmp_path, says_its_length):
    headers, body = servers.webm(numbered, tmp_path)[1]("/")
    with (
        serving(lambda path: (headers if says_its_length else {}, body)) as address,
        LiveSource(Stream(address), retry_after=0.01) as source,
    ):
        assert len(take(source, FRAMES)) == FRAMES
        assert until(lambda: source.read(0.01) or source.status.state is CameraState.ENDED) is True
        assert source.damage is None


def test_a_recording_keeps_every_frame_and_hides_its_password(numbered):
    with serving(lambda path: whole(numbered.read_bytes())) as address:
        url = address.replace("//", "//me:secret@")
        with open_source(url) as source:
            assert numbers(take(source, FRAMES)) == list(range(FRAMES))
            reaches(source, CameraState.ENDED)
            assert (source.damage, "secret" in source.status.message) == (None, False)


@pytest.mark.parametrize("promises_it_all", [True, False])
def test_a_recording_that_is_cut_off_says_so(tmp_path, numbered, promises_it_all):
    long = tmp_path / "long.mp4"
    servers.ffmpeg("-stream_loop", 9, "-i", numbered, "-c", "copy", "-movflags", "faststart", long)
    content = long.read_bytes()
    half = content[: len(content) * 2 // 3]
    headers = whole(content if promises_it_all else half)[0]
    with serving(lambda path: (headers, [half])) as address, open_source(address) as source:
        until(lambda: not list(iter(source.read, None)) and source.status.state == "ended")
        assert "breaks off at" in source.damage and "of 30.0 s" in source.damage


def test_an_address_with_no_video_is_named():
    with serving(lambda path: whole(b"<p>Log in</p>")) as address, open_source(address) as source:
        reaches(source, CameraState.MISSING)
        with pytest.raises(CameraError, match="does not answer with video"):
            list(follow(source, watcher=None, wait=0))


@pytest.mark.parametrize("kind", [servers.bursts, servers.hls])
def test_a_self_signed_camera_is_refused_by_name_until_it_is_accepted(numbered, tmp_path, kind):
    path, respond = kind(numbered, tmp_path)
    with serving(respond, lan.certificate(tmp_path, [])) as address:
        with open_source(address + path) as source:
            reaches(source, CameraState.UNTRUSTED)
            assert re.search(f"certificate.*self.signed.*{ACCEPTED}$", source.status.message)
        with open_source(address + path + ACCEPTED) as source:
            assert numbers(take(source, RATE + 5)) == list(range(RATE + 5))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps its own list of authorities")
@pytest.mark.parametrize("kind", [servers.webm, servers.hls])
def test_a_certificate_that_is_trusted_needs_no_accepting(numbered, tmp_path, monkeypatch, kind):
    certificate = lan.certificate(tmp_path, [])
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    path, respond = kind(numbered, tmp_path)
    with serving(respond, certificate) as address, open_source(address + path) as source:
        assert numbers(take(source, 3)) == [0, 1, 2]


def test_every_scheme_that_is_offered_is_one_that_ffmpeg_has():
    with serving(lambda path: whole(b"")) as address:
        for scheme in SCHEMES:
            with pytest.raises(av.FFmpegError) as refusal:
                av.open(address.replace("http", scheme), timeout=0.1)
            assert not isinstance(refusal.value, av.ProtocolNotFoundError), scheme
        with pytest.raises(CameraError, match="one of"):
            open_source(address.replace("http", "srt"))


def test_rtsp_keeps_its_times_and_comes_back_after_the_server_restarts(numbered, tmp_path):
    with closing(RtspServer(tmp_path)) as server:
        server.start()
        server.publish(numbered, "-stream_loop", -1)
        with LiveSource(Stream(server.url), retry_after=0.1) as source:
            frames = take(source, RATE + 2)[2:]  # The first come before RTCP has set the clock.
            steps = [(b - a) % FRAMES for a, b in itertools.pairwise(numbers(frames))]
            assert np.diff([frame.time for frame in frames]) == pytest.approx(
                np.array(steps) / RATE, abs=0.002
            )
            with open_source(server.url.replace("secret", "wrong")) as refused:
                reaches(refused, CameraState.MISSING)
                assert "wants the right name and password" in refused.status.message
                assert "wrong" not in refused.status.message
            server.close()
            reaches(source, CameraState.UNPLUGGED)
            server.start()
            server.publish(numbered, "-stream_loop", -1)
            again = until(source.read)
    assert again.gap >= 0.5 and again.time > frames[-1].time
