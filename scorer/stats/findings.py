"""The questions that statistics answer, each with its p-value and a plain sentence."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from scorer.rules import ThrowName, pose_label
from scorer.stats import published
from scorer.stats.frequencies import p_value_text
from scorer.stats.inference import DRAWS, ChiSquare, fisher, goodness_of_fit, homogeneity
from scorer.stats.study import Sample
from scorer.text.terminal import counted
from vision.reading import Pose

SIGNIFICANT = 0.05
SIGNIFICANT_TOUCHING = 0.01
"""Stricter, so that this second test adds few false alarms to the first."""
_FEWEST_TO_DIFFER, _FEWEST_TO_AGREE = 15, 50
"""In throws. A gross difference shows early; the lack of one means little until later."""
_STANDS_OUT = 2.0
"""In standard deviations of a count."""
ANSWERS = {True: "More than luck", False: "Could be luck", None: "Too few to tell"}
_TOUCHING = ThrowName.OINKER, ThrowName.PIGGYBACK
_RARE_DOUBLES = ThrowName.DOUBLE_TROTTER, ThrowName.DOUBLE_SNOUTER, ThrowName.DOUBLE_LEANING_JOWLER


@dataclass(frozen=True)
class Finding:
    """`differs` is None with too few throws to tell."""

    name: str
    question: str
    p_value: float
    differs: bool | None
    sentence: str
    method: str
    statistic: float | None = None
    detail: str = ""
    """What stands out, if there is a difference."""

    @property
    def answer(self) -> str:
        return ANSWERS[self.differs]

    @property
    def figure(self) -> str:
        """The p-value in words, unless there are too few throws to trust it."""
        return "" if self.differs is None else p_value_text(self.p_value)


def fit_to_published(sample: Sample) -> Finding | None:
    """Of the poses, or of the throws if only their names are known."""
    by_pose = bool(sample.poses.total())
    ours = _categories(sample, by_pose)
    theirs = _categories(Sample(Counter(published.POSES), Counter(published.THROWS)), by_pose)
    if not (total := sum(ours.values())):
        return None
    test = goodness_of_fit(list(ours.values()), list(theirs.values()))
    differs = _differs(test.p_value < SIGNIFICANT, total / 2 if by_pose else total)
    noun = "poses" if by_pose else "throws"
    luck = "The published pigs would stray this far from their usual shares"
    return Finding(
        "fit",
        f"Do the {noun} match the published ones?",
        test.p_value,
        differs,
        _sentence(luck, test.p_value, differs, total, "pig" if by_pose else "throw"),
        _method(test, "goodness of fit"),
        test.statistic,
        _standing_out(ours, theirs) if differs else "",
    )


def touching_rate(sample: Sample) -> Finding | None:
    """Touching pigs have no poses, so the fit says nothing of them."""
    if not (total := sample.throws.total()):
        return None
    ours, theirs = (
        sum(throws[name] for name in _TOUCHING) for throws in (sample.throws, published.THROWS)
    )
    their_total = sum(published.THROWS.values())
    p_value = fisher(ours, total, theirs, their_total)
    differs = _differs(p_value < SIGNIFICANT_TOUCHING, total)
    rates = f"{ours / total:.1%} of throws, against {theirs / their_total:.1%}"
    luck = _sentence("Luck would make a gap this big", p_value, differs, total, "throw")
    way = "more" if ours / total > theirs / their_total else "less"
    return Finding(
        "oinkers",
        "Do the pigs touch as often as published?",
        p_value,
        differs,
        f"The pigs touched in {rates} published. {luck}",
        "Fisher's exact test",
        detail=f"{_touches(sample)} came up {way} often ({rates})" if differs else "",
    )


def between_groups(groups: Mapping[str, Sample]) -> Finding | None:
    """By their poses, unless more of the groups can be compared by their throws."""
    tables = [
        {
            name: counts
            for name, group in groups.items()
            if any((counts := _categories(group, by)).values())
        }
        for by in (True, False)
    ]
    table = max(tables, key=len)
    if len(table) < 2:
        return None
    test = homogeneity([list(counts.values()) for counts in table.values()])
    total = sum(sum(counts.values()) for counts in table.values())
    differs = _differs(test.p_value < SIGNIFICANT, total / 2 if table is tables[0] else total)
    luck = "Groups with the very same pigs would come out this far apart"
    noun = "pig" if table is tables[0] else "throw"
    absent = [name for name in groups if name not in table]
    aside = (
        f" These have no such counts, and were not compared: {', '.join(absent)}." if absent else ""
    )
    return Finding(
        "groups",
        "Do the groups differ from each other?",
        test.p_value,
        differs,
        _sentence(luck, test.p_value, differs, total, noun) + aside,
        _method(test, "homogeneity"),
        test.statistic,
    )


def _touches(sample: Sample) -> str:
    return "Oinkers and Piggybacks" if sample.throws[ThrowName.PIGGYBACK] else "Oinkers"


def verdict(fit: Finding | None, touching: Finding | None) -> tuple[bool | None, str]:
    """Whether the pigs differ from the published ones, and a sentence that says so."""
    if odd := [finding.detail for finding in (fit, touching) if finding and finding.differs]:
        return True, (
            f"These pigs differ from the published ones by more than luck: {'; '.join(odd)}."
        )
    if fit is None or fit.differs is None:
        return None, (
            "Too few throws to tell whether these pigs differ from the published ones; "
            f"that takes {_FEWEST_TO_AGREE} throws, which is {2 * _FEWEST_TO_AGREE} pigs."
        )
    return False, "These pigs land like the published ones: luck can explain the differences."


def _categories(sample: Sample, by_pose: bool) -> dict[str, int]:
    """Doubles that Kern saw only once or twice are pooled: his counts hardly fix their shares."""
    if by_pose:
        return {pose_label(pose): sample.poses[pose] for pose in Pose}
    common = (name for name in ThrowName if name not in (*_TOUCHING, *_RARE_DOUBLES))
    rare = sum(sample.throws[name] for name in _RARE_DOUBLES)
    return {name.label: sample.throws[name] for name in common} | {"the rarer doubles": rare}


def _differs(significant: bool, throws: float) -> bool | None:
    return (
        significant if throws >= (_FEWEST_TO_DIFFER if significant else _FEWEST_TO_AGREE) else None
    )


def _standing_out(ours: Mapping[str, int], theirs: Mapping[str, int]) -> str:
    total, their_total = sum(ours.values()), sum(theirs.values())
    shares = {name: count / their_total for name, count in theirs.items()}
    deviations = {
        name: abs(ours[name] - total * share) / (total * share * (1 - share)) ** 0.5
        for name, share in shares.items()
    }
    furthest, *others = sorted(deviations, key=deviations.__getitem__, reverse=True)[:3]
    return "; ".join(
        f"{name} came up {'more' if ours[name] / total > shares[name] else 'less'} often "
        f"({ours[name] / total:.1%} against {shares[name]:.1%})"
        for name in (furthest, *(name for name in others if deviations[name] > _STANDS_OUT))
    )


def _sentence(luck: str, p_value: float, differs: bool | None, total: int, noun: str) -> str:
    if differs is None:
        needed = _FEWEST_TO_AGREE * (2 if noun == "pig" else 1)
        return f"With {counted(total, noun)}, it is too soon to say. Count at least {needed}."
    conclusion = "too rare to put down to luck" if differs else "often enough to be luck"
    return f"{luck} {_how_often(p_value)}. That is {conclusion}."


def _how_often(p_value: float) -> str:
    if p_value < 0.001:
        return "less than once in 1,000 tries"
    if p_value < 0.1:  # Whole hundredths would blur the line between luck and more than luck.
        return f"in about {p_value * 1000:.0f} of 1,000 tries"
    return "nearly every time" if p_value > 0.95 else f"in about {p_value * 100:.0f} of 100 tries"


def _method(test: ChiSquare, kind: str) -> str:
    source = f"{DRAWS:,} simulations" if test.simulated else f"{test.freedom} degrees of freedom"
    return f"chi-square test of {kind}: {test.statistic:.2f}, with {source}"
