"""What `swineherd watch` prints: throws on standard output, and all else on standard error."""

import sys

from scorer.photos.output import throw_printer
from scorer.photos.records import Record
from scorer.photos.videos import SET_DOWN, record_of
from scorer.text.terminal import clock, counted, printable
from vision.cameras.source import CameraStatus
from vision.watching.events import Advice, Amended, Event, Final, Penned, Shown, Uncounted, Unread


class Commentary:
    def __init__(self, source: str, form: str, *, live: bool = False) -> None:
        """A throw is final only when it can topple no more, so `live` also tells of it at once."""
        self._source, self._live, self._print = source, live, throw_printer(form, source)
        self._throws = self._unread = self._banks = 0

    def tell(self, news: Event | CameraStatus | Advice) -> None:
        if isinstance(news, Final):
            self._throws += 1
            self._print(record_of(news, self._source))
        elif isinstance(news, Shown | Amended) and self._live:
            _aside(f"{clock(news.time)}  {Record(None, news.reading).headline}")
        elif isinstance(news, Unread):
            self._unread += 1
            _aside(f"{clock(news.time)}  {news.trouble.message}: not counted")
        elif isinstance(news, Uncounted):
            _aside(f"{clock(news.time)}  {SET_DOWN.capitalize()}")
        elif isinstance(news, Penned):
            self._banks += 1
            _aside(f"{clock(news.time)}  Banked: the pigs were set down in the pen")
        elif isinstance(news, CameraStatus | Advice) and news is not Advice.NO_PIGS:
            _aside(news.message)

    def sum_up(self) -> None:
        unread = f", and {self._unread} that could not be read" if self._unread else ""
        banks = f"; {counted(self._banks, 'bank')}" if self._banks else ""
        _aside(f"{counted(self._throws, 'throw')}{unread}{banks}")


def _aside(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)
