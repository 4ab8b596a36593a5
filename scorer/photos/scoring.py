"""From photos and videos to records."""

import logging
import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from scorer.photos.cache import Entry, ResultCache
from scorer.photos.corrections import Corrections, as_reading, settled_at
from scorer.photos.duplicates import Duplicates, Shot, with_labels_shared
from scorer.photos.examples import KeptExample
from scorer.photos.listing import ANNOTATED, AnyPath, Photo, list_photos
from scorer.photos.records import Record
from scorer.storage.models import chosen_model
from vision.common.arrays import Pixels
from vision.common.atomic import write_atomically
from vision.common.errors import SwineherdError
from vision.pictures import Picture, PictureError
from vision.pictures.batch import in_order, threads_per_picture
from vision.pictures.fingerprints import Fingerprint
from vision.reading import Reading

if TYPE_CHECKING:
    from vision.reader import PigReader

InMemory = Picture | Pixels | Image.Image | bytes
Source = AnyPath | InMemory

log = logging.getLogger(__name__)


class PhotoScorer:
    """Keeps a model loaded between photos.

    `model` is a model's folder or name, by default the active one. With `corrections`, photos
    settled in `swineherd label` are scored as the user said. `any_number` makes 1 to 50 pigs a
    result. `mirrored` says whether pictures swap left and right; None works it out. With `cache`,
    `score_all` reads only files that it has not read before. `warn` is given a video and what
    is wrong with it. A damaged model raises ModelError.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        corrections: bool = True,
        reader: "PigReader | None" = None,
        any_number: bool = False,
        mirrored: bool | None = None,
        cache: bool = False,
        warn: Callable[[str, str], object] = lambda _, text: log.warning("%s", text),
    ) -> None:
        self._warn = warn
        self._model = model
        self._reader, self._loading = reader, Lock()
        self._threads: int | None = None
        self._corrections = Corrections() if corrections else None
        self._any_number, self._mirrored = any_number, mirrored
        self._caching = cache and reader is None  # Nothing tells one given reader from another.

    def score(self, source: Source, *, bgr: bool = False) -> Record:
        """Of one photo: a file or its bytes, a PIL image, or pixels in RGB or OpenCV's `bgr`.

        What cannot be read gives an `error` record.
        """
        file = os.fspath(source) if isinstance(source, str | os.PathLike) else None
        try:
            picture = _picture(source, bgr)
            seen = Record(file, self._read(picture), taken=picture.taken, source=picture.source)
            return self._shot(seen).record
        except PictureError as error:
            return self._shot(Record(file, None, str(error))).record

    def score_all(
        self,
        paths: Source | Iterable[Source],
        *,
        annotate: AnyPath | None = None,
        videos: bool = False,
        bgr: bool = False,
    ) -> Iterator[Record]:
        """Of folders, videos and whatever `score` takes, in order, as they are read.

        `annotate` is a folder for copies of files. `videos` also reads those that are in folders.
        """
        items: list[Photo | InMemory] = []
        for are_paths, run in groupby(_flattened([paths]), _is_path):
            if are_paths:
                listing = list_photos(run, Path(annotate) if annotate else None, videos=videos)
                items += listing.photos
                for note in listing.notes:
                    log.warning("%s", note)
            else:
                items += run
        return self.score_listed(items, bgr=bgr)

    def score_listed(
        self,
        photos: Sequence[Photo | InMemory],
        *,
        bgr: bool = False,
        on_read: Callable[[Record], object] = lambda _: None,
    ) -> Iterator[Record]:
        """If any is labelled, all are read before the first record, as its copy may come first.

        `on_read` shows progress meanwhile.
        """
        self._threads = threads_per_picture() if len(photos) > 1 else None
        cache = ResultCache.off()
        if self._caching:
            cache = ResultCache.of(chosen_model(self._model), self._any_number, self._mirrored)
        if cache.is_empty:
            self._loaded()  # A damaged model is reported before any result.
        return self._records(photos, cache, bgr, on_read)

    def _records(
        self,
        items: Sequence[Photo | InMemory],
        cache: ResultCache,
        bgr: bool,
        on_read: Callable[[Record], object],
    ) -> Iterator[Record]:
        photos = {item.file: item for item in items if isinstance(item, Photo)}

        def read() -> Iterator[Shot]:
            for shot in self._shots(items, cache, bgr):
                on_read(shot.seen)
                yield shot

        def shared(shots: Sequence[Shot]) -> Iterator[Shot]:
            for alone, shot in zip(shots, with_labels_shared(shots), strict=True):
                if shot is not alone:
                    _annotate(photos[shot.seen.file or ""], shot.record)
                yield shot

        duplicates = Duplicates()
        with closing(cache):
            has_labels = any(map(self._is_labelled, photos.values()))
            for shot in shared(list(read())) if has_labels else read():
                original = duplicates.original_of(shot.record, shot.fingerprint)
                yield replace(shot.record, duplicate_of=original.file if original else None)

    def _is_labelled(self, photo: Photo) -> bool:
        with suppress(PictureError):
            if labels := self._corrections:
                find = labels.of_video if photo.is_video else labels.find
                return bool(find(Path(photo.file)))
        return False

    def _shots(self, items: Sequence[Any], cache: ResultCache, bgr: bool) -> Iterator[Shot]:
        def of_still(item: Photo | InMemory) -> Shot:
            if isinstance(item, Photo):
                return self._of_photo(item, cache)
            return Shot(self.score(item, bgr=bgr))

        # Videos stay on this thread, where Ctrl-C can stop them.
        for are_videos, run in groupby(items, lambda it: isinstance(it, Photo) and it.is_video):
            if are_videos:
                yield from (shot for video in run for shot in self._of_video(video, cache))
            else:
                yield from in_order(of_still, run)

    def _of_photo(self, photo: Photo, cache: ResultCache) -> Shot:
        file, picture = Path(photo.file), None
        try:
            digest = cache.digest(file)
            if not (entries := cache.get(digest)):
                picture = Picture.open(file)
                entries = [Entry.of_photo(self._read(picture), picture)]
                cache.put(digest, entries)
            log.debug("%s: %s", photo.file, "read" if picture else "known from the cache")
            shot = self._shot(entries[0].record(photo.file), entries[0].fingerprint)
            if shot.label and not shot.seen.pigs:
                # Without the pigs' boxes, every throw on one table would look like a copy.
                picture, boxes = picture or Picture.open(file), [pig.box for pig in shot.label.pigs]
                shot = shot._replace(fingerprint=Fingerprint.of(picture, boxes))
            _annotate(photo, shot.record, picture)
            return shot
        except PictureError as error:
            return self._shot(Record(photo.file, None, str(error)))

    def _of_video(self, video: Photo, cache: ResultCache) -> Iterator[Shot]:
        """With the throws that the user has added, and without those that they struck out."""
        settled = self._corrections.of_video(Path(video.file)) if self._corrections else []
        unseen = [kept for kept in settled if not kept.no_throw]

        def shot(
            seen: Record, kept: KeptExample | None, fingerprint: Fingerprint | None = None
        ) -> Shot:
            seen = replace(seen, any_number=self._any_number)
            made = Shot(seen, as_reading(kept) if kept else None, fingerprint)
            _annotate(video, made.record)
            return made

        def added(before: float) -> Iterator[Shot]:
            while unseen and (frame := unseen[0].frame) and frame.time_s < before:
                from scorer.photos.videos import still_of

                yield shot(still_of(video.file, frame.time_s), unseen.pop(0))

        for entry in self._throws_in(video.file, cache):
            kept = None if entry.time_s is None else settled_at(settled, entry.time_s)
            if kept in unseen:
                unseen.remove(kept)
            yield from added(entry.time_s or 0)
            if not (kept and kept.no_throw):
                yield shot(entry.record(video.file), kept, entry.fingerprint)
        yield from added(math.inf)

    def _throws_in(self, file: str, cache: ResultCache) -> Iterator[Entry]:
        digest = cache.digest(Path(file))
        if (entries := cache.get(digest)) is not None:
            yield from entries
        else:
            from scorer.photos.videos import throws_in  # OpenCV and PyAV are slow to import.

            entries, warnings = [], list[str]()
            for record in throws_in(file, self._loaded(), self._mirrored, warnings.append):
                entries.append(Entry.of_throw(record))
                yield entries[-1]
            for warning in warnings:
                self._warn(file, warning)
            # What is wrong with a video is to be said again next time.
            if not warnings and all(entry.reading for entry in entries):
                cache.put(digest, entries)
        if not entries:
            self._warn(file, f"no throw was seen in {file}")

    def _read(self, picture: Picture) -> Reading:
        return self._loaded().read(picture, any_number=self._any_number, mirrored=self._mirrored)

    def _shot(self, seen: Record, fingerprint: Fingerprint | None = None) -> Shot:
        """Of a photo, with the user's label if it has one. Raises PictureError."""
        kept = None
        if self._corrections and seen.file and seen.reading:
            kept = self._corrections.find(Path(seen.file))
        label = as_reading(kept, seen.reading) if kept else None
        return Shot(replace(seen, any_number=self._any_number), label, fingerprint)

    def _loaded(self) -> "PigReader":
        with self._loading:
            if self._reader is None:
                self._reader = load_reader(self._model, self._threads)
            return self._reader


