"""Unpacks a zipped dataset without trusting it."""

import shutil
import zipfile
import zlib
from pathlib import Path

from vision.datasets.example import DatasetError
from vision.pictures.files import is_clutter

MAX_BYTES = 8 * 2**30
MAX_FILES = 200_000
_MAX_SWELLING = 200  # Pictures hardly shrink in a zip.
_SMALL = 256 * 2**20


def unpack(archive: Path, folder: Path) -> None:
    """Writes plain files only, and only below `folder`. Raises DatasetError."""
    try:
        with zipfile.ZipFile(archive) as zipped:
            entries = [(entry, _parts(archive, entry)) for entry in zipped.infolist()]
            _admit(archive, zipped.infolist())
            for entry, parts in entries:
                if entry.filename.endswith(("/", "\\")) or not parts or any(map(is_clutter, parts)):
                    continue
                target = folder.joinpath(*parts)
                target.parent.mkdir(parents=True, exist_ok=True)
                with zipped.open(entry) as source, target.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError) as error:
        raise DatasetError(f"{archive}: the zip file is cut off or damaged ({error})") from error
    except (OSError, RuntimeError) as error:  # A password, an odd compression, a full disk.
        raise DatasetError(f"{archive}: cannot be unpacked ({error})") from error


def _parts(archive: Path, entry: zipfile.ZipInfo) -> list[str]:
    name = entry.filename.replace("\\", "/")
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if name.startswith("/") or any(not part.strip(". ") or part[1:2] == ":" for part in parts):
        raise DatasetError(f"{archive}: refused, as {entry.filename!r} leads outside its folder")
    return parts


def _admit(archive: Path, entries: list[zipfile.ZipInfo]) -> None:
    size = sum(entry.file_size for entry in entries)
    if len(entries) > MAX_FILES:
        raise DatasetError(f"{archive}: holds more than the limit of {MAX_FILES:,} files")
    if size > min(MAX_BYTES, max(_SMALL, _MAX_SWELLING * archive.stat().st_size)):
        raise DatasetError(
            f"{archive}: would unpack to {size / 2**30:.1f} GB; the limit is "
            f"{MAX_BYTES // 2**30} GB and {_MAX_SWELLING} times the zip file's size"
        )
