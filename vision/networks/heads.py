"""What the classifier's two outputs mean. Training and play both go by this."""

from enum import IntEnum

from vision.reading import Pose
from vision.reading.anatomy import LANDMARKS

POSES = tuple(Pose)
LEANING = len(POSES)
NO_PIG = LEANING + 1
IN_A_MIRROR = [POSES.index(Pose.SIDE_NO_DOT), POSES.index(Pose.SIDE_DOT), *range(2, NO_PIG + 1)]
"""For each kind, the one that it seems to be in a mirror: a pig seems to lie on its other side."""


class Cue(IntEnum):
    """How the pig in the middle of a crop seems to lie to the other."""

    CLEAR = 0
    TOUCHING = 1
    UNDER = 2
    ON_TOP = 3


# `whole`, one row a crop. Directions are right, down and away from the camera.
KIND = slice(0, 8)
"""As the body appears. In a mirrored picture that swaps the two sides, wherever the dot is."""
CUE = slice(8, 12)
UP = slice(12, 15)
AXES = slice(15, 24)
"""The pig's forward, left and up, as the columns of a matrix."""
MIRRORED = slice(24, 30)
"""For each pose, the logit that the picture is mirrored if the pig appears so. From format 4."""
MIRRORED_SHARE = 0.35
"""Of the crops in training, and so the prior that those logits hold."""

# `cells`, a grid over the crop. Each cell says where it takes every landmark to be.
GRID = 12
_COUNT = len(LANDMARKS)
HEAT = slice(0, _COUNT)
OFFSET = slice(_COUNT, 3 * _COUNT)
SPREAD = slice(3 * _COUNT, 4 * _COUNT)
MASKS = slice(4 * _COUNT, 4 * _COUNT + 32)
"""The pig and then the other pig, hidden parts included, at 4 by 4 points a cell."""
MASK = 4 * GRID
