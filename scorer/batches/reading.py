"""Reads every file of a batch, and accounts for each."""

import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import cast

import numpy as np

from scorer.photos.listing import Photo, is_photo_or_video, list_photos
from scorer.photos.records import Record, Status
from scorer.stats.files import count_file
from scorer.stats.repeats import Seen
from scorer.stats.results import Results
from scorer.stats.sources import Kind, Remarks, Source
from scorer.stats.study import By
from scorer.text.terminal import clock, printable
from vision.common.errors import SwineherdError
from vision.reading import Pig

PIPE = Path("-")
LARGEST_TEXT_GB = 4
SHEETS = frozenset({
    ".csv", ".json", ".jsonl", ".md", ".ndjson", ".ods", ".tsv", ".txt", ".xls", ".xlsb", ".xlsm",
    ".xlsx",
})  # fmt: skip
_MAY_BE_NOTES = ".json", ".md", ".txt"
_LOCK = "~$"
"""How Excel names its mark that a workbook is open."""
_NOT_READ = "it is not a photo, a video, or a CSV, Excel or OpenDocument sheet, so it was left out"
_IN_LINE = (
    "its pigs lie in a straight line, like the pictures on a tally sheet; "
    "type a paper sheet's counts into a spreadsheet"
)
_FEWEST_IN_LINE, _OFF_LINE = 5, 0.06
"""The second is a standard deviation, in pig lengths."""
_NO_POSES = "it holds nothing to count: a tally names the poses in English, beside their numbers"


@dataclass
class Batch:
    folder: Path
    """The one that holds all its files."""
    sources: list[Source] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    """Of the photos, and of the videos' throws."""
    proposals: list[Record] = field(default_factory=list)
    """The same as the model read them, before any label."""
    names: dict[str, str] = field(default_factory=dict)
    """For people, by a record's file."""

    def name(self, record: Record) -> str:
        moment = "" if record.time_s is None else f" at {clock(record.time_s)}"
        return self.names[record.file or ""] + moment

    @property
    def doubtful(self) -> list[Record]:
        """The proposals that someone should settle."""
        pairs = zip(self.records, self.proposals, strict=True)
        return [proposal for record, proposal in pairs if is_doubtful(record)]


def is_doubtful(record: Record) -> bool:
    """A photo without pigs may hide some that were missed."""
    if record.corrected or record.duplicate_of or record.error:
        return False
    return record.status in (Status.UNSURE, Status.NO_THROW)


