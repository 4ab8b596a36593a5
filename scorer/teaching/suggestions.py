"""What is worth teaching, by the questions and corrections of recent games."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from scorer.photos.examples import ExampleOrigin, KeptExample
from scorer.referee.choices import poses_for
from scorer.rules import Thrown
from scorer.storage import SavedGame
from scorer.teaching.examples.capture import STEPS
from vision.reading import Contact, doubts

RECENT_GAMES = 5
SHOTS = 5
_OFTEN = 3
"""Questions. A mistake that someone had to correct counts as two."""
_MOST = 3


@dataclass(frozen=True)
class Suggestion:
    step: str
    text: str
    asked: int
    corrected: int
    taken: int
    """Of the `shots`, since the latest of those throws."""
    shots: int = SHOTS


def suggestions(
    games: Sequence[SavedGame], examples: Sequence[KeptExample], since: datetime | None
) -> list[Suggestion]:
    """The worst first. Throws from before `since` were read by another model."""
    asked, corrected, latest = Counter[str](), Counter[str](), dict[str, datetime]()
    for game in games:
        for step in game.steps:
            if not (step.id and step.counts and isinstance(step.move, Thrown)):
                continue
            time = game.times[step.id - 1]
            for topic, was_wrong in _troubles(step.move) if not since or time > since else ():
                (corrected if was_wrong else asked)[topic] += 1
                latest[topic] = max(time, latest.get(topic, time))
    weights = asked + corrected + corrected
    titles = {step.id: step.title.lower() for step in STEPS}
    titles |= {"near": "pigs that nearly touch", "touching": "pigs that touch"}
    shots = [one for one in examples if one.origin is ExampleOrigin.CAPTURE and one.is_lesson]
    return [
        Suggestion(
            topic,
            f"It often {'asks about' if asked[topic] >= corrected[topic] else 'misreads'} "
            f"{titles[topic]}. Show it five.",
            asked[topic],
            corrected[topic],
            sum(one.note == topic and one.saved >= latest[topic] for one in shots),
        )
        for topic, weight in weights.most_common(_MOST)
        if weight >= _OFTEN
    ]


def _troubles(move: Thrown) -> Iterator[tuple[str, bool]]:
    """The step of guided capture for each thing that was hard, and whether it was misread."""
    throw, pigs, contact = move.throw, move.evidence.pigs, move.evidence.contact
    if len(pigs) != 2:
        return
    are_apart = throw.contact is Contact.APART
    if contact:
        # An apart throw's confidence is that of its contact and both poses together.
        poses = pigs[0].confidence * pigs[1].confidence if contact is Contact.APART else 1
        is_unsure = (move.evidence.confidence or 0) < doubts.SURE_OF_CONTACT[contact] * poses
        was_wrong = are_apart != (contact is Contact.APART)
        if was_wrong or (is_unsure and throw.contact is not Contact.STACKED):
            yield "near" if are_apart else "touching", was_wrong
    if are_apart and contact in (None, Contact.APART):
        for pig, pose, either in zip(pigs, poses_for(throw, pigs), throw.poses, strict=True):
            truth = pose or either
            if truth is not pig.pose or pig.confidence < doubts.SURE_OF_POSE:
                yield truth.value, truth is not pig.pose
