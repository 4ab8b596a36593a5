"""What the classifier's predictions mean together: poses on one table, and which pigs touch."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from vision.common.arrays import Floats
from vision.geometry.contact import Judge, Survey, are_close, outline_gap
from vision.geometry.gap import rough_gap
from vision.geometry.orientation import elevation, pose_chances, table_normal
from vision.networks.calibration import Calibration
from vision.networks.classifier import Prediction
from vision.networks.heads import LEANING, POSES
from vision.reading import Box, Contact, Pig, Reading, doubts

_SMALLEST = 26
"""Pixels. The networks were taught no smaller pig."""
_INSIDE = 0.7
"""The share of a pig's box that must be in the picture."""
_POOR_FIT = 0.8


def interpret(
    predictions: Sequence[Prediction],
    certainly_pigs: Sequence[bool],
    frame: Box,
    known_angle: float | None,
    judge: Judge,
    calibration: Calibration,
) -> Reading:
    """The reading's doubts are only those about the picture."""
    order = sorted(range(len(predictions)), key=lambda k: predictions[k].box.centre)
    seen = [predictions[k] for k in order]
    worries = [_worries(predictions[k], certainly_pigs[k], frame) for k in order]
    chances = [
        _tempered(chance, calibration.inverse_temperature(one.sigma))
        for one, chance in zip(seen, pose_chances(seen, known_angle), strict=True)
    ]
    pigs = [_pig(*each, frame) for each in zip(seen, chances, worries, strict=True)]
    up = table_normal(seen, chances)
    reading = Reading((), camera_angle=elevation(up))
    for pair in combinations(range(len(seen)), 2):
        both = [seen[k] for k in pair]
        if not are_close(both):
            continue
        judged = _judged(both, known_angle, judge)
        reading = judged if len(seen) == 2 else reading
        for k in pair if judged.contact is not Contact.APART else ():
            pigs[k] = _touching(pigs[k], seen[k])
    if len(seen) == 2 and reading.contact is None:
        between, middle = outline_gap(seen)
        gap = max(rough_gap(seen, up), between)
        reading = replace(reading, contact=Contact.APART, gap=gap, gap_at=middle)
    about_the_picture = dict.fromkeys(worry for some in worries for worry in some)
    return replace(reading, pigs=tuple(pigs), doubts=(*reading.doubts, *about_the_picture))


def _worries(seen: Prediction, certainly_a_pig: bool, frame: Box) -> list[str]:
    holds = {
        doubts.TOO_SMALL: seen.box.side < _SMALLEST,
        doubts.CUT_OFF: seen.box.intersection(frame).area < _INSIDE * seen.box.area,
        doubts.NO_PIG: not certainly_a_pig,
    }
    return [worry for worry in holds if holds[worry]]


def _tempered(chances: Floats, inverse_temperature: float) -> Floats:
    raised: Floats = chances**inverse_temperature
    return raised / float(raised.sum())


def _pig(seen: Prediction, chances: Floats, worries: Sequence[str], frame: Box) -> Pig:
    # A pig that seems to lean with no pig to lean on is doubtful in any pose.
    chances = chances * (1 - float(seen.kinds[LEANING]) ** 2)
    return Pig(
        POSES[chances.argmax()],
        float(chances.max()),
        seen.box.intersection(frame),
        dict(zip(POSES, chances.tolist(), strict=True)),
        tuple((x, y) for x, y in seen.outline[::3].tolist()),
        tuple((x, y) for x, y in seen.landmarks.tolist()),
        sure=bool(chances.max() >= doubts.SURE_OF_POSE) and not worries,
    )


def _touching(pig: Pig, seen: Prediction) -> Pig:
    if seen.kinds.argmax() == LEANING:
        pig = replace(pig, pose=None, confidence=float(seen.kinds[LEANING]))
    return replace(pig, touching=True)


def _judged(pair: Sequence[Prediction], known_angle: float | None, judge: Judge) -> Reading:
    """The contact of a close pair, without its pigs."""
    survey = Survey.of(pair, known_angle)
    contact = judge.best_guess(survey.measures)
    x, y = survey.fit.project(survey.gap.middle).tolist()
    return Reading(
        (),
        contact,
        float(judge.chances(survey.measures)[tuple(Contact).index(contact)]),
        gap=max(survey.gap.width, 0.01) if contact is Contact.APART else 0.0,
        gap_at=(x, y),
        camera_angle=elevation(survey.fit.up),
        doubts=(doubts.POOR_FIT,) if survey.fit.misfit > _POOR_FIT else (),
    )
