"""Writes a recording again as an MP4 file that phones and browsers play: H.264 and AAC."""

import itertools
import os
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import Colorspace
from numpy.typing import NDArray

from scorer.annotating.overlay import Overlay
from scorer.annotating.storyboard import Storyboard
from scorer.referee.sources.recording import Recording
from vision.cameras.decoding import open_container
from vision.cameras.frame import Frame, shrink
from vision.common.arrays import Pixels
from vision.common.atomic import file_in_progress
from vision.common.errors import SwineherdError

SUFFIXES = (".mp4", ".m4v", ".mov")
LONGEST_SIDE = 1920
_TICK = Fraction(1, 90_000)
_LEAST_STEP = 1 / 61
_RATE = 48_000
_DRIFT = _RATE // 20
_BT709 = 1

Samples = NDArray[np.float32]
"""Left and right."""


def check_target(file: Path, recording: Recording) -> None:
    """Raises `SwineherdError` now, rather than after the whole recording has been watched."""
    if file.suffix.lower() not in SUFFIXES:
        raise SwineherdError(f"the annotated video is an MP4 file, so {file} should end in .mp4")
    if file.is_dir():
        raise SwineherdError(f"{file} is a folder; name the video to write")
    if file.exists() and any(file.samefile(video.path) for video in recording.files):
        raise SwineherdError(
            f"{file} is the recording itself; give the annotated copy another name"
        )
    folder = next(parent for parent in file.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise SwineherdError(
            f"cannot write {file}: {folder} is not a folder that may be written to"
        )


def write_annotated(
    file: Path, recording: Recording, storyboard: Storyboard, on_frame: Callable[[Frame], None]
) -> None:
    """Whole or not at all. Raises `SwineherdError`."""
    try:
        with (
            file_in_progress(file) as draft,
            av.open(str(draft.absolute()), "w", "mp4", {"movflags": "+faststart"}) as output,
        ):
            _encode(output, recording, storyboard, on_frame)
    except (OSError, av.FFmpegError) as error:
        raise SwineherdError(f"cannot write {file}: {error.strerror}") from None


def _encode(
    output: OutputContainer,
    recording: Recording,
    storyboard: Storyboard,
    on_frame: Callable[[Frame], None],
) -> None:
    frames = recording.frames()
    opening = list(itertools.islice(frames, 31))
    scale = min(1.0, LONGEST_SIDE / max(opening[0].size))
    width, height = (max(2, round(side * scale) // 2 * 2) for side in opening[0].size)
    span = opening[-1].time - opening[0].time
    rate = min(max(round((len(opening) - 1) / span), 1), 60) if span else 30
    video = output.add_stream("libx264", rate, {"preset": "veryfast", "crf": "22"})
    assert isinstance(video, av.VideoStream)
    codec = video.codec_context
    codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
    codec.time_base, codec.thread_type = _TICK, "AUTO"
    codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
    has_sound = any(_has_sound(file.path) for file in recording.files)
    sound = _Soundtrack(output, recording) if has_sound else None
    overlay, written = Overlay((width, height)), -1.0
    frames = itertools.chain(iter(opening), frames)
    del opening
    for frame in frames:
        if frame.time - written < _LEAST_STEP:
            continue
        written, bgr = frame.time, _fitted(frame, width, height)
        overlay.draw(bgr, storyboard.at(frame.time))
        picture = av.VideoFrame.from_ndarray(bgr, "bgr24")
        picture = picture.reformat(format="yuv420p", dst_colorspace=Colorspace.ITU709)
        picture.pts, picture.time_base = round(frame.time / _TICK), _TICK
        output.mux(video.encode(picture))
        if sound:
            sound.write_until(frame.time)
        on_frame(frame)
    output.mux(video.encode(None))
    if sound:
        sound.finish(written + 1 / rate)


def _fitted(frame: Frame, width: int, height: int) -> Pixels:
    """A copy to draw on. A later file of another shape gets black bars."""
    scale = min(width / frame.size[0], height / frame.size[1])
    inner = [max(1, round(side * scale)) for side in frame.size]
    left, top = (width - inner[0]) // 2, (height - inner[1]) // 2
    canvas = np.zeros((height, width, 3), np.uint8)
    canvas[top : top + inner[1], left : left + inner[0]] = shrink(frame.bgr, (inner[0], inner[1]))
    return canvas


class _Soundtrack:
    """Each file's sound under its own pictures, with silence wherever it has none."""

    def __init__(self, output: OutputContainer, recording: Recording) -> None:
        stream = output.add_stream("aac", _RATE, layout="stereo", bit_rate=160_000)
        assert isinstance(stream, av.AudioStream)
        self._output, self._stream, self._recording = output, stream, recording
        self._file = -1
        self._chunks: Iterator[Samples] = iter(())
        self._spare: Samples = _silence(0)
        self._written = 0

    def write_until(self, time: float) -> None:
        number, _ = self._recording.locate(time)
        if number != self._file:
            self._write(self._recording.starts[number])
            self._file, self._spare = number, _silence(0)
            self._chunks = _sound_of(self._recording.files[number].path)
        self._write(time)

    def finish(self, time: float) -> None:
        self._write(time)
        self._output.mux(self._stream.encode(None))

    def _write(self, until: float) -> None:
        while (wanted := round(until * _RATE) - self._written) > 0:
            if not self._spare.size:
                self._spare = next(self._chunks, _silence(min(wanted, _RATE)))
            now, self._spare = np.split(self._spare, [wanted], axis=1)
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(now), "fltp", "stereo")
            frame.sample_rate, frame.pts, frame.time_base = _RATE, self._written, Fraction(1, _RATE)
            self._output.mux(self._stream.encode(frame))
            self._written += now.shape[1]


def _has_sound(file: Path) -> bool:
    with open_container(str(file.absolute())) as source:
        return any(stream.codec_context for stream in source.streams.audio)


def _sound_of(file: Path) -> Iterator[Samples]:
    """From the file's start, kept in step with its timestamps across gaps and damage."""
    with open_container(str(file.absolute())) as source:
        streams = [stream for stream in source.streams.audio if stream.codec_context]
        if not streams:
            return
        zero, given = (source.start_time or 0) / av.time_base, 0
        resampler = av.AudioResampler("fltp", "stereo", _RATE)
        for packet in source.demux(streams[0]):
            try:
                frames = [part for frame in packet.decode() for part in resampler.resample(frame)]
            except (av.InvalidDataError, ValueError):
                continue
            for frame in frames:
                due = given if frame.time is None else round((frame.time - zero) * _RATE)
                while due - given > _DRIFT:
                    yield (gap := _silence(min(due - given, _RATE)))
                    given += gap.shape[1]
                if given - due <= _DRIFT and frame.samples:
                    yield np.asarray(frame.to_ndarray(), np.float32)
                    given += frame.samples


def _silence(samples: int) -> Samples:
    return np.zeros((2, samples), np.float32)
