"""From photos to records."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from scorer.examples.corrections import Corrections, as_reading
from scorer.models import chosen_model
from scorer.photos.duplicates import Duplicates
from scorer.photos.listing import AnyPath, Photo, list_photos
from scorer.records import Record
from vision.arrays import Pixels
from vision.atomic import write_atomically
from vision.errors import SwineherdError
from vision.pictures import Picture, PictureError
from vision.pictures.batch import Reader, in_order, threads_per_picture
from vision.pictures.likeness import Look

Source = AnyPath | Picture | Pixels


class PhotoScorer:
    """Keeps a model loaded between photos.

    `model` is a model's folder or name, by default the active one. With `corrections`, photos
    settled in `swineherd label` are scored as the user said. A damaged model raises ModelError.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        corrections: bool = True,
        reader: Reader | None = None,
    ) -> None:
        self._model = model
        self._reader = reader
        self._corrections = Corrections() if corrections else None

    def score(self, source: Source) -> Record:
        """Of a file, a Picture or RGB pixels. What cannot be read gives an `error` record."""
        file = None if isinstance(source, Picture | np.ndarray) else os.fspath(source)
        try:
            return self._record(file, _picture(source), self._loaded(None))
        except PictureError as error:
            return Record(file, None, str(error))

    def score_all(
        self, paths: AnyPath | Iterable[AnyPath], *, annotate: AnyPath | None = None
    ) -> Iterator[Record]:
        """Of files and folders, in order, as they are read. `annotate` is a folder for copies."""
        paths = [paths] if isinstance(paths, str | os.PathLike) else paths
        folder = None if annotate is None else Path(annotate)
        return self.score_listed(list_photos(paths, folder).photos)

    def score_listed(self, photos: Sequence[Photo]) -> Iterator[Record]:
        reader = self._loaded(threads_per_picture() if len(photos) > 1 else None)
        return _flagged(in_order(lambda photo: self._look_at(photo, reader), photos))

    def _look_at(self, photo: Photo, reader: Reader) -> tuple[Record, Look | None]:
        try:
            picture = Picture.open(photo.file)
            record = self._record(photo.file, picture, reader)
            if photo.annotated:
                _write_annotated(Path(photo.annotated), picture, record)
            return record, Look.of(picture, [pig.box for pig in record.pigs])
        except PictureError as error:
            return Record(photo.file, None, str(error)), None

    def _record(self, file: str | None, picture: Picture, reader: Reader) -> Record:
        if file and self._corrections and (kept := self._corrections.find(Path(file), picture)):
            return Record(file, as_reading(kept), taken=picture.taken, corrected=True)
        return Record(file, reader.read(picture), taken=picture.taken)

    def _loaded(self, threads: int | None) -> Reader:
        if self._reader is None:
            self._reader = load_reader(self._model, threads)
        return self._reader


def score_photo(source: Source, model: str | Path | None = None) -> Record:
    """Scores one file, Picture or array of RGB pixels. For many, keep a PhotoScorer."""
    return PhotoScorer(model).score(source)


def score_photos(
    *paths: AnyPath, model: str | Path | None = None, annotate: AnyPath | None = None
) -> Iterator[Record]:
    """Scores files and folders, yielding each record as soon as it is ready."""
    return PhotoScorer(model).score_all(paths, annotate=annotate)


def load_reader(model: str | Path | None, threads: int | None = None) -> Reader:
    """The reader for what `--model` says."""
    from vision.reader import PigReader  # ONNX Runtime is slow to import.

    return PigReader(chosen_model(model), threads)


def _picture(source: Source) -> Picture:
    if isinstance(source, Picture):
        return source
    return Picture.from_pixels(source) if isinstance(source, np.ndarray) else Picture.open(source)


def _flagged(results: Iterable[tuple[Record, Look | None]]) -> Iterator[Record]:
    duplicates = Duplicates()
    for record, look in results:
        yield replace(record, duplicate_of=duplicates.original_of(record, look)) if look else record


def _write_annotated(file: Path, picture: Picture, record: Record) -> None:
    from vision.annotate import annotate, to_jpeg

    assert record.reading is not None
    try:
        write_atomically(file, to_jpeg(annotate(picture, record.reading, record.headline)))
    except OSError as error:
        raise SwineherdError(f"cannot write {file}: {error.strerror}") from error
