"""Judges where the camera stands, from a few practice throws."""

from collections.abc import Sequence
from enum import StrEnum

from vision.reading import doubts
from vision.watching.advice import Advice, advise
from vision.watching.events import Shown, Trouble, Unread

STEEPEST_ANGLE = 70.0
"""Degrees above the table. From higher, a snouter and a leaning jowler look alike."""


class Verdict(StrEnum):
    """The one thing to change. Each may be the cause of those after it, so it is named first."""

    MORE_LIGHT = "more_light"
    CLOSER = "closer"
    FOCUS = "focus"
    OUT_OF_VIEW = "out_of_view"
    HIGHER = "higher"
    LOWER = "lower"
    SURFACE = "surface"
    GOOD = "good"

    @property
    def message(self) -> str:
        return {
            Verdict.MORE_LIGHT: "More light: turn on a lamp.",
            Verdict.CLOSER: "Move the camera closer: the pigs look small.",
            Verdict.FOCUS: "The pigs are blurred: wipe the lens, or move the camera back a little.",
            Verdict.OUT_OF_VIEW: "A pig was out of sight: aim the camera where they land.",
            Verdict.HIGHER: "Raise the camera: from here, one pig can hide the other.",
            Verdict.LOWER: "Lower the camera, so that it looks at the pigs more from the side.",
            Verdict.SURFACE: "Try another surface, such as a cloth that is not the pigs' colour.",
            Verdict.GOOD: "Good! Leave the camera just there.",
        }[self]


_FOR_ADVICE = {
    Advice.TOO_DARK: Verdict.MORE_LIGHT,
    Advice.TOO_SMALL: Verdict.CLOSER,
    Advice.BLURRED: Verdict.FOCUS,
    Advice.TOO_LOW: Verdict.HIGHER,
}


def faults(throw: Shown | Unread) -> set[Verdict]:
    """All that one throw speaks for."""
    if isinstance(throw, Unread):
        return {Verdict.OUT_OF_VIEW if throw.trouble is Trouble.ONE_PIG else Verdict.SURFACE}
    reading, angle = throw.reading, throw.reading.camera_angle
    advice = advise(throw.pixels, [pig.box for pig in reading.pigs], angle)
    # A table's colour says little of how well pigs read on it, so it is judged by the result.
    is_unclear = doubts.NO_PIG in reading.doubts or any(
        pig.confidence < doubts.SURE_OF_POSE and not pig.touching for pig in reading.pigs
    )
    found = {
        Verdict.OUT_OF_VIEW: doubts.CUT_OFF in reading.doubts,
        Verdict.LOWER: angle is not None and angle > STEEPEST_ANGLE,
        Verdict.SURFACE: is_unclear,
    }
    found |= {verdict: given in advice for given, verdict in _FOR_ADVICE.items()}
    return {verdict for verdict, applies in found.items() if applies}


def judge(throws: Sequence[set[Verdict]]) -> Verdict:
    """The first fault that most of them show. One odd throw proves nothing."""
    for verdict in Verdict:
        if 2 * sum(verdict in found for found in throws) > len(throws):
            return verdict
    # Throws that all failed, each in a way of its own, are not good either.
    return min(set().union(*throws), key=list(Verdict).index) if all(throws) else Verdict.GOOD
