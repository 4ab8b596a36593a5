"""The counts from John C. Kern's 6,000 throws."""

from scorer.rules import ThrowName
from vision.reading import Pose

CREDIT = "Kern's 6,000 throws (Journal of Statistics Education 14(3), 2006)"

POSES = {
    Pose.SIDE_NO_DOT: 4180,
    Pose.SIDE_DOT: 3607,
    Pose.RAZORBACK: 2674,
    Pose.TROTTER: 1057,
    Pose.SNOUTER: 363,
    Pose.LEANING_JOWLER: 73,
}
"""Of the pigs that lay apart."""

THROWS = {
    ThrowName.PIG_OUT: 1279,
    ThrowName.SIDER: 1304,
    ThrowName.RAZORBACK: 1678,
    ThrowName.TROTTER: 659,
    ThrowName.SNOUTER: 235,
    ThrowName.LEANING_JOWLER: 49,
    ThrowName.DOUBLE_RAZORBACK: 308,
    ThrowName.DOUBLE_TROTTER: 45,
    ThrowName.DOUBLE_SNOUTER: 2,
    ThrowName.DOUBLE_LEANING_JOWLER: 1,
    ThrowName.MIXED_COMBO: 417,
    ThrowName.OINKER: 23,
    ThrowName.PIGGYBACK: 0,
}

POINTS = {1: 1304, 5: 2337, 10: 508, 15: 171, 20: 373, 25: 2, 40: 2, 60: 1}
"""Of the throws that scored."""

SCORES = {0: sum(THROWS.values()) - sum(POINTS.values())} | POINTS
"""Of all the throws."""
