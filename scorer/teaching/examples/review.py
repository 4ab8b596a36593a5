"""A folder under review: the model's proposals, and what the user made of them."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Self

from scorer.photos.corrections import (
    SAME_THROW_S,
    Corrections,
    as_reading,
    content_key,
    frame_key,
    settled_at,
)
from scorer.photos.examples import (
    ExampleError,
    ExampleOrigin,
    ExampleStore,
    KeptExample,
    Labels,
    VideoFrame,
)
from scorer.photos.records import Record, Status
from scorer.photos.videos import still_of, throws_in
from scorer.teaching.examples.intake import Intake
from vision.common.errors import SwineherdError
from vision.datasets.proposals import propose_boxes
from vision.pictures import Picture, PictureError
from vision.pictures.annotate import to_jpeg
from vision.pictures.batch import Reader, in_order
from vision.reading import Pig, Reading

_UNMOVED = 0.7
"""The overlap of one pig's boxes in two frames."""


class StaleLabelsError(ExampleError):
    """The labels have been changed elsewhere since they were last seen."""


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
    def revision(self) -> str:
        """Changes with its labels, whoever changes them."""
        return _revision(self.kept)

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

    def __init__(self, folder: Path, reader: Callable[[], Reader], files: int = 0) -> None:
        """`reader` loads the model, when it is first needed."""
        self.folder = folder
        self.unread = files
        """How many of the `files` that `read` is to be given are still to be read."""
        self.videos: dict[str, Path] = {}
        """By the hash of their content."""
        self._reader = cache(reader)
        self._corrections = Corrections()
        self._items: dict[str, ReviewItem] = {}
        self._key_of = cache(content_key)  # A video has many throws, and is slow to hash.
        self._lock = threading.Lock()
        self._stopped = threading.Event()

    @classmethod
    def of_records(
        cls, folder: Path, reader: Callable[[], Reader], proposals: Iterable[Record]
    ) -> Self:
        """Of what the model has read already."""
        review = cls(folder, reader)
        for proposal in proposals:
            review.include(proposal)
        return review

    def include(self, proposal: Record) -> ReviewItem:
        """A photo's or a throw's record, without the user's labels. Raises PictureError."""
        file = Path(proposal.file or "")
        if proposal.time_s is None:
            return self._add(_photo(file, proposal.picture(), proposal))
        return self._add(self._frame(file, proposal))

    def read(self, photos: Sequence[Path], videos: Sequence[Path] = ()) -> None:
        """Copies of one file are listed once, since they share their labels."""
        stills = ([item] for item in in_order(partial(_read_photo, self._reader()), photos))
        for items in chain(stills, map(self._throws, videos)):
            for item in items:
                self._add(item)
                if self._stopped.is_set():
                    return
            self.unread -= 1

    def stop(self) -> None:
        self._stopped.set()

    def items(self) -> list[ReviewItem]:
        """Those read so far, least sure first."""
        with self._lock:
            items, labelled = list(self._items.values()), set(self._corrections.store.ids())
        current = (self._current(item) if item.id in labelled else item for item in items)
        return sorted(current, key=lambda item: item.rank)

    def item(self, item_id: str) -> ReviewItem:
        """Raises ExampleError."""
        if item := self._items.get(item_id):
            return self._current(item)
        why = "has not been read yet" if self.unread else "is not among those under review"
        raise ExampleError(f"that photo {why}")

    def video(self, key: str) -> Path:
        """Raises ExampleError."""
        if key not in self.videos:
            raise ExampleError("that video is not among those under review")
        return self.videos[key]

    def add_throw(self, video: str, time_s: float) -> ReviewItem:
        """One that was missed, or else the throw that lies there then. Raises SwineherdError."""
        new = self._missed(self.video(video), time_s)
        known = {
            item.still.frame.time_s: item
            for item in self.items()
            if item.still and item.still.frame.video == video
        }
        for time, item in known.items():
            if abs(time - time_s) <= SAME_THROW_S:
                return item
        earlier = max((time for time in known if time < time_s), default=None)
        later = min((time for time in known if time > time_s), default=None)
        for neighbour in (known[time] for time in (earlier, later) if time is not None):
            if _lie_alike(neighbour.proposal.pigs, new.proposal.pigs):
                return neighbour
        return self.item(self._add(new).id)

    def label(self, item_id: str, labels: Labels | None, seen: str | None = None) -> ReviewItem:
        """Saved before it returns. None goes back to the model's proposal.

        `seen` is the revision that is being changed. Raises ExampleError and PictureError.
        """
        with self._lock:
            item = self.item(item_id)
            # The same change may come twice, if the first reply was lost.
            if seen is not None and item.revision not in (seen, _revision(labels)):
                raise StaleLabelsError("it has been changed in another window")
            if labels is None:
                self._corrections.store.discard(item_id)
                return replace(item, kept=None)
            if item.proposal.error:
                raise PictureError(item.proposal.error)
            if labels.no_throw and not item.still:
                raise ExampleError("only a video's throw can be struck out")
            kept = Intake(self._corrections.store, self._reader()).keep(
                item.picture(),
                labels,
                ExampleOrigin.REVIEW,
                shown=item.proposal.reading,
                key=item.key,
                note=item.file.name,
                file_size=None if item.still else item.file.stat().st_size,
                frame=item.still.frame if item.still else None,
            )
            return replace(item, kept=kept)

    def _add(self, item: ReviewItem) -> ReviewItem:
        with self._lock:
            return self._items.setdefault(item.id, item)

    def _current(self, item: ReviewItem) -> ReviewItem:
        """From the disk, since other programs change examples too."""
        return replace(item, kept=self._corrections.by_key(item.key))

    def _throws(self, file: Path) -> Iterator[ReviewItem]:
        try:
            for throw in throws_in(file, self._reader()):
                if throw.reading is None:
                    raise PictureError(throw.error)
                # Where the pigs never came to rest in sight, the watcher has no picture.
                unread = throw.error and self._missed(file, throw.time_s or 0.0)
                yield unread or self._frame(file, throw)
            self.videos[video := self._key_of(file)] = file
            for kept in self._corrections.of_content(video, drafts=True):
                if kept.frame and kept.id not in self._items:
                    yield self._missed(file, kept.frame.time_s)
        except SwineherdError as error:
            yield _unreadable(file, str(error))

    def _missed(self, file: Path, time_s: float) -> ReviewItem:
        still = still_of(file, time_s)
        return self._frame(file, replace(still, reading=_proposal(self._reader(), still.picture())))

    def _frame(self, file: Path, throw: Record) -> ReviewItem:
        video, time_s, picture = self._key_of(file), throw.time_s or 0.0, throw.picture()
        self.videos[video] = file
        kept = settled_at(self._corrections.of_content(video, drafts=True), time_s)
        frame = (kept and kept.frame) or VideoFrame(video=video, time_s=time_s)
        still = VideoStill(frame, to_jpeg(picture.pixels(), 94))
        proposal = Record(None, throw.reading)
        return ReviewItem(frame_key(frame), file, picture.size, proposal, still=still)


def _read_photo(reader: Reader, file: Path) -> ReviewItem:
    try:
        picture = Picture.open(file)
        return _photo(file, picture, _record(_proposal(reader, picture)))
    except PictureError as error:
        return _unreadable(file, str(error))


def _photo(file: Path, picture: Picture, proposal: Record) -> ReviewItem:
    return ReviewItem(content_key(file), file, picture.size, proposal)


def _lie_alike(pigs: Sequence[Pig], others: Sequence[Pig]) -> bool:
    return len(pigs) == 2 and all(
        any(pig.pose is other.pose and pig.box.iou(other.box) > _UNMOVED for other in others)
        for pig in pigs
    )


def _revision(labels: Labels | None) -> str:
    if labels is None:
        return ""
    pigs = [(pig.pose, [round(edge) for edge in pig.box or ()]) for pig in labels.pigs]
    said = pigs, labels.marked_contact, labels.unnamed, labels.checked, labels.no_throw
    return hashlib.sha256(repr(said).encode()).hexdigest()[:12]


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
