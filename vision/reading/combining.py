"""Several readings of the same still pigs, as one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean, median

from vision.reading import Contact, Pig, Pose, Reading, doubts


def combine(readings: Sequence[Reading]) -> Reading:
    """Chances are averaged, so frames that disagree leave a doubt. Places are the last frame's."""
    counts = Counter(len(reading.pigs) for reading in readings)
    count = max(counts, key=lambda pigs: (counts[pigs], pigs == 2))
    alike = [reading for reading in readings if len(reading.pigs) == count]
    last = alike[-1]
    if len(alike) == 1:
        return last
    pigs = tuple(_pig(pig, alike) for pig in last.pigs)
    angles = [r.camera_angle for r in alike if r.camera_angle is not None]
    last = replace(last, pigs=pigs, camera_angle=median(angles) if angles else None)
    if not last.is_throw:
        return last
    votes = Counter(reading.contact for reading in alike)
    contact = max(Contact, key=lambda contact: (votes[contact], _chance(contact, alike)))
    confidence = _chance(contact, alike)
    gaps = [r.gap for r in alike if r.gap is not None and r.contact is contact]
    usual = [d for d in doubts.ABOUT_THE_PICTURE if fmean(d in r.doubts for r in alike) >= 0.5]
    if contact is not Contact.APART:
        pigs = tuple(
            pig if own.pose else own for pig, own in zip(pigs, alike[-1].pigs, strict=True)
        )
    return replace(
        last,
        pigs=pigs,
        contact=contact,
        contact_confidence=confidence,
        gap=median(gaps) if gaps else None,
        doubts=(*doubts.about_the_throw(pigs, contact, confidence), *usual),
    )


def _pig(pig: Pig, readings: Sequence[Reading]) -> Pig:
    views = [min(r.pigs, key=lambda other: other.box.distance(pig.box)) for r in readings]
    chances = {pose: fmean(_pose_chance(view, pose) for view in views) for pose in Pose}
    pose = max(chances, key=chances.__getitem__)
    return replace(pig, pose=pose, confidence=chances[pose], chances=chances)


def _pose_chance(pig: Pig, pose: Pose) -> float:
    return pig.chances.get(pose, pig.confidence if pig.pose is pose else 0.0)


def _chance(contact: Contact, readings: Sequence[Reading]) -> float:
    def one(reading: Reading) -> float:
        if reading.contact is contact:
            return reading.contact_confidence
        # Touching lies between the other two, so it is the usual alternative to either.
        if reading.contact is Contact.TOUCHING:
            return (1 - reading.contact_confidence) / 2
        return (1 - reading.contact_confidence) * (contact is Contact.TOUCHING)

    return fmean(map(one, readings))
