"""Reads many pictures side by side, with results in order and memory that stays flat."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol, TypeVar

from vision.common.cores import cores
from vision.pictures.picture import Picture
from vision.reading import Box, Reading

T = TypeVar("T")
R = TypeVar("R")

_MOST_WORKERS = 3  # Each may hold a decoded photo, and a batch is to stay under 500 MB.


class Reader(Protocol):
    """What work on still pictures needs of `vision.reader.PigReader`."""

    def read(self, picture: Picture, /, *, any_number: bool = False) -> Reading: ...

    def find(self, picture: Picture, /) -> Sequence[Box]: ...


def threads_per_picture() -> int:
    """For a reader that `in_order` calls: whole pictures share cores better than layers do."""
    return max(1, min(2, cores() // _MOST_WORKERS))


def in_order(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like `map`, on several threads, and never more than a few items ahead."""
    workers = min(cores(), _MOST_WORKERS)
    pending: deque[Future[R]] = deque()
    pool = ThreadPoolExecutor(workers, "pictures")
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
