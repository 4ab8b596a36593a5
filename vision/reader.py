"""From a picture to a Reading: find the pigs, read their poses, judge contact."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from vision import doubts
from vision.arrays import Floats, Pixels
from vision.bundled import bundled
from vision.combining import combine
from vision.geometry.bearing import elevation, pose_chances, table_normal
from vision.geometry.contact import PLAINLY_APART, Judge, Survey, outline_gap
from vision.geometry.fixed_camera import FixedCamera
from vision.geometry.gap import rough_gap
from vision.networks.belief import SURE, Spotted
from vision.networks.glance import Glance
from vision.networks.heads import LEANING, POSES
from vision.networks.manifest import Manifest
from vision.networks.spotter import Spotter
from vision.pictures import Picture
from vision.reading import Box, Contact, Pig, Pose, Reading

__all__ = ["PigReader", "combine"]

_ONE_LOOK_IS_ENOUGH = 0.87
_ON_THE_SNOUT = [POSES.index(Pose.SNOUTER), POSES.index(Pose.LEANING_JOWLER)]
_RIVAL, _STEEP = 0.04, 45
"""From above, the poses on the snout have look-alikes, and even a faint rival earns more looks."""
_SMALL = 26
_POOR_FIT = 0.8


class PigReader:
    """Reads pictures with one model, the bundled one by default. Threads may share it.

    Raises ModelError if the model cannot be loaded. Its methods may raise PictureError.
    """

    def __init__(self, model: Path | None = None, threads: int | None = None) -> None:
        manifest = Manifest.load(Path(model) if model else bundled("models"))
        self._spotter, self._judge = Spotter(manifest, threads), Judge.load(manifest)

    def read(self, picture: Picture | Pixels, camera: FixedCamera | None = None) -> Reading:
        picture = _as_picture(picture)
        return self._reading(picture, self._spotter.spot(picture), camera)

    def find(
        self, picture: Picture | Pixels, pig_size: float | None = None, trusted: Sequence[Box] = ()
    ) -> list[Box]:
        """Quicker if `pig_size`, the longer side of a pig's box in pixels, is roughly known.

        Quicker too for pigs that are `trusted` to lie where they were found before.
        """
        return sorted(self._spotter.boxes(_as_picture(picture), pig_size, trusted))

    def read_at(
        self, picture: Picture | Pixels, boxes: Sequence[Box], camera: FixedCamera | None = None
    ) -> Reading:
        """Without the finder. Boxes that hold no pig are dropped."""
        picture = _as_picture(picture)
        return self._reading(picture, self._spotter.spot_at(picture, boxes), camera)

    def _reading(
        self, picture: Picture, spotted: Sequence[Spotted], camera: FixedCamera | None
    ) -> Reading:
        if not spotted:
            return Reading(())
        looks = sorted((pig.look for pig in spotted), key=lambda look: look.box.centre)
        between, middle = outline_gap(looks) if len(looks) == 2 else (math.inf, None)
        close = between < PLAINLY_APART
        known_angle, frame = camera.angle if camera else None, Box(0, 0, *picture.size)
        if close:
            looks = self._spotter.look_at_pair(picture, looks)
        elif len(looks) < 3:
            looks = [self._made_sure(picture, look) for look in looks]
        chances = pose_chances(looks, known_angle, self._judge.sharpness)
        pigs = tuple(_pig(*both, frame) for both in zip(looks, chances, strict=True))
        up = table_normal(looks, chances)
        reading = Reading(pigs, camera_angle=elevation(up))
        if len(pigs) != 2:
            return reading
        if close:
            reading = self._close(reading, looks, known_angle)
        else:
            gap = max(rough_gap(looks, up), between)
            reading = replace(reading, contact=Contact.APART, gap=gap, gap_at=middle)
        worries = {
            doubts.TOO_SMALL: min(look.box.side for look in looks) < _SMALL,
            doubts.CUT_OFF: any(_share_inside(look.box, frame) < 0.7 for look in looks),
            doubts.NO_PIG: any(pig.belief < SURE or pig.hidden for pig in spotted),
        }
        contact = reading.contact or Contact.APART
        found = doubts.about_the_throw(reading.pigs, contact, reading.contact_confidence)
        found += [*reading.doubts, *(doubt for doubt, holds in worries.items() if holds)]
        return replace(reading, doubts=tuple(found))

    def _made_sure(self, picture: Picture, look: Glance) -> Glance:
        second = np.sort(look.kinds[:LEANING])[-2]
        sure, steep = look.kinds.max() >= _ONE_LOOK_IS_ENOUGH, elevation(look.up) > _STEEP
        if second > _RIVAL and look.kinds[_ON_THE_SNOUT].max() >= second and (steep or not sure):
            return self._spotter.look_again(picture, look, all_round=True)
        return look if sure else self._spotter.look_again(picture, look)

    def _close(self, reading: Reading, looks: Sequence[Glance], angle: float | None) -> Reading:
        survey = Survey.of(looks, angle)
        chances = self._judge.chances(survey.measures)
        contact = self._judge.best_guess(survey.measures)
        pigs = reading.pigs
        if contact is not Contact.APART:
            pigs = tuple(_maybe_leaning(*both) for both in zip(pigs, looks, strict=True))
        x, y = survey.fit.project(survey.gap.middle).tolist()
        return Reading(
            pigs,
            contact,
            float(chances[tuple(Contact).index(contact)]),
            gap=max(survey.gap.width, 0.01) if contact is Contact.APART else 0.0,
            gap_at=(x, y),
            camera_angle=elevation(survey.fit.up),
            doubts=(doubts.POOR_FIT,) if survey.fit.misfit > _POOR_FIT else (),
        )


def _as_picture(picture: Picture | Pixels) -> Picture:
    return picture if isinstance(picture, Picture) else Picture.from_pixels(picture)


def _share_inside(box: Box, frame: Box) -> float:
    return box.intersection(frame).area / max(box.area, 1)


def _pig(look: Glance, chances: Floats, frame: Box) -> Pig:
    # A pig that seems to lean with no pig to lean on is doubtful in any pose.
    chances = chances * (1 - float(look.kinds[LEANING]) ** 2)
    return Pig(
        POSES[chances.argmax()],
        float(chances.max()),
        look.box.intersection(frame),
        dict(zip(POSES, chances.tolist(), strict=True)),
        tuple((x, y) for x, y in look.outline[::3].tolist()),
        tuple((x, y) for x, y in look.landmarks.tolist()),
    )


def _maybe_leaning(pig: Pig, look: Glance) -> Pig:
    if look.kinds.argmax() != LEANING:
        return pig
    return replace(pig, pose=None, confidence=float(look.kinds[LEANING]))
