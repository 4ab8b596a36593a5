"""Poses, throws, headings and counts, as people type them into a tally."""

import re
import unicodedata
from functools import lru_cache

from scorer.rules import ThrowName, pose_label
from scorer.rules.names import name_key
from vision.reading import Pose
from vision.reading.vocabulary import pose_spelt, squeezed, usual

MOST_TIMES = 1_000_000
_LONGEST_POSE = 24

Outcome = tuple[str, ...]
"""A pose, a throw's name, or the two poses of a throw. A Razorback may be either of the first."""

_NOTHING = frozenset({"none", "null", "na", "nan"})
_THROWS = {squeezed(name): name for name in ThrowName}
_COLUMNS = {
    spelling: column
    for column, spellings in {
        "pose_1": "pose1 pig1 piga posea pig1pose first firstpig firstpose",
        "pose_2": "pose2 pig2 pigb poseb pig2pose second secondpig secondpose",
        "pose": "pose poses",
        "throw": "throw",
        "outcome": "outcome result position landing",
        "count": "count counts frequency freq n tally tallies tallymarks marks howmany observed",
        "points": "points score",
        "group": "group team table groupname teamname",
        "player": "player name names pupil student thrower",
        "game": "game",
        "status": "status",
        "duplicate_of": "duplicateof",
    }.items()
    for spelling in spellings.split()
}
_TOTAL = re.compile(
    r"\b((grand|sub)?-?totals?|sums?|gesamt|summe|combined|overall|altogether)\b|^\W*all\W*$|Σ",
    re.IGNORECASE,
)
_NO_COUNTS = re.compile(
    r"%|^\W*#|expect|percent|share|publish|kern|probab|relative|fraction|proportion|average"
    r"|^\W*(mean|throws?|roll|trial|no|id|points?|score|worth|value|date|time|file|photo|picture"
    r"|notes?|comments?)\W*$",
    re.IGNORECASE,
)


def word(value: object) -> str:
    """The same for any letter case, spacing and punctuation. Empty for any way to say nothing."""
    return _squashed(str(value))


@lru_cache(maxsize=4096)
def _squashed(text: str) -> str:
    letters = squeezed(text)
    return "" if letters in _NOTHING or text == "\\N" else letters


@lru_cache(maxsize=4096)
def column(heading: str) -> str:
    """The name by which a column is known here."""
    if word(heading) == "times":
        return "count" if heading.strip().isalpha() else "time_s"
    return _COLUMNS.get(word(heading), word(heading))


@lru_cache(maxsize=4096)
def group_key(name: str) -> str:
    """The same for every spelling of one group's name."""
    return name_key(name).rstrip(".")


def is_heading(text: str) -> bool:
    return word(text) in _COLUMNS


def says_total(label: str) -> bool:
    return bool(_TOTAL.search(label))


def says_no_counts(label: str) -> bool:
    """Whether the numbers under this heading are something else, such as percentages."""
    return bool(_NO_COUNTS.search(label))


@lru_cache(maxsize=4096)
def outcome_named(text: str) -> Outcome:
    """Empty if it names none."""
    name = pose_named(text) or throw_named(text)
    return (name,) if name else pair_named(text) or ()


def pose_named(value: object) -> Pose | None:
    return pose_spelt(word(value).removesuffix("s"))


def throw_named(value: object) -> ThrowName | None:
    return _THROWS.get(usual(word(value).removesuffix("s")))


def pair_named(value: object) -> tuple[Pose, Pose] | None:
    """From "trotter snouter" or "Trotter + Side (dot)"."""
    letters = word(re.sub(r"(?i)\band\b", "", str(value)))
    for split in range(1, min(len(letters), _LONGEST_POSE)):
        if (first := pose_spelt(letters[:split])) and (second := pose_spelt(letters[split:])):
            return first, second
    return None


def is_yes(value: object) -> bool:
    return word(value) in ("yes", "y", "true") or whole_number(value) == 1


@lru_cache(maxsize=4096)
def is_number(text: str) -> bool:
    return bool(re.fullmatch(r"['+\-−]*\d[\d\s.,'’]*%?", text.strip()))


@lru_cache(maxsize=4096)
def is_marks(text: str) -> bool:
    """Whether it is a row of strokes. Typed, a gate of five may have four, so none is counted."""
    return bool(re.fullmatch(r"[|/\\Il卌正丨│ ]+", text))


def read_pose(written: object) -> Pose:
    """Raises ValueError."""
    if pose := pose_named(written):
        return pose
    if word(written).removesuffix("s") in ("side", "sider"):
        raise ValueError(f"{written!r} must say which side: dot up or dot down")
    raise ValueError(f"{written!r} is not a pose: {', '.join(map(pose_label, Pose))}")


def whole_number(value: object) -> int | None:
    """From 12, "12" or "12.0". None for anything else."""
    whole = re.fullmatch(r"(\d{1,9})(?:[.,]00?)?", str(value).strip())
    return int(whole[1]) if whole else None


@lru_cache(maxsize=4096)
def read_count(value: object) -> int:
    """An empty cell or a dash is 0. Raises ValueError for what is not plainly a whole number."""
    text = unicodedata.normalize("NFKC", str(value)).strip().lstrip("'+")
    if text in ("", "-", "–", "—"):
        return 0
    # 1.000 may be one or a thousand, but 1.234 can only be a count with its thousands marked.
    if re.fullmatch(r"[1-9]\d{0,2}([ ,.'’]\d{3}){1,2}([.,]00?)?", text) and text[-4:] != ".000":
        text = re.sub(r"[.,]00?$|\D", "", text)
    if (count := whole_number(text)) is None:
        raise ValueError(f"{text!r} is not a count; write a whole number in digits alone")
    if count > MOST_TIMES:
        raise ValueError(f"a count may be at most {MOST_TIMES:,}, not {count:,}")
    return count