def score_photo(
    source: Source,
    model: str | Path | None = None,
    *,
    bgr: bool = False,
    any_number: bool = False,
    mirrored: bool | None = None,
) -> Record:
    """Scores one photo, as `PhotoScorer.score` does. For many, keep a PhotoScorer."""
    return PhotoScorer(model, any_number=any_number, mirrored=mirrored).score(source, bgr=bgr)


def score_photos(
    *paths: Source | Iterable[Source],
    model: str | Path | None = None,
    annotate: AnyPath | None = None,
    videos: bool = False,
    bgr: bool = False,
    any_number: bool = False,
    mirrored: bool | None = None,
    cache: bool = False,
) -> Iterator[Record]:
    """Scores photos, videos, folders and lists of them, yielding each record when it is ready."""
    scorer = PhotoScorer(model, any_number=any_number, mirrored=mirrored, cache=cache)
    return scorer.score_all(_flattened(paths), annotate=annotate, videos=videos, bgr=bgr)


def load_reader(model: str | Path | None, threads: int | None = None) -> "PigReader":
    """The reader for what `--model` says."""
    from vision.reader import PigReader  # ONNX Runtime is slow to import.

    return PigReader(chosen_model(model), threads)


def _is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def _flattened(sources: Iterable[Any]) -> Iterator[Any]:
    for source in sources:
        if isinstance(source, str | bytes | bytearray | memoryview | np.ndarray):
            yield source
        else:
            yield from _flattened(source) if isinstance(source, Iterable) else [source]


