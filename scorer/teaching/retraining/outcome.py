"""Before and after, and whether the new model deserves to be used."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from scorer.teaching.retraining import unseen
from scorer.teaching.retraining.summary import Summary, summarise
from vision.evaluation.report import Report

VERSION = 1
_CHANCE = 0.05
"""Any two trainings differ on about this share of the general set's pigs."""


class Basis(StrEnum):
    HELD_OUT = "held_out"
    GENERAL = "general"
    OWN = "own"


_TITLES = {
    Basis.HELD_OUT: "Your pictures that were kept aside as a test",
    Basis.GENERAL: "Other pigs and tables",
    Basis.OWN: "The pictures that it learnt from",
}


@dataclass(frozen=True)
class Comparison:
    basis: Basis
    before: Report
    after: Report

    @property
    def title(self) -> str:
        return _TITLES[self.basis]

    @property
    def gain(self) -> int:
        return self.before.errors - self.after.errors

    def __str__(self) -> str:
        before, after = self.before.errors, self.after.errors
        return f"mistakes on {self.title.lower()} went from {before} to {after}"


def setbacks(comparisons: Sequence[Comparison]) -> list[Comparison]:
    """Where the new model is worse.

    A chance loss on the general set is forgiven only if the user's own photos are spared more
    mistakes and questions than that.
    """
    own = [c for c in comparisons if c.basis is not Basis.GENERAL]
    gain = max((c.gain + max(0, c.before.questions - c.after.questions) for c in own), default=0)

    def allowed(comparison: Comparison) -> float:
        if comparison.basis is not Basis.GENERAL:
            return 0
        return max(0, min(gain - 1, _CHANCE * comparison.before.tallies["found"].total))

    return [comparison for comparison in comparisons if -comparison.gain > allowed(comparison)]


@dataclass
class TrainingOutcome:
    comparisons: list[Comparison]
    photos: int
    held_out: int
    notes: list[str] = field(default_factory=list)
    seconds: float = 0.0
    folder: str | None = None
    model: str | None = None
    """Its name among the user's models; None if it was only written to a folder."""
    activated: bool = False

    @property
    def no_worse(self) -> bool:
        return not setbacks(self.comparisons)

    @property
    def summary(self) -> Summary:
        return summarise(self._figures())

    @property
    def unseen_photos(self) -> list[unseen.Pair]:
        held = (c for c in self.comparisons if c.basis is Basis.HELD_OUT)
        return [pair for c in held for pair in unseen.chosen(c.before.results, c.after.results)]

    @property
    def verdict(self) -> str:
        worse = setbacks(self.comparisons)
        grounds = "; ".join(map(str, worse or self.comparisons[:2]))
        return f"The new model is {'worse' if worse else 'no worse'}: {grounds}."

    def as_dict(self) -> dict[str, object]:
        photos = [unseen.described(pair) for pair in self.unseen_photos]
        return self._figures() | {"unseen": photos, "summary": self.summary.model_dump()}

    def _figures(self) -> dict[str, object]:
        return {
            "version": VERSION,
            "verdict": self.verdict,
            "no_worse": self.no_worse,
            "activated": self.activated,
            "model": self.model,
            "folder": self.folder,
            "photos": self.photos,
            "held_out": self.held_out,
            "seconds": round(self.seconds, 1),
            "notes": self.notes,
            "comparisons": [
                {
                    "basis": comparison.basis.value,
                    "title": comparison.title,
                    "before": comparison.before.as_dict(),
                    "after": comparison.after.as_dict(),
                }
                for comparison in self.comparisons
            ],
        }
