"""The one check that every new example goes through, however it was made."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Unpack

from scorer.photos.examples import (
    ExampleError,
    ExampleOrigin,
    ExampleStore,
    Filing,
    KeptExample,
    Labels,
)
from scorer.rules import pose_label
from scorer.teaching.examples.area import holds, painted_out
from vision.datasets import LabelledPig
from vision.datasets.pairing import paired, unlabelled
from vision.pictures import Picture
from vision.pictures.batch import Reader
from vision.reading import Box, Contact, Pose, Reading

_SURE = 0.8
"""The model must be this sure before it questions the user: it is the one being taught."""
_OUT_OF_REACH = 0.25
"""Pig lengths between two boxes, past which their pigs cannot touch, however rough the boxes."""
_SIDES = {Pose.SIDE_DOT, Pose.SIDE_NO_DOT}
_FROM_A_GAME = ExampleOrigin.CORRECTION, ExampleOrigin.CONFIRMATION
_DO_NOT_TOUCH = "The pigs do not seem to touch."

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Intake:
    store: ExampleStore
    reader: Reader

    def keep(
        self,
        picture: Picture,
        labels: Labels,
        origin: ExampleOrigin,
        *,
        area: Box | None = None,
        shown: Reading | None = None,
        mirrored: bool | None = None,
        **filing: Unpack[Filing],
    ) -> KeptExample:
        """With what may be untrue painted out, or else in its warning. Raises SwineherdError.

        `area` is the throwing area, and `shown` the reading that the person was answering.
        Whether the picture is `mirrored` is worked out, unless it is said.
        """
        # Whoever speaks of one throw says nothing of other pigs on the table.
        is_of_a_throw = origin in _FROM_A_GAME or bool(filing.get("frame"))
        if area or is_of_a_throw:
            picture = self._without_spares(picture, labels.pigs, area, all_of_them=is_of_a_throw)
        reading = shown or self.reader.read(picture, any_number=len(labels.pigs) > 2)
        if mirrored is None:
            mirrored = is_mirrored(reading, labels.pigs)
        warnings = [labels.warning, *_impossible(labels)]
        if shown is None:
            warnings += _unexpected(labels, reading, posed=origin is ExampleOrigin.CAPTURE)
        warning = "" if labels.checked else " ".join(dict.fromkeys(filter(None, warnings)))
        labels = labels.model_copy(update={"warning": warning})
        _log.info("Keeping a %s. %s", origin, warning)
        if origin is ExampleOrigin.REVIEW and not is_of_a_throw:
            with suppress(ExampleError):  # Each key press is saved, and a photo is slow to encode.
                earlier = self.store.get(self.store.id_for(filing["key"]))
                if earlier.mirrored == mirrored:
                    return self.store.relabel(earlier, labels)
        return self.store.save(picture, labels, origin, mirrored=mirrored, **filing)

    def _without_spares(
        self, picture: Picture, pigs: Sequence[LabelledPig], area: Box | None, *, all_of_them: bool
    ) -> Picture:
        found = unlabelled(pigs, self.reader.read(picture, any_number=True).pigs)
        spares = [pig for pig in found if all_of_them or (area and not holds(area, pig.box))]
        if not area and not spares:
            return picture
        boxes, whole = [pig.box for pig in pigs if pig.box], Box(0, 0, *picture.size)
        return painted_out(picture, area or whole, boxes, (pig.box for pig in spares))


def is_mirrored(reading: Reading, pigs: Sequence[LabelledPig]) -> bool:
    """As it was read, unless the labels put a pig on its other side: a mirror does just that."""
    pairs = paired(pigs, reading.pigs)
    swapped = any(seen and {label.pose, seen.pose} == _SIDES for label, seen in pairs)
    return reading.mirrored and not swapped


def _impossible(labels: Labels) -> Iterator[str]:
    boxes = [pig.box for pig in labels.pigs if pig.box]
    if len(boxes) == 2 and labels.contact in (Contact.TOUCHING, Contact.STACKED):
        shared = boxes[0].intersection(boxes[1])
        if -min(shared.width, shared.height) > _OUT_OF_REACH * max(box.side for box in boxes):
            yield _DO_NOT_TOUCH


def _unexpected(labels: Labels, reading: Reading, *, posed: bool) -> Iterator[str]:
    """What the model sees, where nobody has compared its reading with the picture.

    Pigs that are `posed` on request are labelled before anyone has looked at them.
    """
    pigs = labels.pigs
    if spares := [pig for pig in unlabelled(pigs, reading.pigs) if posed or pig.sure]:
        if not pigs:
            yield "There seems to be a pig in this picture."
        elif len(reading.pigs) > len(pigs):
            count = len(pigs) + len(spares)
            yield f"There seem to be {count} pigs in this picture, not {len(pigs)}."
    if not posed:
        return
    for asked, seen in paired(pigs, reading.pigs):
        pose = seen.pose if seen and seen.confidence >= _SURE else None
        if pose and asked.pose and pose is not asked.pose:
            yield f"A pig looks like a {pose_label(pose)}, not a {pose_label(asked.pose)}."
    if labels.contact and reading.is_throw and reading.contact_confidence >= _SURE:
        apart = reading.contact is Contact.APART
        if apart != (labels.contact is Contact.APART):
            yield _DO_NOT_TOUCH if apart else "The pigs seem to be touching."
