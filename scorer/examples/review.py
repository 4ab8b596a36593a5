"""A folder of photos under review: the model's proposals, and what the user made of them."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from scorer.examples.corrections import Corrections, as_reading, content_key
from scorer.examples.store import ExampleError
from scorer.records import Record, Status
from vision.datasets import LabelledPig
from vision.datasets.proposals import propose_boxes
from vision.pictures import Picture, PictureError
from vision.pictures.batch import Reader, in_order
from vision.reading import Contact, Pig, Reading


@dataclass(frozen=True, slots=True)
class Entry:
    number: int
    file: Path
    size: tuple[int, int]
    proposal: Record
    settled: Record | None = None

    @property
    def record(self) -> Record:
        return self.settled or self.proposal

    @property
    def rank(self) -> tuple[bool, bool, float]:
        """Least sure first. A picture without a throw may hide a missed pig."""
        record = self.proposal
        sureness = min((pig.confidence for pig in record.pigs), default=0) / 2
        if record.reading and record.throw:
            sureness = record.reading.confidence
        return record.status is Status.ERROR, record.status is Status.SCORED, sureness


class Review:
    """Threads may share it, so that the page can open while `read` is still at work."""

    def __init__(self, files: Sequence[Path], reader: Reader) -> None:
        self.files = files
        self._reader = reader
        self._corrections = Corrections()
        self._entries: list[Entry] = []
        self._lock = threading.Lock()
        self._stopped = threading.Event()

    def read(self) -> None:
        for entry in in_order(self._entry, range(len(self.files))):
            self._entries.append(entry)
            if self._stopped.is_set():
                return

    def stop(self) -> None:
        self._stopped.set()

    def entries(self) -> list[Entry]:
        """Those read so far, least sure first."""
        return sorted(self._entries, key=lambda entry: entry.rank)

    def entry(self, number: int) -> Entry:
        """Raises ExampleError."""
        if not 0 <= number < len(self._entries):
            raise ExampleError(f"there is no photo {number}")
        return self._entries[number]

    def settle(self, number: int, pigs: Sequence[LabelledPig], contact: Contact | None) -> Entry:
        """Saved before it returns. Raises ExampleError and PictureError."""
        with self._lock:
            entry = self.entry(number)
            reading = as_reading(self._corrections.save(entry.file, pigs, contact))
            self._entries[number] = replace(entry, settled=Record(None, reading))
            return self._entries[number]

    def unsettle(self, number: int) -> Entry:
        """Goes back to the model's proposal."""
        with self._lock:
            entry = self.entry(number)
            self._corrections.store.discard(self._corrections.store.id_for(content_key(entry.file)))
            self._entries[number] = replace(entry, settled=None)
            return self._entries[number]

    def _proposal(self, picture: Picture) -> Reading:
        """Pigs that the model does not know still get a box, for the user to name the pose."""
        reading = self._reader.read(picture)
        if reading.pigs:
            return reading
        return Reading(
            tuple(Pig(None, 0.0, box) for box in propose_boxes(picture, self._reader, None))
        )

    def _entry(self, number: int) -> Entry:
        file = self.files[number]
        try:
            picture = Picture.open(file)
            entry = Entry(number, file, picture.size, Record(None, self._proposal(picture)))
            kept = self._corrections.find(file, picture)
        except PictureError as error:
            return Entry(number, file, (0, 0), Record(None, None, str(error)))
        return replace(entry, settled=Record(None, as_reading(kept))) if kept else entry
