"""Flags photos that show a throw again: a HEIC and its JPEG, or a burst."""

from scorer.records import Record
from vision.pictures.likeness import SAME, Look, LookIndex


class Duplicates:
    def __init__(self) -> None:
        self._looks = LookIndex(most=200)
        self._originals: list[tuple[str | None, list[str]]] = []

    def original_of(self, record: Record, look: Look) -> str | None:
        """The first file that showed this throw; None if this is the one."""
        poses = sorted(pig.pose or "" for pig in record.pigs)
        for number, likeness in sorted(self._looks.matches(look).items()):
            file, its_poses = self._originals[number]
            # A pig turned over where it lay looks much the same at this size.
            if likeness >= SAME or poses == its_poses:
                return file
        self._looks.add(look)
        self._originals.append((record.file, poses))
        return None
