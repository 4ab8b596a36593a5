import struct

import cv2
import numpy as np
import pytest
from PIL import Image

from tests.cameras.servers import H264, ffmpeg
from vision.cameras import decoding
from vision.cameras.opening import open_source
from vision.cameras.source import CameraError, CameraState


@pytest.fixture
def video(tmp_path):
    """Ten frames in a second, with a white corner at the top left."""
    path = tmp_path / "plain.mp4"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 10, (64, 32))
    for number in range(10):
        pixels = np.full((32, 64, 3), 10 * number, np.uint8)
        pixels[:8, :8] = 255
        writer.write(pixels)
    writer.release()
    return path


def frames(path):
    with open_source(str(path)) as source:
        found = list(iter(source.read, None))
        assert source.status.state is CameraState.ENDED
        return found


def test_every_frame_comes_with_its_time_whatever_the_name(video):
    named = video.rename(video.with_name("grisar på bord 100%d.mp4"))
    assert [frame.time for frame in frames(named)] == pytest.approx(np.arange(10) / 10)


def test_phone_video_is_turned_upright(video, tmp_path):
    turned = tmp_path / "turned.mp4"
    ffmpeg("-i", video, "-c", "copy", "-metadata:s:v", "rotate=90", turned)
    if frames(turned)[0].size == (64, 32):  # Newer versions of ffmpeg spell it otherwise.
        ffmpeg("-y", "-display_rotation", "90", "-i", video, "-c", "copy", turned)
    first = frames(turned)[0]
    assert first.size == (32, 64)
    assert first.bgr[-4, 4].min() > 200


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(("first", "second"), [(1, 1), (-1, 1), (1, -1), (-1, -1)])
def test_every_turn_and_mirror_is_shown_as_ffmpeg_shows_it(video, tmp_path, turned, first, second):
    a, b, c, d = (0, first, second, 0) if turned else (first, 0, 0, second)
    content = bytearray(video.read_bytes())
    matrix = content.index(b"tkhd") + 44
    struct.pack_into(">5i", content, matrix, *(entry << 16 for entry in (a, b, 0, c, d)))
    video.write_bytes(content)
    ffmpeg("-i", video, "-frames:v", 1, tmp_path / "shown.png")
    shown, ours = np.array(Image.open(tmp_path / "shown.png").convert("L")), frames(video)[0]
    assert ours.size == shown.shape[::-1]
    assert np.array_equal(ours.grey(ours.size) > 128, shown > 128)
    assert np.array_equal(ours.bgr[..., 1] > 128, shown > 128)


def test_a_title_that_is_not_utf8_does_no_harm(video, tmp_path):
    titled = tmp_path / "titled.avi"
    ffmpeg("-i", video, "-c", "copy", "-metadata", "title=cafe", titled)
    titled.write_bytes(titled.read_bytes().replace(b"cafe", b"caf\xe9"))
    assert len(frames(titled)) >= 10


def test_a_frame_that_stays_on_the_screen_is_repeated(video, tmp_path):
    varied = tmp_path / "varied.mkv"
    ffmpeg("-i", video, "-vf", "setpts=PTS+gte(N\\,5)*2/TB", "-fps_mode", "vfr", varied)
    times = [frame.time for frame in frames(varied)]
    assert times[-1] == pytest.approx(2.9, abs=0.11)
    assert np.diff(times).max() < 0.16


def test_sound_that_outlasts_the_picture_is_no_damage(video, tmp_path):
    longer = tmp_path / "longer.mkv"
    silence = "-f", "lavfi", "-t", 9, "-i", "anullsrc"
    ffmpeg("-i", video, *silence, "-c:v", "copy", "-c:a", "flac", longer)
    with open_source(str(longer)) as source:
        assert (len(list(iter(source.read, None))), source.damage) == (10, None)


def test_an_avi_is_damaged_if_cut_but_not_for_having_come_through_a_pipe(numbered, tmp_path):
    whole, piped, cut = (tmp_path / f"{name}.avi" for name in ("whole", "piped", "cut"))
    ffmpeg("-i", numbered, "-c:v", "mjpeg", whole, "-c:v", "mjpeg", "-seekable", 0, piped)
    cut.write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])

    def damage(path):
        with open_source(str(path)) as source:
            assert list(iter(source.read, None))
            return source.damage

    assert (damage(whole), damage(piped)) == (None, None)
    assert "of 3.0 s" in damage(cut)


def test_a_phone_that_is_turned_while_it_films_keeps_both_shapes(video, tmp_path):
    wide, tall, joined = (tmp_path / f"{name}.ts" for name in ("wide", "tall", "joined"))
    ffmpeg("-i", video, *H264, wide)
    ffmpeg("-i", video, "-vf", "transpose", *H264, tall)
    joined.write_bytes(wide.read_bytes() + tall.read_bytes())
    found = frames(joined)
    assert [frame.bgr.shape[:2] for frame in found] == [(32, 64)] * 10 + [(64, 32)] * 10
    assert [frame.time for frame in found] == pytest.approx(np.arange(20) / 10)


def test_slow_motion_is_named(video, tmp_path):
    ffmpeg("-itsscale", 8, "-i", video, "-c", "copy", tmp_path / "slow.mp4")
    with open_source(str(tmp_path / "slow.mp4")) as slow, open_source(str(video)) as plain:
        assert ("slow motion" in slow.warning, plain.warning) == (True, None)


def test_only_frames_that_are_used_get_converted(video, tmp_path, monkeypatch):
    ffmpeg("-i", video, "-c:v", "ffv1", "-pix_fmt", "yuv420p10le", tmp_path / "deep.mkv")
    converted, convert = [], decoding._Scaler.convert
    monkeypatch.setattr(
        decoding._Scaler, "convert", lambda *given: converted.append(given[2]) or convert(*given)
    )
    last = frames(tmp_path / "deep.mkv")[-1]
    assert converted == []
    assert last.thumbnail((16, 8))[-1, -1] == pytest.approx([90] * 3, abs=6)
    assert converted == [(16, 8)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.mp4", b"", "is empty"),
        ("noise.mp4", bytes(range(256)) * 40, "not a video"),
        ("notes.txt", b"two pigs\n" * 900, "not a video"),
        ("photo.JPG", b"\xff\xd8", "is a photo"),
    ],
    ids=["empty", "noise", "text", "photo"],
)
def test_what_is_no_video_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CameraError, match=message):
        open_source(str(tmp_path / name))


@pytest.mark.parametrize(
    ("spec", "message"),
    [(".", "folder"), (" ", "give a camera"), ("700", "0 to 99"), ("pigs://", "needs a host")],
)
def test_what_is_no_source_is_refused(spec, message):
    with pytest.raises(CameraError, match=message):
        open_source(spec)
