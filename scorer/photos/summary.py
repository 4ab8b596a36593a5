"""What a batch of photos comes to."""

from collections import Counter
from dataclasses import dataclass, field

from scorer.records import Record, Status


@dataclass
class Summary:
    statuses: Counter[Status] = field(default_factory=Counter)
    throws: Counter[str] = field(default_factory=Counter)
    points: int = 0
    duplicates: int = 0

    def add(self, record: Record) -> None:
        self.statuses[record.status] += 1
        if record.duplicate_of is not None:
            self.duplicates += 1
        elif throw := record.throw:
            self.throws[throw.name.label] += 1
            self.points += throw.points

    def lines(self) -> list[str]:
        words = {
            Status.SCORED: "scored",
            Status.UNSURE: "unsure",
            Status.NO_THROW: "without a throw",
            Status.ERROR: "unreadable",
        }
        counts = [f"{self.statuses[s]} {words[s]}" for s in Status if self.statuses[s]]
        lines = [f"{counted(self.statuses.total(), 'picture')}: {', '.join(counts)}."]
        if self.throws:
            names = ", ".join(f"{count} {name}" for name, count in self.throws.most_common())
            throws = counted(self.throws.total(), "throw")
            lines.append(f"{throws}, worth {counted(self.points, 'point')}: {names}.")
        if self.duplicates:
            lines.append(f"Not counted as throws: {counted(self.duplicates, 'likely duplicate')}.")
        if self.statuses[Status.UNSURE]:
            lines.append("`swineherd label FOLDER` settles the unsure ones.")
        return lines


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
