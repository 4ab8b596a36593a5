"""Guided capture: the user is told how to lay the pigs, so every shot comes labelled."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scorer.photos.examples import ExampleOrigin, ExampleStore, KeptExample, Labels
from scorer.teaching.examples.area import within_area
from scorer.teaching.examples.intake import Intake
from vision.common.arrays import Ints, Pixels
from vision.common.errors import SwineherdError
from vision.datasets import LabelledPig
from vision.datasets.proposals import propose_boxes
from vision.pictures import Picture
from vision.pictures.batch import Reader
from vision.reading import Box, Contact, Pose

_UNMOVED = 0.85
"""The overlap of a pig's boxes in two shots, above which it has not been moved."""
_SAME_TABLE = 3
"""The mean difference in grey levels between two shots of the bare table that adds nothing."""


class CaptureError(SwineherdError):
    """A shot that cannot be kept. The message says what to try."""


@dataclass(frozen=True, slots=True)
class CaptureStep:
    id: str
    title: str
    instruction: str
    shots: int
    poses: tuple[Pose | None, ...] = ()
    contact: Contact | None = None


def _both(pose: Pose, title: str, how: str) -> CaptureStep:
    instruction = f"{how}, well apart. Turn and move them a little between shots."
    return CaptureStep(pose.value, title, instruction, 3, (pose, pose), Contact.APART)


_EMPTY = CaptureStep(
    "empty", "The bare table", "Take the pigs and your hands out of the picture.", 1
)

STEPS = (
    _EMPTY,
    _both(Pose.SIDE_DOT, "Sides (dot)", "Lay both pigs on their sides with the dot showing"),
    _both(Pose.SIDE_NO_DOT, "Sides (no dot)", "Lay both pigs on their sides with the dot hidden"),
    _both(Pose.RAZORBACK, "Razorbacks", "Lay both pigs on their backs, feet in the air"),
    _both(Pose.TROTTER, "Trotters", "Stand both pigs as trotters, on all four feet"),
    _both(Pose.SNOUTER, "Snouters", "Tip both pigs onto their snout and front feet"),
    _both(
        Pose.LEANING_JOWLER,
        "Leaning Jowlers",
        "Lean both pigs on their snout, left ear and left front foot",
    ),
    CaptureStep(
        "near",
        "Nearly touching",
        "Lay the pigs any way you like, a matchstick's width apart. Change them between shots.",
        3,
        (None, None),
        Contact.APART,
    ),
    CaptureStep(
        "touching",
        "Touching",
        "Push the pigs together until they just touch. Change them between shots.",
        3,
        (None, None),
        Contact.TOUCHING,
    ),
)


class GuidedCapture:
    def __init__(self, reader: Reader, store: ExampleStore | None = None) -> None:
        self._reader = reader
        self._store = store or ExampleStore()

    def capture(
        self, step_id: str, picture: Picture | Pixels, area: Box | None = None
    ) -> KeptExample:
        """Proposes the boxes and keeps the shot, with a warning if it looks mistaken.

        Only pigs inside `area` count. Raises CaptureError.
        """
        step = next((step for step in STEPS if step.id == step_id), None)
        if step is None:
            raise CaptureError(f"There is no step called {step_id!r}.")
        if not isinstance(picture, Picture):
            picture = Picture.from_pixels(picture)
        part = within_area(picture, area, self._reader.find(picture)) if area else None
        shown, searched = part or (picture, Box(0, 0, *picture.size))
        if not step.poses:
            reading = self._reader.read(shown)
            # One doubtful pig may be the very mistake that the bare table is meant to teach away.
            if reading.is_throw and not reading.doubts:
                raise CaptureError("The pigs are still in the picture. Take them away first.")
        boxes = self._boxes(shown, searched, len(step.poses)) if step.poses else []
        if step.poses and not boxes:
            where = "inside the throwing area" if area else "to the middle"
            raise CaptureError(
                f"I can't make out two pigs. Move them {where}, bring the camera closer or add "
                "light, and try again."
            )
        pigs = tuple(LabelledPig(*pig) for pig in zip(step.poses, boxes, strict=True))
        labels = Labels(pigs=pigs, contact=step.contact, warning=self._repeat(shown, boxes))
        intake = Intake(self._store, self._reader)
        return intake.keep(picture, labels, ExampleOrigin.CAPTURE, area=area, note=step.id)

    def taken(self) -> dict[str, int]:
        """How many shots each step has, without those that carry a warning."""
        counts = Counter(kept.note for kept in self._shots() if not kept.warning)
        return {step.id: counts[step.id] for step in STEPS}

    def _shots(self) -> list[KeptExample]:
        return [kept for kept in self._store.all() if kept.origin is ExampleOrigin.CAPTURE]

    def _bare_table(self) -> Picture | None:
        bare = [kept for kept in self._shots() if kept.note == _EMPTY.id]
        return Picture.open(self._store.picture(bare[-1].id)) if bare else None

    def _boxes(self, picture: Picture, searched: Box, count: int) -> list[Box]:
        table = self._bare_table()
        if searched == (0, 0, *picture.size):
            return propose_boxes(picture, self._reader, count, table)
        left, top, right, bottom = map(int, searched)
        part = Picture.from_pixels(picture.pixels()[top:bottom, left:right].copy())
        boxes = propose_boxes(part, self._reader, count, table)
        return [Box(b.left + left, b.top + top, b.right + left, b.bottom + top) for b in boxes]

    def _repeat(self, picture: Picture, boxes: Sequence[Box]) -> str:
        if not boxes:
            table = self._bare_table()
            same = table and np.abs(_thumbnail(table) - _thumbnail(picture)).mean() < _SAME_TABLE
            return "This is the same as the last shot of the bare table." if same else ""
        for kept in self._shots():
            earlier = [pig.box for pig in kept.pigs if pig.box]
            if all(any(box.iou(old) > _UNMOVED for old in earlier) for box in boxes):
                return "The pigs have not moved since an earlier shot."
        return ""


def _thumbnail(picture: Picture) -> Ints:
    return picture.cut_out(Box(0, 0, *picture.size), 32).astype(np.int64)
