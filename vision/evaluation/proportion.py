"""Counts, with what they say about the rate behind them."""

from collections.abc import Iterable
from dataclasses import dataclass

from vision.common.intervals import wilson


@dataclass(frozen=True, slots=True)
class Proportion:
    right: int
    total: int

    @classmethod
    def of(cls, outcomes: Iterable[bool | None]) -> "Proportion":
        """None stands for a case without a known answer, and is not counted."""
        known = [outcome for outcome in outcomes if outcome is not None]
        return cls(sum(known), len(known))

    def as_dict(self) -> dict[str, float | None]:
        low, high = wilson(self.right, self.total)
        return {
            "right": self.right,
            "total": self.total,
            "rate": round(self.right / self.total, 4) if self.total else None,
            "low": round(low, 4),
            "high": round(high, 4),
        }
