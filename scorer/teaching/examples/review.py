"""A folder under review: the model's proposals, and what the user made of them."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Self

from scorer.photos.corrections import (
    Corrections,
    as_reading,
    content_key,
    frame_key,
    settled_at,
)
from scorer.photos.examples import (
    ExampleError,
    ExampleStore,
    KeptExample,
    Labels,
    VideoFrame,
)
from scorer.photos.records import Record, Status
from scorer.photos.videos import throws_in
from scorer.teaching.examples.mirroring import is_mirrored
from vision.common.errors import SwineherdError
from vision.datasets.proposals import propose_boxes
from vision.pictures import Picture, PictureError
from vision.pictures.annotate import to_jpeg
from vision.pictures.batch import Reader, in_order
from vision.reading import Pig, Reading


@dataclass(frozen=True, slots=True)
class VideoStill:
    """A video's frame, held in memory as a JPEG."""

    frame: VideoFrame
    jpeg: bytes


@dataclass(frozen=True, slots=True)
class ReviewItem:
    """A photo, or one throw of a video."""

    key: str
    """Made from the content, so that it means the same picture in every run."""
    file: Path
    size: tuple[int, int]
    proposal: Record
    kept: KeptExample | None = None
    still: VideoStill | None = None

    @property
    def id(self) -> str:
        return ExampleStore.id_for(self.key)

    @property
    def settled(self) -> bool:
        return self.kept is not None and not self.kept.unnamed

    @property
    def record(self) -> Record:
        return _record(as_reading(self.kept)) if self.kept else self.proposal

    @property
    def rank(self) -> tuple[bool, bool, float]:
        """Least sure first. A picture without a throw may hide a missed pig."""
        record = self.proposal
        sureness = min((pig.confidence for pig in record.pigs), default=0) / 2
        if record.reading and record.throw:
            sureness = record.reading.confidence
        return record.status is Status.ERROR, record.status is Status.SCORED, sureness

    def picture(self) -> Picture:
        """Raises PictureError, also if the file is no longer the one that was read."""
        if self.still:
            return Picture.from_bytes(self.still.jpeg)
        if content_key(self.file) != self.key:
            raise PictureError("the photo has changed; start labelling again to read it")
        return Picture.open(self.file)


class Review:
    """Threads may share it, so that the page can open while `read` is still at work."""

    def __init__(self, folder: Path, files: int = 0) -> None:
        self.folder = folder
        self.unread = files
        """How many of the `files` that `read` is to be given are still to be read."""
        self._corrections = Corrections()
        self._items: dict[str, ReviewItem] = {}
        self._key_of = cache(content_key)  # A video has many throws, and is slow to hash.
        self._lock = threading.Lock()
        self._stopped = threading.Event()

    @classmethod
    def of_records(cls, folder: Path, proposals: Iterable[Record]) -> Self:
        """Of what the model has read already."""
        review = cls(folder)
        for proposal in proposals:
            review.include(proposal)
        return review

    def include(self, proposal: Record) -> ReviewItem:
        """A photo's or a throw's record, without the user's labels. Raises PictureError."""
        file = Path(proposal.file or "")
        if proposal.time_s is None:
            item = self._still(file, proposal.picture(), proposal)
        else:
            item = self._frame(file, proposal)
        with self._lock:
            return self._items.setdefault(item.id, item)

    def read(self, photos: Sequence[Path], reader: Reader, videos: Sequence[Path] = ()) -> None:
        """Copies of one file are listed once, since they share their labels."""
        stills = ([item] for item in in_order(partial(self._photo, reader), photos))
        for items in chain(stills, (self._throws(reader, video) for video in videos)):
            for item in items:
                with self._lock:
                    self._items.setdefault(item.id, item)
                if self._stopped.is_set():
                    return
            self.unread -= 1

    def stop(self) -> None:
        self._stopped.set()

    def items(self) -> list[ReviewItem]:
        """Those read so far, least sure first."""
        with self._lock:
            return sorted(self._items.values(), key=lambda item: item.rank)

    def item(self, item_id: str) -> ReviewItem:
        """Raises ExampleError."""
        if item := self._items.get(item_id):
            return item
        why = "has not been read yet" if self.unread else "is not among those under review"
        raise ExampleError(f"that photo {why}")

    def label(self, item_id: str, labels: Labels) -> ReviewItem:
        """Saved before it returns. Raises ExampleError and PictureError."""
        with self._lock:
            item = self.item(item_id)
            if item.proposal.error:
                raise PictureError(item.proposal.error)
            frame = item.still.frame if item.still else None
            mirrored = is_mirrored(item.proposal.reading, labels.pigs)
            kept = self._corrections.keep(item.file, item.picture(), labels, frame, mirrored)
            self._items[item_id] = replace(item, kept=kept)
            return self._items[item_id]

    def reset(self, item_id: str) -> ReviewItem:
        """Goes back to the model's proposal. Raises ExampleError."""
        with self._lock:
            self._items[item_id] = replace(self.item(item_id), kept=None)
            self._corrections.store.discard(item_id)
            return self._items[item_id]

    def _photo(self, reader: Reader, file: Path) -> ReviewItem:
        try:
            picture = Picture.open(file)
            return self._still(file, picture, _record(_proposal(reader, picture)))
        except PictureError as error:
            return _unreadable(file, str(error))

    def _still(self, file: Path, picture: Picture, proposal: Record) -> ReviewItem:
        key = content_key(file)
        return ReviewItem(key, file, picture.size, proposal, self._corrections.by_key(key))

    def _throws(self, reader: Reader, file: Path) -> Iterator[ReviewItem]:
        try:
            for throw in throws_in(file, reader):
                if throw.reading is None:
                    raise PictureError(throw.error)
                if throw.error:  # The pigs never came to rest in sight, so there is no picture.
                    yield _unreadable(file, f"the throw at {throw.time_s:.0f} s: {throw.error}")
                else:
                    yield self._frame(file, throw)
        except SwineherdError as error:
            yield _unreadable(file, str(error))

    def _frame(self, file: Path, throw: Record) -> ReviewItem:
        video, time_s, picture = self._key_of(file), throw.time_s or 0.0, throw.picture()
        kept = settled_at(self._corrections.of_content(video, drafts=True), time_s)
        frame = (kept and kept.frame) or VideoFrame(video=video, time_s=time_s)
        still = VideoStill(frame, to_jpeg(picture.pixels(), 94))
        proposal = Record(None, throw.reading)
        return ReviewItem(frame_key(frame), file, picture.size, proposal, kept, still)


def _proposal(reader: Reader, picture: Picture) -> Reading:
    """Pigs that the model does not know still get a box, for the user to name the pose."""
    reading = reader.read(picture)
    if len(reading.pigs) > 2:  # A search for a throw gives up before it has seen a whole crowd.
        return reader.read(picture, any_number=True)
    if reading.pigs:
        return reading
    return Reading(tuple(Pig(None, 0.0, box) for box in propose_boxes(picture, reader, None)))


def _record(reading: Reading) -> Record:
    """A crowd is a result, as in `score --pigs any`. A lone pig more often has a missed partner."""
    return Record(None, reading, any_number=len(reading.pigs) > 2)


def _unreadable(file: Path, why: str) -> ReviewItem:
    return ReviewItem(f"{file}: {why}", file, (0, 0), Record(None, None, why))
