"""The sources that the players can choose from, each with an identity that lasts."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from scorer.live.preferences import PreferenceStore
from scorer.live.publisher import Json
from scorer.storage import DamagedError, Note
from vision.cameras.certificates import ACCEPTED
from vision.cameras.listing import CameraDevice, list_cameras
from vision.cameras.live import LiveSource
from vision.cameras.opening import camera_number, is_url, open_source
from vision.cameras.source import CameraError, Source
from vision.cameras.stream import stream_name, with_secrets, without_secrets
from vision.cameras.video_file import VideoFile
from vision.cameras.webcam import Webcam

BROWSER = "browser"
NONE = "none"
GIVEN = "given"
"""Stands for the file or URL of `--source`, which no device may see or choose freely."""
MAX_STREAMS = 20


@dataclass(frozen=True)
class KnownSources:
    streams: dict[str, str] = field(default_factory=dict)
    """Each stream's URL, by its identity."""
    webcam: CameraDevice | None = None
    """The device that the remembered camera number stood for."""


KNOWN_SOURCES = Note("known_sources", KnownSources, KnownSources())


@dataclass(frozen=True)
class SourceChoice:
    label: str
    """What the API calls it: a camera's number, a stream's identity, or one of the words above."""
    identity: str
    """The same for the same camera, stream, file or browser. Marks are kept under it."""
    device: str = ""
    webcam: CameraDevice | None = None
    address: str | None = field(default=None, repr=False)

    @classmethod
    def browser(cls, device: str) -> "SourceChoice":
        """What follows a `#` in `device` tells the tabs of one browser apart."""
        lens = device.partition("#")[0]
        return cls(BROWSER, f"{BROWSER}-{_digest(lens)}" if lens else BROWSER, device)

    @classmethod
    def of_webcam(cls, camera: CameraDevice) -> "SourceChoice":
        return cls(str(camera.number), f"camera-{_digest(camera.identity)}", webcam=camera)

    def open(self, start: float = 0.0) -> Source | None:
        """A file goes on from `start`. None for no camera or a browser. Raises `CameraError`."""
        if self.label in (NONE, BROWSER):
            return None
        if self.webcam:
            return LiveSource(Webcam(self.webcam))
        if self.address is None or is_url(self.address) or not self.address.strip():
            return open_source(self.label if self.address is None else self.address, paced=True)
        return VideoFile(Path(self.address), paced=True, start=start)


class SourceCatalogue:
    """Turns words into choices, and remembers them. Its caller provides the lock."""

    def __init__(self, preferences: PreferenceStore) -> None:
        self._preferences = preferences
        self._given: SourceChoice | None = None
        try:
            self._known = preferences.store.read(KNOWN_SOURCES)
        except DamagedError:
            self._known = KnownSources()

    def first(self, source: str | None) -> SourceChoice:
        """What `--source` means; without it, the last choice. Raises `CameraError`."""
        if source is None:
            last, webcam = self._preferences.current.camera, self._known.webcam
            if webcam and last == str(webcam.number):
                return SourceChoice.of_webcam(webcam)
            return self._find(last) or SourceChoice(NONE, NONE)
        if (number := camera_number(source)) is not None:
            return self.choose(str(number))
        if source in (BROWSER, NONE):
            return self.choose(source)
        self._given = SourceChoice(GIVEN, _stream_identity(source), address=source)
        return self._given

    def choose(self, word: str, device: str = "") -> SourceChoice:
        """What a device means by `word`. Raises `CameraError`."""
        if choice := self._find(word, device):
            return choice
        raise CameraError(
            f"choose a camera's number, {BROWSER} or {NONE}; files are given with --source, "
            "and streams that way or on the Camera page of the computer that runs the game"
        )

    def remember(self, choice: SourceChoice) -> None:
        """Makes it the next run's camera. Raises `StorageError`."""
        if choice.label != GIVEN:
            self._keep(KnownSources(self._known.streams, choice.webcam))
            self._preferences.update(camera=choice.label)

    def add_stream(self, url: str, replaces: str | None = None) -> SourceChoice:
        """Raises `SwineherdError`."""
        streams = dict(self._known.streams)
        url = with_secrets(url, streams.pop(replaces or "", ""))
        stream_name(url)
        streams[_stream_identity(url)] = url
        if len(streams) > MAX_STREAMS:
            raise CameraError(f"{MAX_STREAMS} streams are kept at most; remove one first")
        self._keep(KnownSources(streams, self._known.webcam))
        return self.choose(_stream_identity(url))

    def accept_certificate(self, stream: SourceChoice) -> SourceChoice:
        """The same stream, from now on with its certificate unchecked. Raises `SwineherdError`."""
        url = f"{stream.address}{ACCEPTED}"
        if stream.label != GIVEN:
            return self.add_stream(url)
        self._given = replace(stream, address=url)
        return self._given

    def remove_stream(self, identity: str) -> None:
        """Raises `StorageError`."""
        streams = {key: url for key, url in self._known.streams.items() if key != identity}
        self._keep(KnownSources(streams, self._known.webcam))

    def listing(self, given_name: str | None, addresses: bool) -> list[Json]:
        """For the page. Even without its password, an address is not for guests."""
        entries = [
            {"source": choice.label, "id": choice.identity, "name": camera.name, "kind": "webcam"}
            for camera in list_cameras()
            for choice in [SourceChoice.of_webcam(camera)]
        ]
        named: Counter[str] = Counter()
        for identity, url in self._known.streams.items():
            named[name := stream_name(url)] += 1
            name += f" ({named[name]})" if named[name] > 1 else ""
            entries.append({"source": identity, "id": identity, "name": name, "kind": "stream"})
            entries[-1] |= {"address": without_secrets(url)} if addresses else {}
        if self._given and given_name and self._given.identity not in self._known.streams:
            given = {"source": GIVEN, "id": self._given.identity, "name": given_name}
            entries.insert(0, given | {"kind": GIVEN})
        return entries

    def _find(self, word: str, device: str = "") -> SourceChoice | None:
        if word == NONE:
            return SourceChoice(NONE, NONE)
        if word == BROWSER:
            return SourceChoice.browser(device)
        if url := self._known.streams.get(word):
            return SourceChoice(word, word, address=url)
        if self._given and word in (GIVEN, self._given.identity):
            return self._given
        for choice in map(SourceChoice.of_webcam, list_cameras()):
            if word in (choice.label, choice.identity):
                return choice
        return SourceChoice(word, word) if re.fullmatch("[0-9]{1,2}", word) else None

    def _keep(self, known: KnownSources) -> None:
        if known != self._known:
            self._preferences.store.write(KNOWN_SOURCES, known)
            self._known = known


def _stream_identity(url: str) -> str:
    return _digest(url.removesuffix(ACCEPTED))


def _digest(text: str) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:12]
