"""What "That went wrong" keeps: the last seconds of video, their trace, and the correction.

Each is three files of one name, which `scripts/measure.py films` takes as a test.
"""

from collections.abc import Callable
from dataclasses import astuple
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from scorer.referee.sources.feed import Watching
from scorer.rules import IllegalMoveError, Throw
from scorer.storage import StorageError
from vision.common.atomic import write_atomically
from vision.common.errors import SwineherdError
from vision.watching.recorder import ClipRecorder, RecordedClip
from vision.watching.settings import Settings
from vision.watching.trace import as_json
from vision.watching.truth import Episode, Truth
from vision.watching.watcher import Watcher

FOLDER = "went-wrong"
MOST_BYTES = 300_000_000
_LEAD_IN = 1.0
"""Seconds before a throw is shown at which its episode starts."""


class Mishap(BaseModel):
    """What the players say of the latest thing that happened."""

    what: Literal["missed", "phantom", "misread", "other"]
    throw: Throw | None = None
    """What it really was, if it was missed or misread."""
    note: str = Field("", max_length=500)


class Mishaps:
    """Keeps them under the data folder. Without one, nothing is recorded. Thread-safe."""

    def __init__(self, home: Path | None) -> None:
        self._folder = home and home / FOLDER
        self.watcher: Watching | None = None
        """The one whose video is wanted: at first, the latest that was made."""
        self._held: RecordedClip | None = None

    def recording(self, new_watcher: Callable[[], Watching]) -> Callable[[], Watching]:
        """Makes the same watchers, with their frames recorded."""

        def recorded() -> Watching:
            watcher = self.watcher = new_watcher()
            if self._folder and isinstance(watcher, Watcher):
                watcher.recorder = ClipRecorder()
            return watcher

        return recorded

    def hold(self) -> RecordedClip:
        """Sets the last seconds aside while the players explain. Raises `IllegalMoveError`."""
        recorder = self.watcher.recorder if isinstance(self.watcher, Watcher) else None
        clip = self._held = recorder.clip() if recorder else None
        if clip is None:
            raise IllegalMoveError("no video has been recorded, so there is nothing to save")
        return clip

    def save(self, mishap: Mishap, settings: Settings) -> Path:
        """The clip that is held, or else the latest. Raises `SwineherdError`."""
        clip = self._held or self.hold()
        assert self._folder
        try:
            video = save_mishap(self._folder, clip, mishap, settings)
        except OSError as error:
            raise StorageError(f"the clip could not be saved: {error.strerror}") from error
        self._held = None
        return video


def save_mishap(folder: Path, clip: RecordedClip, mishap: Mishap, settings: Settings) -> Path:
    """Gives the video. The oldest go to stay within `MOST_BYTES`. Raises `SwineherdError`."""
    if mishap.what in ("missed", "misread") and mishap.throw is None:
        raise SwineherdError("say what the throw was")
    area, pen = (astuple(region) if region else None for region in (settings.area, settings.pen))
    note = f"{mishap.what}: {mishap.note}".removesuffix(": ")
    truth = Truth(acts=_episodes(clip, mishap), area=area, pen=pen, note=note)
    video = folder / f"{datetime.now().astimezone():%Y-%m-%d-%H%M%S-%f}.mp4"
    # The truth goes first, since a video without one is taken to have no pigs.
    write_atomically(video.with_suffix(".json"), truth.model_dump_json(indent=1).encode())
    write_atomically(video.with_suffix(".jsonl"), "".join(map(as_json, clip.trace)).encode())
    write_atomically(video, clip.video())
    _prune(folder)
    return video


def _episodes(clip: RecordedClip, mishap: Mishap) -> list[Episode]:
    """What the watcher decided is taken to be right, but for the last throw."""
    episodes = [Episode(act="before", start_s=0, end_s=0)]
    for line in clip.trace:
        verdict, start = line.get("verdict"), max(line["time_s"] - _LEAD_IN, 0)
        if verdict == "shown":
            episodes.append(Episode(act="throw", start_s=start, end_s=0))
        if verdict in ("shown", "amended") and episodes[-1].act == "throw":
            episodes[-1].poses, episodes[-1].contact = line["poses"], line["contact"]
        elif verdict == "penned":
            episodes.append(Episode(act="bank", start_s=start, end_s=0, expect="pen"))
        elif verdict == "unread":
            episodes.append(Episode(act="unread", start_s=start, end_s=0, expect="question"))
    throws = [episode for episode in episodes if episode.poses]
    if mishap.what == "missed" or (mishap.what == "misread" and not throws):
        if episodes[-1].act != "unread":
            start = min(episodes[-1].start_s + 2 * _LEAD_IN, clip.seconds) if episodes[1:] else 0
            episodes.append(Episode(act="throw", start_s=start, end_s=0))
        throws.append(episodes[-1])
    if throws and mishap.what != "other":
        last, throw = throws[-1], None if mishap.what == "phantom" else mishap.throw
        last.act, last.poses = mishap.what, [throw.first, throw.second] if throw else None
        last.contact = throw.contact if throw else None
    for episode, following in zip(episodes, [*episodes[1:], None], strict=True):
        episode.end_s = following.start_s if following else clip.seconds
    return episodes


def _prune(folder: Path) -> None:
    total = 0
    for video in sorted(folder.glob("*.mp4"), reverse=True):
        files = [video.with_suffix(suffix) for suffix in (".mp4", ".json", ".jsonl")]
        is_newest = not total
        total += sum(file.stat().st_size for file in files if file.exists())
        for file in files if total > MOST_BYTES and not is_newest else ():
            file.unlink(missing_ok=True)
