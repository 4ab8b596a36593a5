"""What `swineherd watch` prints: throws on standard output, and all else on standard error."""

import math
import sys

from scorer.records import Record
from scorer.terminal import printable
from vision.cameras.source import CameraStatus
from vision.watching.events import Advice, Amended, Event, Final, Shown, Unread


class Commentary:
    def __init__(self, source: str, *, as_json: bool, live: bool = False) -> None:
        """A throw is final only when it can topple no more, so `live` also tells of it at once."""
        self._source, self._as_json, self._live = source, as_json, live
        self._throws = self._unread = 0

    def tell(self, news: Event | CameraStatus | Advice) -> None:
        if isinstance(news, Final):
            self._throws += 1
            self._print(news.time, Record(self._source, news.reading))
        elif isinstance(news, Shown | Amended) and self._live:
            _aside(f"{_clock(news.time)}  {Record(None, news.reading).headline}")
        elif isinstance(news, Unread):
            self._unread += 1
            _aside(f"{_clock(news.time)}  {news.trouble.message}: not counted")
        elif isinstance(news, CameraStatus | Advice) and news is not Advice.NO_PIGS:
            _aside(news.message)

    def sum_up(self) -> None:
        unread = f", and {self._unread} that could not be read" if self._unread else ""
        _aside(f"{self._throws} throw{'' if self._throws == 1 else 's'}{unread}")

    def _print(self, time: float, record: Record) -> None:
        if self._as_json:
            print(record.as_json(time_s=round(time, 2)), flush=True)
            return
        if self._throws == 1:
            _row("Time", "Status", "Throw", "Points", "Sure", "Pigs")
        throw = record.throw
        poses = " + ".join(pig.pose or "leaning" for pig in record.pigs)
        _row(
            _clock(time),
            record.status,
            throw.name.label if throw else "-",
            str(throw.points) if throw else "-",
            f"{math.floor(record.reading.confidence * 100)}%" if record.reading else "-",
            "; ".join(filter(None, [poses, record.reason])),
        )


def _row(time: str, status: str, throw: str, points: str, sure: str, pigs: str) -> None:
    print(f"{time:>7}  {status:6}  {throw:21} {points:>6}  {sure:>4}  {pigs}", flush=True)


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def _aside(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)