def read_batch(
    paths: Sequence[Path],
    by: By | None = None,
    *,
    include_unsure: bool = False,
    model: str | Path | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Batch:
    """Of files, folders and PIPE. Only a model that cannot be used raises `SwineherdError`."""
    found = list(_files(paths))
    batch = Batch(_shared_folder([file for file, _, _ in found]))
    photos, sheets = dict[str, Source](), list[tuple[Source, bool]]()
    done: dict[str, Source] = {}
    for file, is_named, why_not in found:
        if (place := os.path.realpath(file)) in done:
            done[place].notes.add("it was given twice, and counts once")
            continue
        name = "the input" if file == PIPE else file.relative_to(batch.folder).as_posix()
        source = done[place] = Source(printable(name), Path.cwd() / file)
        batch.sources.append(source)
        if why_not:
            (source.problems if is_named else source.notes).add(why_not)
        elif is_photo_or_video(file):
            source.kind = Kind.VIDEO if Photo(str(file)).is_video else Kind.PHOTO
            photos[str(file)] = source
        else:
            sheets.append((source, is_named))
    batch.names = {file: source.name for file, source in photos.items()}
    total = len(photos) + len(sheets)
    # Photos go first: a file of their results may be older than their labels.
    with closing(Seen()) as seen:
        if photos:
            _score(batch, photos, model, lambda count: progress(count, total))
            _count_records(batch, photos, seen, include_unsure)
        for count, (source, is_named) in enumerate(sheets, len(photos)):
            progress(count, total)
            _count_sheet(source, is_named, seen, by, include_unsure)
    return batch


def _files(paths: Sequence[Path]) -> Iterator[tuple[Path, bool, str]]:
    """Each file, whether it was named itself, and why it is not to be read, if so."""
    for given in paths:
        path = given if given == PIPE else Path(os.path.abspath(given))  # noqa: PTH100
        if not os.path.isdir(path):  # noqa: PTH112 - this one never raises.
            yield path, True, ""
            continue
        listing = list_photos([path], videos=True)
        for photo in listing.photos:
            yield Path(photo.file), False, ""
        for file in listing.twins:
            yield file, False, "it was left out for the photo of the same name"
        for file in listing.annotated:
            yield file, False, "it is a scored copy of a photo, so it was left out"
        for file in listing.paperwork + listing.others:
            is_sheet = file.suffix.lower() in SHEETS and not file.name.startswith(_LOCK)
            yield file, False, "" if is_sheet else _NOT_READ
        if listing.bare_folders and not listing.paperwork + listing.others:
            yield path, True, "the folder holds nothing to count"


def _shared_folder(files: Sequence[Path]) -> Path:
    """Names are given from there, so that a report does not show the user's own folders."""
    parents = [file.parent.parts for file in files if file != PIPE]
    return Path(*os.path.commonprefix(parents))  # noqa: RUF071 - these are parts.


def _score(
    batch: Batch,
    photos: dict[str, Source],
    model: str | Path | None,
    progress: Callable[[int], object],
) -> None:
    from scorer.photos.scoring import PhotoScorer  # Slow to import, and tallies need no model.

    places = {file: place for place, file in enumerate(photos)}

    def keep(proposal: Record) -> None:
        batch.proposals.append(proposal)
        progress(places[proposal.file or ""] + (proposal.time_s is None))

    def warn(file: str, text: str) -> None:
        photos[file].notes.add(text.replace(file, Path(file).name))

    progress(0)
    scorer = PhotoScorer(model, any_number=True, cache=True, warn=warn)
    for record in scorer.score_listed([Photo(file) for file in photos], on_read=keep):
        is_paper = not record.corrected and _is_in_line(record.pigs)
        batch.records.append(replace(record, reading=None, error=_IN_LINE) if is_paper else record)


def _is_in_line(pigs: Sequence[Pig]) -> bool:
    """As the pictures on a tally sheet are from any angle, and thrown pigs are not."""
    if len(pigs) < _FEWEST_IN_LINE:
        return False
    centres = np.array([pig.box.centre for pig in pigs])
    off_line = np.sqrt(abs(np.linalg.eigvalsh(np.cov(centres.T))[0]))
    return bool(off_line < _OFF_LINE * np.mean([pig.box.side for pig in pigs]))


def _count_records(
    batch: Batch, photos: dict[str, Source], seen: Seen, include_unsure: bool
) -> None:
    counters = {file: Results(one, seen, None, include_unsure) for file, one in photos.items()}
    for line, record in enumerate(batch.records):
        source = photos[file := record.file or ""]
        counters[file].add(line, record.as_dict())
        moment = "" if record.time_s is None else f"at {clock(record.time_s)}: "
        if record.status is Status.ERROR:
            source.problems.add(f"{record.reason}".replace(file, Path(file).name))
        elif record.duplicate_of:
            source.notes.add(f"{moment}the same throw as {batch.names[record.duplicate_of]}")
        elif record.status is Status.NO_THROW:
            source.notes.add(f"{moment}{record.error or 'no pigs were seen'}")
        elif record.status is Status.UNSURE and not include_unsure:
            source.notes.add(f"{moment}unsure: {record.reason}")
        else:
            source.details.add(f"{moment}{record.headline}")
    for counter in counters.values():
        counter.finish()


def _count_sheet(
    source: Source, is_named: bool, seen: Seen, by: By | None, include_unsure: bool
) -> None:
    file = Path(source.path)
    may_be_notes = not is_named and file.suffix.lower() in _MAY_BE_NOTES
    try:
        with _opened(file) as stream:
            count_file(stream, source, seen, by, include_unsure)
    except (OSError, SwineherdError) as error:
        source.samples.clear()
        why = f"it cannot be read: {error.strerror}" if isinstance(error, OSError) else str(error)
        source.problems.add(why)
        return
    if source.samples or source.problems.shown:
        return
    if source.kind is not Kind.OTHER or not source.notes.shown:
        source.notes.add("it holds nothing to count")
    elif may_be_notes:
        source.notes = Remarks([_NO_POSES])  # Every line was taken for a title.
    else:
        source.problems.add(_NO_POSES)


def _opened(file: Path) -> io.BufferedReader:
    if file == Path.cwd() / PIPE:
        return io.BufferedReader(cast(io.RawIOBase, sys.stdin.buffer))
    if file.stat().st_size > LARGEST_TEXT_GB * 2**30:
        raise SwineherdError(f"a file of results may be {LARGEST_TEXT_GB} GB at most")
    return file.open("rb")
