"""Files and streams, decoded by FFmpeg through PyAV.

Import this only when there is a video to open. On macOS, PyAV and OpenCV each bring an FFmpeg,
and the system warns of two classes that both define. Both belong to FFmpeg's camera input, which
nothing here uses.
"""

import logging
import struct
import threading
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple, cast

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.sidedata.sidedata import SideDataContainer
from av.video.reformatter import VideoReformatter

from vision.cameras.frame import SHORTEST_GAP, Frame, Raster, Size
from vision.cameras.source import CameraError
from vision.common.arrays import Pixels

MAX_SIDE = 8192
_USUAL_RATE = 30.0
_LOWEST_RATE = 5.0
_REPEAT_EVERY = 0.1
_LONGEST_REPEAT = 5.0
_TEXT_CODECS = ("ansi", "bintext", "idf", "xbin")  # FFmpeg plays a text file as a video.
_ENDLESS_AVI = 2**30  # The count of frames in an AVI that was written to a pipe.
_END_OF_JPEG = b"\xff\xd9"
_OPEN_TIMEOUT = 8.0
_READ_TIMEOUT = 12.0  # HLS is silent between segments, which last up to 10 s.
_STREAM_OPTIONS = {
    "analyzeduration": "1000000",  # Microseconds. The default delays the first picture by 5 s.
    "fpsprobesize": "0",
    "rtsp_flags": "prefer_tcp",  # Over Wi-Fi, UDP loses pieces of pictures.
    "live_start_index": "-1",  # HLS starts at its newest segment.
}
# Before PyAV 19, a title that is not UTF-8 stops a file from opening.
_IS_STRICT = int(av.__version__.split(".")[0]) < 19

_log = logging.getLogger(__name__)


class NoVideoError(CameraError):
    """A file or an address holds no video that can be decoded."""


class Decoded(NamedTuple):
    time: float | None
    """None in a format that has no timestamps, such as MJPEG."""
    raster: Raster
    after_loss: bool
    """Whether damaged frames were passed over just before it."""
    checksum: int | None
    """Of an MJPEG picture's bytes, to tell when a camera repeats itself."""


def open_container(address: str, **settings: Any) -> InputContainer:
    """`av.open` for reading. Raises `av.FFmpegError`."""
    if _IS_STRICT:
        settings["metadata_errors"] = "replace"
    return cast(InputContainer, av.open(address, "r", **settings))


