"""Says which group each file's counts belong to."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PureWindowsPath

from scorer.stats.sources import Kind, Source, Whose
from scorer.stats.spelling import group_key
from scorer.stats.study import By, Sample
from vision.common.errors import SwineherdError

NO_NAME = "(no name)"
_KINDS_OF_FILE = re.compile(
    r"(?i)(?<![^\W_])(photos?|pictures?|pics|images?|videos?|tally|tallies|sheets?|results?"
    r"|scores?|counts?|data|dcim|copy|\d{3}(apple|andro))(?![^\W_])"
)
"""Words that say what a file or a folder holds, and not whose it is."""

Place = tuple[str, ...]
Shares = list[tuple[Source, Sample]]


def grouped(sources: Sequence[Source], by: By | None) -> dict[str, Shares]:
    """Each group's share of each source. It fills in their `groups`. Raises `SwineherdError`."""
    counted = [source for source in sources if source.samples]
    namer = _Namer(counted, by)
    groups: dict[str, Shares] = defaultdict(list)
    spellings: dict[str, str] = {}
    for source in counted:
        shares: dict[str, Sample] = defaultdict(Sample)
        for whose, sample in source.samples.items():
            name = namer.name(source, whose)
            shares[spellings.setdefault(group_key(name), name)] += sample
        source.groups = shares
        for name, sample in shares.items():
            groups[name].append((source, sample))
    if by in (By.PLAYER, By.GAME) and [*groups] == [NO_NAME]:
        raise SwineherdError(f"there is no {by} column to group by; try --by folder")
    return groups


class _Namer:
    """A folder is a group, with all that is in it. Only files beside the folders name their own."""

    def __init__(self, sources: Sequence[Source], by: By | None) -> None:
        self._by = by
        places = {_place(source.path.parent.parts) for source in sources}
        self._top = _shared(places)
        self._folders = _folder_names(places - {self._top}, by)
        self._known = set(map(group_key, self._folders.values()))
        loose = [one for one in sources if _place(one.path.parent.parts) == self._top]
        # Results may be about photos that lie elsewhere.
        self._written = _folder_names(
            {
                _place(PureWindowsPath(whose.folder).parts)
                for source in loose
                for whose in source.samples
                if source.kind not in (Kind.PHOTO, Kind.VIDEO)
            }
            - {()},
            by,
        )
        sheets = [one for one in loose if one.kind is Kind.TALLY]
        self._is_one_groups = len(sheets) == 1 and any(one.kind is Kind.PHOTO for one in loose)

    def name(self, source: Source, whose: Whose) -> str:
        if self._by is By.FILE:
            return source.name
        if self._by in (By.PLAYER, By.GAME):
            return whose.name or NO_NAME
        if folder := self._folders.get(_place(source.path.parent.parts)):
            return whose.name if group_key(whose.name) in self._known else folder
        if whose.name:
            return whose.name
        top = self._top[-1] if self._top else NO_NAME
        if source.kind in (Kind.PHOTO, Kind.VIDEO) or self._is_one_groups:
            return top
        written = self._written.get(_place(PureWindowsPath(whose.folder).parts))
        if written and (self._by or len(set(self._written.values())) > 1 or self._folders):
            return written
        return _owner(source.path.stem) or top


def _owner(name: str) -> str:
    """From "Red tally" or "red_photos"; empty for "Photos"."""
    return _KINDS_OF_FILE.sub("", name).strip(" _-.,")


def _place(parts: Iterable[str]) -> Place:
    return tuple(filter(None, map(_owner, parts)))


def _shared(places: Iterable[Place]) -> Place:
    return tuple(os.path.commonprefix(list(places)))  # noqa: RUF071 - these are parts.


def _folder_names(places: set[Place], by: By | None) -> dict[Place, str]:
    """By the first folder that tells them apart; or `by` folder, the first that holds files."""
    start = len(_shared(place[:-1] for place in places))

    def end(place: Place) -> int:
        ends = range(start + 1, len(place) + 1)
        return next(n for n in ends if by is not By.FOLDER or place[:n] in places)

    return {place: "/".join(place[start : end(place)]) for place in places}
