"""What "That went wrong" keeps: the last seconds of video, their trace, and the correction.

Each is three files of one name, which `scripts/measure_watch.py` takes as a test.
"""

from dataclasses import astuple
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from scorer.rules import Throw
from vision.atomic import write_atomically
from vision.errors import SwineherdError
from vision.watching.recorder import RecordedClip
from vision.watching.settings import Settings
from vision.watching.trace import as_json
from vision.watching.truth import Episode, Truth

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


def save_mishap(folder: Path, clip: RecordedClip, mishap: Mishap, settings: Settings) -> Path:
    """Gives the video. The oldest go to stay within `MOST_BYTES`. Raises `SwineherdError`."""
    if mishap.what in ("missed", "misread") and mishap.throw is None:
        raise SwineherdError("say what the throw was")
    area, pen = (region and astuple(region) for region in (settings.area, settings.pen))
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
            start = episodes[-1].start_s + 2 * _LEAD_IN if episodes[1:] else 0
            episodes.append(Episode(act="throw", start_s=start, end_s=0))
        throws.append(episodes[-1])
    if throws and mishap.what != "other":
        last, throw = throws[-1], None if mishap.what == "phantom" else mishap.throw
        last.act, last.poses = mishap.what, throw and [throw.first, throw.second]
        last.contact = throw and throw.contact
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
