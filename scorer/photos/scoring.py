"""From photos and videos to records."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from PIL import Image

from scorer.photos.cache import Entry, ResultCache
from scorer.photos.duplicates import Duplicates
from scorer.photos.listing import ANNOTATED, AnyPath, Photo, list_photos
from scorer.photos.records import Record
from scorer.storage.models import chosen_model
from scorer.teaching.examples.corrections import Corrections, as_reading, settled_at
from vision.common.arrays import Pixels
from vision.common.atomic import write_atomically
from vision.common.errors import SwineherdError
from vision.pictures import Picture, PictureError
from vision.pictures.batch import Reader, in_order, threads_per_picture
from vision.pictures.fingerprints import Fingerprint
from vision.reading import Reading

InMemory = Picture | Pixels | Image.Image | bytes
Source = AnyPath | InMemory
_Result = tuple[Record, Fingerprint | None]

log = logging.getLogger(__name__)


class PhotoScorer:
    """Keeps a model loaded between photos.

    `model` is a model's folder or name, by default the active one. With `corrections`, photos
    settled in `swineherd label` are scored as the user said. `any_number` makes 1 to 50 pigs a
    result. `mirrored` says whether pictures swap left and right; None works it out. With `cache`,
    `score_all` reads only files that it has not read before. A damaged model raises ModelError.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        corrections: bool = True,
        reader: Reader | None = None,
        any_number: bool = False,
        mirrored: bool | None = None,
        cache: bool = False,
    ) -> None:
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
            record = Record(file, self._read(picture), taken=picture.taken, source=picture.source)
            return self._settled(record, picture.size)
        except PictureError as error:
            return self._failed(file, error)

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
        self, photos: Sequence[Photo | InMemory], *, bgr: bool = False
    ) -> Iterator[Record]:
        self._threads = threads_per_picture() if len(photos) > 1 else None
        cache = ResultCache.off()
        if self._caching:
            cache = ResultCache.of(chosen_model(self._model), self._any_number, self._mirrored)
        if cache.is_empty:
            self._loaded()  # A damaged model is reported before any result.
        return self._records(photos, cache, bgr)

    def _records(
        self, items: Sequence[Photo | InMemory], cache: ResultCache, bgr: bool
    ) -> Iterator[Record]:
        duplicates = Duplicates()
        with closing(cache):
            for record, fingerprint in self._results(items, cache, bgr):
                original = (
                    duplicates.original_of(record, fingerprint)
                    if fingerprint and record.file
                    else None
                )
                yield replace(record, duplicate_of=original) if original else record

    def _results(self, items: Sequence[Any], cache: ResultCache, bgr: bool) -> Iterator[_Result]:
        def of_still(item: Photo | InMemory) -> _Result:
            if isinstance(item, Photo):
                return self._of_photo(item, cache)
            return self.score(item, bgr=bgr), None

        # Videos stay on this thread, where Ctrl-C can stop them.
        for are_videos, run in groupby(items, lambda it: isinstance(it, Photo) and it.is_video):
            if are_videos:
                yield from (result for video in run for result in self._of_video(video, cache))
            else:
                yield from in_order(of_still, run)

    def _of_photo(self, photo: Photo, cache: ResultCache) -> _Result:
        file, picture = Path(photo.file), None
        try:
            digest = cache.digest(file)
            if not (entries := cache.get(digest)):
                picture = Picture.open(file)
                entries = [Entry.of_photo(self._read(picture), picture)]
                cache.put(digest, entries)
            log.debug("%s: %s", photo.file, "read" if picture else "known from the cache")
            record = self._settled(entries[0].record(photo.file), entries[0].size)
            if photo.annotated:
                _write_annotated(Path(photo.annotated), picture or record.picture(), record)
            return record, entries[0].fingerprint
        except PictureError as error:
            return self._failed(photo.file, error), None

    def _of_video(self, video: Photo, cache: ResultCache) -> Iterator[_Result]:
        file = Path(video.file)
        settled = self._corrections.of_video(file) if self._corrections and file.is_file() else []
        for entry in self._throws_in(video.file, cache):
            record = replace(entry.record(video.file), any_number=self._any_number)
            if record.time_s is not None and (kept := settled_at(settled, record.time_s)):
                record = replace(record, reading=as_reading(kept), error=None, corrected=True)
            if video.annotated and record.source is not None:
                name = f"{video.annotated.removesuffix(ANNOTATED)}-{record.time_s:.1f}s{ANNOTATED}"
                _write_annotated(Path(name), record.picture(), record)
            yield record, entry.fingerprint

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
                log.warning("%s", warning)
            # What is wrong with a video is to be said again next time.
            if not warnings and all(entry.reading for entry in entries):
                cache.put(digest, entries)
        if not entries:
            log.warning("no throw was seen in %s", file)

    def _read(self, picture: Picture) -> Reading:
        return self._loaded().read(picture, **self._reading_options)

    @cached_property
    def _reading_options(self) -> dict[str, Any]:
        """Only those that were set, as a given reader need not know of them."""
        options = {"any_number": True} if self._any_number else {}
        return options if self._mirrored is None else options | {"mirrored": self._mirrored}

    def _settled(self, record: Record, size: tuple[int, int]) -> Record:
        """With the user's own reading in place of the model's, if there is one."""
        record = replace(record, any_number=self._any_number)
        if record.file is None or self._corrections is None:
            return record
        kept = self._corrections.find_sized(Path(record.file), size)
        if kept is None:
            return record
        return replace(record, reading=as_reading(kept, record.reading), corrected=True)

    def _failed(self, file: str | None, error: PictureError) -> Record:
        return Record(file, None, str(error), any_number=self._any_number)

    def _loaded(self) -> Reader:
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


def load_reader(model: str | Path | None, threads: int | None = None) -> Reader:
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


def _write_annotated(file: Path, picture: Picture, record: Record) -> None:
    from vision.pictures.annotate import annotate, to_jpeg

    assert record.reading is not None
    try:
        write_atomically(file, to_jpeg(annotate(picture, record.reading, record.headline)))
    except OSError as error:
        raise SwineherdError(f"cannot write {file}: {error.strerror}") from error
