"""A picture together with the truth about it."""

from dataclasses import dataclass
from pathlib import Path

from vision.common.errors import SwineherdError
from vision.reading import Box, Contact, Pose


class DatasetError(SwineherdError):
    """A dataset that cannot be used. The message names each file and line at fault."""


@dataclass(frozen=True, slots=True)
class LabelledPig:
    pose: Pose | None
    """None if unknown, or if the pig leans on the other."""
    box: Box | None = None
    """In pixels of the upright, full-size picture; None if nobody has drawn one."""


@dataclass(frozen=True, slots=True)
class Example:
    path: Path
    pigs: tuple[LabelledPig, ...]
    """Empty for a picture without pigs."""
    contact: Contact | None = None
    """None if unknown."""
    group: str = ""
    """Pictures of one group, such as the frames of a clip, stay together. Empty: on its own."""
    counted: bool = True
    """False for a picture from a pose's folder: all its pigs have that pose, however many."""
    gap: float | None = None
    camera_angle: float | None = None
    split: str = ""
    """As its dataset has it: "train", "val", "test" or nothing."""
    true_boxes: bool = True
    """False if they may be a model's own, against which mAP would flatter it."""
    mirrored: bool | None = None
    """Whether the picture swaps left and right; None if unknown. The poses allow for that."""


@dataclass(frozen=True, slots=True)
class Dataset:
    examples: tuple[Example, ...]
    warnings: tuple[str, ...] = ()
