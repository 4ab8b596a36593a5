"""What a batch of photos and videos comes to."""

from collections import Counter
from dataclasses import dataclass, field

from scorer.photos.records import Record, Status
from scorer.rules import pose_label
from scorer.text.terminal import counted
from vision.common.invocation import PROGRAM

_STATUS_WORDS = {
    Status.SCORED: "scored",
    Status.UNSURE: "unsure",
    Status.NO_THROW: "without a throw",
    Status.ERROR: "unreadable",
}


@dataclass
class BatchSummary:
    statuses: Counter[Status] = field(default_factory=Counter)
    throws: Counter[str] = field(default_factory=Counter)
    poses: Counter[str] = field(default_factory=Counter)
    """Of the records that take any number of pigs."""
    points: int = 0
    duplicates: int = 0
    from_videos: int = 0
    single_pigs: int = 0
    crowds: int = 0
    """Photos that are no result because they have more than two pigs."""

    def add(self, record: Record) -> None:
        self.statuses[record.status] += 1
        self.from_videos += record.time_s is not None
        if record.status is Status.NO_THROW and record.time_s is None:
            self.single_pigs += len(record.pigs) == 1
            self.crowds += len(record.pigs) > 2
        if record.duplicate_of is not None:
            self.duplicates += 1
            return
        if throw := record.throw:
            self.throws[throw.name.label] += 1
            self.points += throw.points
        if record.any_number:
            self.poses.update(pose_label(p.pose) if p.pose else "leaning" for p in record.pigs)

    @property
    def headline(self) -> str:
        pictures = self.statuses.total() - self.from_videos
        parts = [counted(pictures, "picture")] if pictures or not self.from_videos else []
        parts += [f"{counted(self.from_videos, 'throw')} on video"] if self.from_videos else []
        counts = [f"{self.statuses[s]} {_STATUS_WORDS[s]}" for s in Status if self.statuses[s]]
        return f"{' and '.join(parts)}: {', '.join(counts) or 'nothing to score'}."

    def totals(self) -> list[str]:
        lines = []
        if self.poses:
            lines.append(f"{counted(self.poses.total(), 'pig')}: {_most_first(self.poses)}.")
        if self.throws:
            throws, points = counted(self.throws.total(), "throw"), counted(self.points, "point")
            lines.append(f"{throws}, worth {points}: {_most_first(self.throws)}.")
        if self.duplicates:
            lines.append(f"Not counted as throws: {counted(self.duplicates, 'likely duplicate')}.")
        return lines

    def hints(self) -> list[str]:
        lines = []
        # One photo of a lone pig is a missed pig; a folder of them is an experiment.
        mostly_single = self.single_pigs > max(1, self.statuses.total() / 2)
        if self.crowds or mostly_single:
            others = counted(self.crowds + self.single_pigs, "picture")
            lines.append(f"`--pigs any` keeps the poses in the {others} with other than two pigs.")
        if self.statuses[Status.UNSURE]:
            lines.append(f"`{PROGRAM} label FOLDER` settles the unsure ones.")
        return lines


def _most_first(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.most_common())
