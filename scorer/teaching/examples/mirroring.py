"""Whether a labelled picture is a mirror image, which must never be taught as an ordinary one."""

from collections.abc import Sequence

from vision.datasets import LabelledPig
from vision.datasets.pairing import paired
from vision.reading import Pose, Reading

_SIDES = {Pose.SIDE_DOT, Pose.SIDE_NO_DOT}


def is_mirrored(reading: Reading | None, pigs: Sequence[LabelledPig]) -> bool:
    """As it was read, unless the labels put a pig on its other side: a mirror does just that."""
    if reading is None or not reading.mirrored:
        return False
    pairs = paired(pigs, reading.pigs)
    return not any(seen and {label.pose, seen.pose} == _SIDES for label, seen in pairs)
