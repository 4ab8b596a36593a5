"""Counts, with what they say about the rate behind them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

_Z = 1.96


@dataclass(frozen=True, slots=True)
class Tally:
    right: int
    total: int

    @classmethod
    def of(cls, outcomes: Iterable[bool | None]) -> "Tally":
        """None stands for a case without a known answer, and is not counted."""
        known = [outcome for outcome in outcomes if outcome is not None]
        return cls(sum(known), len(known))

    @property
    def wrong(self) -> int:
        return self.total - self.right

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%, which stays honest for small counts and rates near 1."""
        if not self.total:
            return 0.0, 1.0
        middle = self.right + _Z**2 / 2
        reach = _Z * math.sqrt(self.right * self.wrong / self.total + _Z**2 / 4)
        weight = self.total + _Z**2
        return max(0.0, (middle - reach) / weight), min(1.0, (middle + reach) / weight)

    def as_dict(self) -> dict[str, float | None]:
        low, high = self.interval
        return {
            "right": self.right,
            "total": self.total,
            "rate": round(self.right / self.total, 4) if self.total else None,
            "low": round(low, 4),
            "high": round(high, 4),
        }