class Decoder:
    """One pass through a file or a stream, from one thread. Raises `CameraError`.

    `settings` are passed on to `av.open`.
    """

    def __init__(self, address: str, name: str, **settings: Any) -> None:
        self.name = name
        is_url = "://" in address
        try:
            self._container = open_container(
                address,
                options=_STREAM_OPTIONS | settings.pop("options", {}) if is_url else None,
                timeout=(_OPEN_TIMEOUT, _READ_TIMEOUT) if is_url else None,
                **settings,
            )
        except av.FFmpegError as error:
            # The error's own text holds the address, and so perhaps a password.
            raise NoVideoError(error.strerror) from None
        try:
            self._stream = self._video_stream()
        except CameraError:
            self.close()
            raise
        form = self._container.format
        self._has_times = not form.flags & av.format.Flags.no_timestamps.value
        self.duration = self._promised_duration()
        has_length = "hls" not in form.name and (self._container.size or 0) > 0
        self.is_recording = not is_url or self.duration is not None or has_length
        rate = float(self._stream.average_rate or self._stream.guessed_rate or 0)
        self.rate = rate if 0.01 < rate < 1000 else _USUAL_RATE
        # Decoding several frames at once is faster, but would hold a live picture back.
        self._stream.codec_context.thread_type = "AUTO" if self.is_recording else "SLICE"
        self.opening: int | None = None
        """A checksum of the first packet, which tells a stream that starts all over again."""
        self._start = (self._container.start_time or 0) / av.time_base
        self._reached = 0.0
        self._broke = False
        self._scaler = _Scaler()

    def pictures(self) -> Iterator[Decoded]:
        """Passes over damaged frames, and ends when the data or the connection does."""
        stream, lost = self._stream, False
        aspect = float(stream.sample_aspect_ratio or 1)
        for packet in self._packets():
            checksum = None
            if packet is not None and stream.codec_context.name == "mjpeg":
                jpeg = bytes(packet)
                checksum = zlib.crc32(jpeg)
                if _END_OF_JPEG not in jpeg[len(jpeg) // 2 :]:
                    lost = True  # FFmpeg would fill in the rest from the picture before.
                    continue
            try:
                frames = stream.decode(packet)
            except av.FFmpegError as error:
                _log.debug("%s: passed over a damaged frame (%s)", self.name, error.strerror)
                lost = True
                continue
            for frame in frames:
                if frame.is_corrupt or max(frame.width, frame.height) > MAX_SIDE:
                    lost = True
                    continue
                raster = _DecodedRaster(frame, aspect, self._scaler)
                yield Decoded(self._time_of(frame), raster, lost, checksum)
                lost = False

    def recorded_frames(self) -> Iterator[Frame]:
        """A recording's frames at their own times, as someone watching would see them.

        Variable-rate video leaves out frames while nothing moves, so one that stays on the screen
        is repeated.
        """
        step, offset = 1 / self.rate, 0.0
        last: Frame | None = None
        for picture in self.pictures():
            time, gap = max(0.0, (picture.time or 0.0) + offset), 0.0
            if last is not None:
                if picture.time is None or picture.time + offset <= last.time:
                    # Raw streams have no times, and joined clips start again.
                    time = last.time + step
                    offset = time - (picture.time or 0.0)
                if picture.after_loss and time - last.time >= max(SHORTEST_GAP, 3 * step):
                    gap = time - last.time
                else:
                    yield from _repeats(last, time)
            last = Frame(time, picture.raster, gap, recorded=True)
            yield last
        if last is not None:
            yield from _repeats(last, last.time + step)

    def skip_to(self, seconds: float) -> None:
        """To about the last key frame before then, if the format allows."""
        if self._has_times:
            with suppress(av.FFmpegError):
                self._container.seek(int((self._start + seconds) * av.time_base))

    def damage(self) -> str | None:
        """Once a recording has been read: where it broke off, if it did."""
        where = f"{self.name} breaks off at {self._reached:.1f} s"
        # A container's duration is that of its longest track, and may be an estimate.
        if self.duration is not None and self._reached < 0.95 * self.duration - 1:
            return f"{where} of {self.duration:.1f} s"
        return where if self._broke else None

    def warning(self) -> str | None:
        """Why a recording's throws may be miscounted, if there is such a reason."""
        played = max(self.rate, float(self._stream.base_rate or 0))
        filmed = _number(self._container.metadata.get("com.android.capture.fps"))
        if filmed > 1.5 * played:
            cause = f"is slow motion, filmed at {filmed:.0f} frames a second"
        elif played < _LOWEST_RATE:
            cause = f"has only {played:.2g} frames a second, as slow motion or a time-lapse may"
        else:
            return None
        return f"{self.name} {cause}, so throws may be miscounted; use a video at normal speed"

    def close(self) -> None:
        self._container.close()

    def _video_stream(self) -> av.VideoStream:
        for stream in self._container.streams.video:
            codec = stream.codec_context
            is_cover_art = stream.disposition & av.stream.Disposition.attached_pic
            if codec is None or codec.name in _TEXT_CODECS or is_cover_art:
                continue
            if max(codec.width, codec.height) > MAX_SIDE:
                raise CameraError(
                    f"{self.name} is too large: frames may be {MAX_SIDE} pixels a side"
                )
            return stream
        raise NoVideoError("It holds no video")

    def _promised_duration(self) -> float | None:
        stream, microseconds = self._stream, self._container.duration
        if self._container.format.name == "avi" and stream.frames and stream.time_base:
            # FFmpeg shortens a cut AVI's duration to fit the file, but not its header's count.
            return float(stream.frames * stream.time_base) if stream.frames < _ENDLESS_AVI else None
        return microseconds / av.time_base if microseconds and microseconds > 0 else None

    def _packets(self) -> Iterator["av.Packet[av.VideoStream] | None"]:
        """The video's packets, and then None, which drains the decoder."""
        try:
            for packet in self._container.demux():
                if packet.size == 0:
                    continue
                if packet.pts is not None and packet.time_base is not None:
                    end = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                    self._reached = max(self._reached, end - self._start)
                if packet.stream_index == self._stream.index:
                    if self.opening is None:
                        self.opening = zlib.crc32(bytes(packet))
                    yield cast("av.Packet[av.VideoStream]", packet)
        except av.FFmpegError as error:
            _log.debug("%s: reading stopped (%s)", self.name, error.strerror)
            self._broke = True
        yield None

    def _time_of(self, frame: av.VideoFrame) -> float | None:
        if not self._has_times or frame.pts is None or self._stream.time_base is None:
            return None
        return float(frame.pts * self._stream.time_base) - self._start


class _Scaler:
    """FFmpeg's converters for one video. Each is slow to set up, and serves a thread at a time."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._converters: dict[tuple[Size, str], VideoReformatter] = defaultdict(VideoReformatter)

    def convert(self, frame: av.VideoFrame, size: Size, colours: str) -> Pixels:
        with self._lock:
            converter = self._converters[size, colours]
            converted = converter.reformat(frame, *size, colours, interpolation="AREA")
        return cast(Pixels, np.ascontiguousarray(converted.to_ndarray()))


class _Orientation(NamedTuple):
    """How a frame is shown: its axes are swapped first, and then reversed."""

    transposed: bool = False
    flips_x: bool = False
    flips_y: bool = False

    @classmethod
    def of(cls, frame: av.VideoFrame) -> "_Orientation":
        # `frame.rotation` cannot tell a mirror from a half turn. In older PyAV, `frame.side_data`
        # makes a reference cycle, which keeps every frame until the next collection.
        matrix = SideDataContainer(frame).get("DISPLAYMATRIX")  # type: ignore[call-arg]
        if matrix is None:
            return cls()
        a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
        return cls(True, c < 0, b < 0) if abs(b) > abs(a) else cls(False, a < 0, d < 0)

    def upright(self, pixels: Pixels) -> Pixels:
        shown = cv2.transpose(pixels) if self.transposed else pixels
        if self.flips_x or self.flips_y:
            shown = cv2.flip(shown, -1 if self.flips_x and self.flips_y else int(self.flips_x))
        return cast(Pixels, shown)


class _DecodedRaster(Raster):
    """A decoder's planes, seen upright and with square pixels."""

    def __init__(self, frame: av.VideoFrame, aspect: float, scaler: _Scaler) -> None:
        self._frame, self._scaler = frame, scaler
        self._orientation = _Orientation.of(frame)
        width = round(frame.width * aspect) if 0.25 <= aspect <= 4 else frame.width
        self.size = self._turned((max(1, width), frame.height))
        self.nbytes = sum(plane.buffer_size for plane in frame.planes)
        self._bgr: Pixels | None = None

    def bgr(self) -> Pixels:
        if self._bgr is None:
            self._bgr = self._convert(self.size, "bgr24")
        return self._bgr

    def thumbnail(self, size: Size) -> Pixels:
        return self._convert(size, "bgr24")

    def grey(self, size: Size) -> Pixels:
        return self._convert(size, "gray")

    def _convert(self, size: Size, colours: str) -> Pixels:
        pixels = self._scaler.convert(self._frame, self._turned(size), colours)
        return self._orientation.upright(pixels)

    def _turned(self, size: Size) -> Size:
        return (size[1], size[0]) if self._orientation.transposed else size


def _repeats(frame: Frame, until: float) -> Iterator[Frame]:
    span = until - frame.time
    count = round(min(span, _LONGEST_REPEAT) / _REPEAT_EVERY)
    for index in range(1, count):
        yield frame.at(frame.time + span * index / count)


def _number(text: str | None) -> float:
    try:
        return float(text or 0)
    except ValueError:
        return 0.0
