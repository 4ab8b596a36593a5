import cv2
import numpy as np
import pytest

from vision.networks.sentry import Place
from vision.reading import Box
from vision.watching.glimpse import Glimpse
from vision.watching.sighting import sight

PLACE = Box(70, 50, 90, 70)


def glimpse(pig=None, hand=None, shadow=False, light=1.0, turned=0):
    """A cloth with bold lettering under the pig's place."""
    picture = np.full((120, 160, 3), (170, 215, 220), np.uint8)
    cv2.putText(picture, "PIGS", (58, 74), 0, 0.7, (10, 10, 10), 3)
    if pig is not None:
        cv2.ellipse(picture, ((80, 60), (20, 12), pig), (140, 150, 235), -1, cv2.LINE_AA)
        cv2.circle(picture, (82, 58), 2, (20, 20, 60), -1)
    if shadow:
        shade = cv2.circle(np.ones((120, 160)), (100, 70), 32, 0.6, -1)
        picture = (picture * cv2.GaussianBlur(shade, (0, 0), 5)[..., None]).astype(np.uint8)
    if hand:
        cv2.circle(picture, hand, 36, (100, 135, 195), -1)
    to_table = np.array([[1.0, 0, turned], [0, 1, 0], [0, 0, 1]])
    return Glimpse(0, cv2.convertScaleAbs(picture, alpha=light), 1, to_table, firm=True)


@pytest.mark.parametrize(
    ("later", "place", "handled"),
    [
        ({"pig": 20}, Place.SAME, False),
        ({"pig": 20, "light": 0.55}, Place.SAME, False),
        ({"pig": 20, "shadow": True}, Place.SAME, False),
        ({"pig": 110}, Place.STIRRED, False),
        ({}, Place.BARE, False),
        ({"shadow": True}, Place.BARE, False),
        ({"pig": 20, "hand": (85, 65)}, Place.COVERED, True),
        ({"hand": (126, 60)}, Place.BARE, True),
    ],
)
def test_what_became_of_a_pigs_place(later, place, handled):
    [there] = sight(glimpse(pig=20), PLACE, [glimpse(**later)])
    assert (there.place, there.is_handled) == (place, handled)


@pytest.mark.parametrize("later", [{"light": 0.1}, {"turned": 120}])
def test_a_place_in_the_dark_or_out_of_the_picture_is_not_bare(later):
    [there] = sight(glimpse(pig=20), PLACE, [glimpse(**later)])
    assert there.place is Place.COVERED
