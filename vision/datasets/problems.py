"""Reads a dataset's small text files, and words what is wrong in them."""

from pathlib import Path

from vision.common.text import decode
from vision.datasets.example import DatasetError

MAX_BYTES = 32 * 2**20
_MOST_SHOWN = 20


def read_text(file: Path, limit: int = MAX_BYTES) -> str:
    """Raises DatasetError."""
    try:
        if file.exists() and not file.is_file():
            raise DatasetError(f"{file}: not a regular file")
        if file.stat().st_size > limit:
            raise DatasetError(f"{file}: over the limit of {limit // 2**20} MB")
        content = file.read_bytes()
    except OSError as error:
        raise DatasetError(f"{file}: {error.strerror}") from error
    return decode(content).rstrip("\x1a")  # DOS ended a file so.


def refuse(problems: list[str]) -> None:
    """Raises DatasetError with all of them, if there are any, so that one round mends them."""
    problems = list(dict.fromkeys(problems))
    if len(problems) == 1:
        raise DatasetError(problems[0])
    if problems:
        more = len(problems) - _MOST_SHOWN
        lines = [*problems[:_MOST_SHOWN], *([f"and {more} more"] if more > 0 else [])]
        raise DatasetError("\n  ".join([f"{len(problems)} problems in the dataset:", *lines]))


def some(files: list[Path]) -> str:
    """The first few, for a warning."""
    names = ", ".join(map(str, files[:3]))
    return f"{names} and {len(files) - 3} more" if len(files) > 3 else names
