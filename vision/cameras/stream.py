"""Video at a URL: a network camera, a phone's camera app, or a recording on a server."""

import re
import threading
import time
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from vision.cameras import certificates
from vision.cameras.frame_queue import FrameQueue
from vision.cameras.live import Device
from vision.cameras.source import FROZEN_AFTER, CameraError, CameraState, CameraStatus
from vision.cameras.video_file import Pacer

if TYPE_CHECKING:
    from vision.cameras.decoding import Decoder

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "rtp", "tcp", "udp")
HIDDEN = "•••"
_SECRETS = re.compile(r"(?<=:)(?!//)[^/]+(?=@)|(?<==)[^&#]+")
_CAUSES = {
    "refused": "nothing listens at that port",
    "401|403|auth": "it wants the right name and password",
    "404|not found": "it has nothing at that path",
    "timed out|exit requested|unreachable|no route": "check that it is on, and on this network",
    "invalid data|end of file": "what it sends is no video; check the path",
}
"""For FFmpeg's words."""


def stream_name(url: str) -> str:
    """Without passwords and tokens, which stay off the screen. Raises `CameraError`."""
    try:
        parts = urlsplit(url)
        url.encode()
        _ = parts.port
    except ValueError:
        raise CameraError("the stream's URL is not valid: check its host and port") from None
    if parts.scheme not in SCHEMES or not parts.hostname or not url.isprintable():
        raise CameraError(f"a stream's URL needs a host and one of: {', '.join(SCHEMES)}")
    return f"The stream at {parts.netloc.rpartition('@')[2]}"


def without_secrets(url: str) -> str:
    """For its owner to tell it from others: a password and a query's values become dots."""
    return _SECRETS.sub(HIDDEN, url)


def with_secrets(url: str, of: str) -> str:
    """Puts back what `without_secrets` hid. Raises `CameraError` if that is in doubt."""
    secrets, parts = _SECRETS.findall(of), url.split(HIDDEN)
    if len(parts) == 1:
        return url
    if len(parts) != len(secrets) + 1:
        raise CameraError(f"type what each {HIDDEN} stands for")
    return "".join(part + secret for part, secret in zip(parts, [*secrets, ""], strict=True))


class Stream(Device):
    """`paced` plays a recording in real time. Raises `CameraError` for a URL that is not valid."""

    def __init__(self, url: str, *, paced: bool = False) -> None:
        self.name = stream_name(url)
        scheme, _, rest = url.partition("://")
        self._url = f"{scheme.strip().lower()}://{rest.strip()}"
        self._pacer = Pacer() if paced else None
        self._worked = False
        self._opening: int | None = None
        self._reached = 0.0

    def deliver(self, queue: FrameQueue, dismissed: threading.Event) -> CameraStatus:
        from vision.cameras.decoding import Decoder, NoVideoError

        if objection := certificates.objection(self._url):
            found = f"{self.name} has a certificate that is not trusted ({objection})"
            cure = f"if it is your own camera, end its address with {certificates.ACCEPTED}"
            return CameraStatus(CameraState.UNTRUSTED, f"{found}: {cure}")
        address = self._url.removesuffix(certificates.ACCEPTED)
        try:
            decoder = Decoder(address, self.name, **certificates.tls_settings(self._url))
        except NoVideoError as error:
            causes = (
                cause for words, cause in _CAUSES.items() if re.search(words, str(error).lower())
            )
            return self._lost(f": {next(causes, 'check its address')}")
        except CameraError as error:
            return CameraStatus(CameraState.MISSING, str(error))
        try:
            if decoder.is_recording:
                return self._play(decoder, queue, dismissed)
            return self._relay(decoder, queue, dismissed)
        finally:
            self.is_repeating = False
            decoder.close()

    def _play(
        self, decoder: "Decoder", queue: FrameQueue, dismissed: threading.Event
    ) -> CameraStatus:
        self.is_recording, self.warning = True, decoder.warning()
        for frame in decoder.recorded_frames():
            while self._pacer and not (dismissed.is_set() or self._pacer.wait_for(frame, 0.2)):
                pass
            if dismissed.is_set():
                break
            queue.put_recorded(frame)
        self.damage = decoder.damage()
        return CameraStatus(CameraState.ENDED, self.damage or f"{self.name} has ended")

    def _relay(
        self, decoder: "Decoder", queue: FrameQueue, dismissed: threading.Event
    ) -> CameraStatus:
        opening, reached, received = self._opening, self._reached, queue.received
        checksum, changed_at, has_caught_up = None, time.monotonic(), False
        for picture in decoder.pictures():
            if dismissed.is_set():
                break
            if picture.time is not None:
                # A web server may answer each request from the start, which has been seen.
                is_rerun = decoder.opening == opening and self._url.startswith("http")
                if is_rerun and picture.time <= reached:
                    has_caught_up = picture.time == reached
                    continue
                self._opening, self._reached = decoder.opening, picture.time
                queue.wait_for_room()
            unchanged_for = time.monotonic() - changed_at
            if picture.checksum is None or picture.checksum != checksum:
                if self.is_repeating:
                    queue.lose(unchanged_for)
                checksum, changed_at, self.is_repeating = picture.checksum, time.monotonic(), False
            elif unchanged_for > FROZEN_AFTER:
                self.is_repeating = True
                continue
            queue.put(picture.raster, picture.time)
            self._worked = True
        if has_caught_up and queue.received == received:  # It stops where it stopped before.
            return CameraStatus(CameraState.ENDED, f"{self.name} has ended")
        return self._lost()

    def _lost(self, cause: str = "") -> CameraStatus:
        if self._worked:
            return CameraStatus(CameraState.UNPLUGGED, f"{self.name} has dropped; reconnecting")
        return CameraStatus(CameraState.MISSING, f"{self.name} does not answer with video{cause}")