def _picture(source: Source, bgr: bool) -> Picture:
    match source:
        case Picture():
            return source
        case np.ndarray():
            picture = Picture.from_pixels(source)
            return Picture.from_pixels(source[..., ::-1].copy()) if bgr else picture
        case Image.Image():
            return Picture.from_image(source)
        case bytes() | bytearray() | memoryview():
            return Picture.from_bytes(bytes(source))
        case str() | os.PathLike():
            return Picture.open(Path(source).absolute())
    hint = "; score_photos takes many" if isinstance(source, Iterable) else ""
    raise TypeError(
        f"a photo is a path, bytes, a PIL image or an array, not {type(source).__name__}{hint}"
    )


def _annotate(photo: Photo, record: Record, picture: Picture | None = None) -> None:
    """Writes the annotated copy, if one is wanted."""
    if not photo.annotated or record.reading is None or record.source is None:
        return
    from vision.pictures.annotate import annotate, to_jpeg

    moment = "" if record.time_s is None else f"-{record.time_s:.1f}s"
    file = Path(f"{photo.annotated.removesuffix(ANNOTATED)}{moment}{ANNOTATED}")
    drawn = annotate(picture or record.picture(), record.reading, record.headline)
    try:
        write_atomically(file, to_jpeg(drawn))
    except OSError as error:
        raise SwineherdError(f"cannot write {file}: {error.strerror}") from error
