"""Guided capture: the user is told how to lay the pigs, so every shot comes labelled."""

from collections import Counter
from dataclasses import dataclass

from scorer.examples.store import ExampleOrigin, ExampleStore, KeptExample
from vision.arrays import Pixels
from vision.datasets import LabelledPig
from vision.datasets.proposals import propose_boxes
from vision.errors import SwineherdError
from vision.pictures import Picture
from vision.pictures.batch import Reader
from vision.reading import Contact, Pose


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
    _both(Pose.SIDE_DOT, "Dots up", "Lay both pigs on their sides with the dot showing"),
    _both(Pose.SIDE_NO_DOT, "Dots down", "Lay both pigs on their sides with the dot hidden"),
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

    def capture(self, step_id: str, picture: Picture | Pixels) -> KeptExample:
        """Proposes the boxes and keeps the shot. Raises CaptureError."""
        step = next((step for step in STEPS if step.id == step_id), None)
        if step is None:
            raise CaptureError(f"There is no step called {step_id!r}.")
        if not isinstance(picture, Picture):
            picture = Picture.from_pixels(picture)
        if step.poses:
            boxes = propose_boxes(picture, self._reader, len(step.poses), self._bare_table())
            if not boxes:
                raise CaptureError(
                    "I can't make out two pigs. Move them to the middle, bring the camera "
                    "closer or add light, and try again."
                )
        else:
            boxes, reading = [], self._reader.read(picture)
            # One doubtful pig may be the very mistake that this shot is meant to teach away.
            if reading.is_throw and not reading.doubts:
                raise CaptureError("The pigs are still in the picture. Take them away first.")
        pigs = [LabelledPig(*pig) for pig in zip(step.poses, boxes, strict=True)]
        return self._store.save(picture, pigs, step.contact, ExampleOrigin.CAPTURE, note=step.id)

    def taken(self) -> dict[str, int]:
        """How many shots each step has."""
        counts = Counter(kept.note for kept in self._shots())
        return {step.id: counts[step.id] for step in STEPS}

    def _shots(self) -> list[KeptExample]:
        return [kept for kept in self._store.all() if kept.origin is ExampleOrigin.CAPTURE]

    def _bare_table(self) -> Picture | None:
        bare = [kept for kept in self._shots() if kept.note == _EMPTY.id]
        return Picture.open(self._store.picture(bare[-1].id)) if bare else None
