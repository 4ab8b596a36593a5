"""Counts the page's batches, one at a time, and keeps what came of each."""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from scorer.batches.reading import Batch, read_batch
from scorer.batches.uploads import MOST_FILES, MOST_GB, NoSuchBatchError, Upload
from scorer.photos.scoring import load_reader
from scorer.stats.figures import Stats
from scorer.stats.overlaps import Choice
from scorer.teaching.examples.review import Review
from vision.common.errors import SwineherdError

_log = logging.getLogger(__name__)


class _StoppedError(Exception):
    pass


@dataclass
class Count:
    """One reading of a batch. It has a `batch` and `stats`, or a `failure`, once it has ended."""

    done: int = 0
    total: int = 0
    batch: Batch | None = None
    stats: Stats | None = None
    review: Review | None = None
    failure: str = ""
    is_stopped: bool = False
    job: Future[None] = field(default_factory=Future)


class Batches:
    """Every method may raise `SwineherdError`. Without a `shelf`, none can be added."""

    def __init__(self, shelf: Path | None, model: Callable[[], str | Path]) -> None:
        self._shelf, self._model = shelf, model
        self._counts: dict[str, Count] = {}
        self._sizes: dict[str, list[int]] = {}
        self._worker = ThreadPoolExecutor(1, "batches")
        self._lock = threading.RLock()

    def create(self, name: str) -> Upload:
        if self._shelf is None:
            raise SwineherdError("the demo keeps no files, so it cannot count any")
        return Upload.create(self._shelf, name)

    def all(self) -> list[Upload]:
        """The latest first."""
        found = Upload.all(self._shelf) if self._shelf else []
        return sorted(found, key=lambda upload: upload.about.made, reverse=True)

    def get(self, batch_id: str) -> Upload:
        if self._shelf is None:
            raise NoSuchBatchError
        return Upload(self._shelf, batch_id)

    @contextmanager
    def receiving(self, batch_id: str, path: str, size: int) -> Iterator[Path]:
        """As `Upload.receiving`, within the limits."""
        upload = self.get(batch_id)
        with self._lock:
            self._stop(batch_id)
            if batch_id not in self._sizes:
                self._sizes[batch_id] = upload.sizes()
            sizes = self._sizes[batch_id]
        if len(sizes) >= MOST_FILES or sum(sizes) + size > MOST_GB * 2**30:
            raise SwineherdError(f"a batch may have {MOST_FILES:,} files and {MOST_GB} GB at most")
        with upload.receiving(path) as file:
            yield file
            sizes.append(file.stat().st_size)
        self._stop(batch_id)

    def count(self, batch_id: str, *, afresh: bool = False) -> Count:
        """The latest, which is begun if there is none."""
        upload = self.get(batch_id)
        with self._lock:
            if afresh:
                self._stop(batch_id)
            if batch_id not in self._counts:
                self._sizes.pop(batch_id, None)
                count = self._counts[batch_id] = Count()
                count.job = self._worker.submit(self._read, upload, count)
            return self._counts[batch_id]

    def counted(self, batch_id: str) -> tuple[Batch, Stats, Review]:
        count = self.count(batch_id)
        if count.batch is None or count.stats is None or count.review is None:
            raise SwineherdError(count.failure or "the files are still being read")
        return count.batch, count.stats, count.review

    def choose(self, batch_id: str, group: str, choice: Choice) -> None:
        upload, (batch, _, _) = self.get(batch_id), self.counted(batch_id)
        with self._lock:
            about = upload.about
            about.choices[group] = choice
            upload.save(about)
            self.count(batch_id).stats = Stats.of_sources(batch.sources, None, about.choices)

    def remove(self, batch_id: str, path: str) -> None:
        self._stop(batch_id)
        self.get(batch_id).remove(path)

    def delete(self, batch_id: str) -> None:
        if count := self._stop(batch_id):
            wait([count.job])  # Windows cannot delete a file that is being read.
        self.get(batch_id).delete()

    def close(self) -> None:
        for batch_id in list(self._counts):
            self._stop(batch_id)
        self._worker.shutdown()

    def _stop(self, batch_id: str) -> Count | None:
        with self._lock:
            count = self._counts.pop(batch_id, None)
        if count is None or count.job.cancel():
            return None
        count.is_stopped = True
        return count

    def _read(self, upload: Upload, count: Count) -> None:
        def progress(done: int, total: int) -> None:
            if count.is_stopped:
                raise _StoppedError
            count.done, count.total = done, total

        try:
            model = self._model()
            batch = read_batch([upload.files], model=model, progress=progress)
            review = Review.of_records(batch.folder, partial(load_reader, model), batch.doubtful)
            count.batch, count.review = batch, review
            count.stats = Stats.of_sources(batch.sources, None, upload.about.choices)
        except _StoppedError:
            pass
        except SwineherdError as error:
            count.failure = str(error)
        except Exception:
            _log.exception("Counting a batch failed")
            count.failure = "the files could not be counted, through a fault in Swineherd"
