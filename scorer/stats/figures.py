"""Every figure that `stats` shows, worked out from a study's counts."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Protocol, Self

from scorer.rules import Throw, pose_label
from scorer.stats import published
from scorer.stats.findings import (
    ANSWERS,
    Finding,
    between_groups,
    fit_to_published,
    touching_rate,
    verdict,
)
from scorer.stats.frequencies import Frequency, frequencies
from scorer.stats.mean_score import MeanScore
from scorer.stats.meaning import meaning_of
from scorer.stats.overlaps import Choice, Overlap, study_of
from scorer.stats.players import PlayerRecord
from scorer.stats.sources import Source
from scorer.stats.study import By, Landing, Sample, Study
from scorer.text.terminal import counted
from vision.common.errors import SwineherdError
from vision.reading import Pose

MOST_GROUPS = 300


class _Record(Protocol):
    def as_dict(self) -> dict[str, Any]: ...


@dataclass(frozen=True, repr=False)
class Stats:
    throws_counted: int
    pigs_counted: int
    """Pigs that touch are not counted, since one may be holding up the other."""
    differs: bool | None
    """From the published pigs. None with too few throws to tell."""
    verdict: str
    poses: tuple[Frequency, ...]
    throws: tuple[Frequency, ...]
    points: tuple[Frequency, ...]
    left_out: Mapping[str, int]
    """How many throws, records or pigs, for each reason."""
    players: Sequence[PlayerRecord]
    mean_score: MeanScore | None = None
    tests: tuple[Finding, ...] = ()
    by: By | None = None
    groups: Mapping[str, "Stats"] = field(default_factory=dict)
    with_unsure: "Stats | None" = None
    """The same with the best readings of what was left out as unsure, if anything was."""
    bias: str | None = None
    """What leaving those out does to the figures."""
    sequence: Sequence[Pose] = ()
    """The first poses in the order thrown, as far as that is known."""
    sources: Sequence[Source] = ()
    overlaps: Sequence[Overlap] = ()

    def __repr__(self) -> str:
        sizes = counted(self.throws_counted, "throw"), counted(self.pigs_counted, "pig")
        return f"<Stats of {' and '.join(sizes)}: {self.answer.lower()}>"

    @classmethod
    def of(cls, throws: Iterable[Throw | _Record]) -> Self:
        """Of throws, or of records, which count as they do in `swineherd stats`."""
        study = Study()
        for one in throws:
            if isinstance(one, Throw):
                study.add(Landing.of(one))
            else:
                meaning_of(one.as_dict()).add_to(study.total)
        return cls.of_study(study)

    @classmethod
    def of_sources(
        cls, sources: Sequence[Source], by: By | None, choices: Mapping[str, Choice]
    ) -> Self:
        """Raises `SwineherdError`."""
        study, overlaps = study_of(sources, by, choices)
        return replace(cls.of_study(study), sources=sources, overlaps=overlaps)

    @classmethod
    def of_study(cls, study: Study, players: Sequence[PlayerRecord] = ()) -> Self:
        """Raises `SwineherdError` for more than MOST_GROUPS groups."""
        if len(study.groups) > MOST_GROUPS:
            raise SwineherdError(
                f"{len(study.groups):,} groups are too many to compare; the most is {MOST_GROUPS}"
            )
        stats = cls._of_sample(study.total)
        stats = replace(
            stats,
            players=players,
            tests=(*stats.tests, *filter(None, [between_groups(study.groups)])),
            by=study.by if study.groups else None,
            groups={name: cls._of_sample(sample) for name, sample in study.groups.items()},
            sequence=study.total.sequence,
        )
        if not (unsure := study.total.best_readings()).size:
            return stats
        fuller = cls._of_sample(study.total + unsure)
        return replace(stats, with_unsure=fuller, bias=_bias(stats, fuller, unsure))

    @classmethod
    def _of_sample(cls, sample: Sample) -> Self:
        fit, touching = fit_to_published(sample), touching_rate(sample)
        scores = sample.points if sample.points.total() == sample.throws.total() else Counter()
        return cls(
            sample.throws.total(),
            sample.poses.total(),
            *verdict(fit, touching),
            frequencies(sample.poses, published.POSES, pose_label),
            frequencies(sample.throws, published.THROWS, lambda name: name.label),
            frequencies(scores, published.SCORES, _points_label),
            dict(sample.left_out),
            players=(),
            mean_score=MeanScore.of(sample),
            tests=tuple(filter(None, [fit, touching])),
        )

    @property
    def answer(self) -> str:
        """The verdict in three words or four."""
        return ANSWERS[self.differs]

    @property
    def is_incomplete(self) -> bool:
        """Whether something that may hold throws could not be counted."""
        return any(source.problems.shown for source in self.sources)

    def test(self, name: str) -> Finding | None:
        """`fit`, `oinkers` or `groups`; None if there was nothing to test."""
        return next((finding for finding in self.tests if finding.name == name), None)

    def as_json(self) -> dict[str, Any]:
        return self._own_json() | {
            "published": published.CREDIT,
            "players": [player.as_json() for player in self.players],
            "by": self.by,
            "groups": [{"name": name} | group._own_json() for name, group in self.groups.items()],
            "bias": self.bias,
            "with_unsure": self.with_unsure and self.with_unsure._own_json(),
            "sources": [source.as_json() for source in self.sources],
            "overlaps": list(map(asdict, self.overlaps)),
        }

    def as_html(self, title: str = "How the pigs landed") -> str:
        """The report: one page that needs no other file."""
        from scorer.stats.report import report_page  # Jinja is slow to import.

        return report_page(self, title)

    def _own_json(self) -> dict[str, Any]:
        return {
            "throws_counted": self.throws_counted,
            "pigs_counted": self.pigs_counted,
            "differs": self.differs,
            "verdict": self.verdict,
            "poses": list(map(asdict, self.poses)),
            "throws": list(map(asdict, self.throws)),
            "points": list(map(asdict, self.points)),
            "mean_score": self.mean_score and asdict(self.mean_score),
            "tests": list(map(asdict, self.tests)),
            "left_out": dict(self.left_out),
        }


def _points_label(points: int) -> str:
    return counted(points, "point") if points else "No points"


def _bias(stats: Stats, fuller: Stats, unsure: Sample) -> str:
    rarest = sorted(unsure.throws, key=published.THROWS.__getitem__)[:3]
    lost = [f"{unsure.throws[name]} {name.label}" for name in rarest]
    if not lost:
        poses = sorted(unsure.poses, key=published.POSES.__getitem__)[:3]
        lost = [f"{unsure.poses[pose]} {pose_label(pose)}" for pose in poses]
    effect = ""
    if stats.mean_score and fuller.mean_score:
        before, after = stats.mean_score.mean, fuller.mean_score.mean
        effect = f" Counting them would take the points a throw from {before:.1f} to {after:.1f}."
    if fuller.differs is not None and fuller.differs != stats.differs:
        effect += f" The verdict would be: {fuller.verdict}"
    return (
        "Leaving out the unsure readings can bias the figures, as rare poses and Oinkers are the "
        f"hardest to read. By their best readings they include {', '.join(lost)}.{effect}"
    )
