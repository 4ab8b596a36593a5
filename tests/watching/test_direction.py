import cmath
import itertools
import math

import cv2
import numpy as np
import pytest

from vision.networks.arrival import Arrival, Way
from vision.reading import Box
from vision.watching.arms import Reach, shifts
from vision.watching.arrivals import Movement
from vision.watching.direction import direction_of
from vision.watching.observation import TrackedPig
from vision.watching.thumbnail import Thumbnail

FIXED = np.eye(3)
IN_AND_OUT = [-110, -85, -60, -40, -20, 0, 0, -20, -40, -60, -85, -110]


def towards(angle):
    return cmath.rect(1, math.radians(angle - 90))


def table(time, hand=None, side=0):
    pixels = np.full((180, 320, 3), (70, 120, 60), np.uint8)
    if hand is not None:
        wrist, elbow = (
            (round(at.real), round(at.imag)) for at in (hand, hand + 400 * towards(side))
        )
        cv2.line(pixels, wrist, elbow, (90, 110, 170), 34)
        cv2.circle(pixels, wrist, 26, (140, 170, 230), -1)
    return Thumbnail(time, pixels, 1.0, FIXED, firm=True)


def direction(hands, side, landing, way=Way.THROWN, bearing=0j):
    shots = [table(0), *(table(0.07 * n, hand, side) for n, hand in enumerate(hands, 1))]
    steps = [Movement(*pair, np.zeros((180, 320), np.uint8)) for pair in itertools.pairwise(shots)]
    arrival = Arrival(tuple(float(each is way) for each in Way), bearing)
    box = Box(landing.real - 9, landing.imag - 9, landing.real + 9, landing.imag + 9)
    pig = TrackedPig(id=1, box=box, since=0.9, sight=None, arrival=arrival)
    return direction_of([pig], steps, table(1.1))


def off(found, side):
    return abs((found.angle - side + 180) % 360 - 180)


@pytest.mark.parametrize("side", [0, 60, 135, 200, 290])
@pytest.mark.parametrize("aim", [90 + 90j, 230 + 90j])
def test_a_straight_reach_gives_the_side_wherever_it_is_aimed(side, aim):
    hands = [aim - depth * towards(side) for depth in IN_AND_OUT]
    found = direction(hands, side, aim, bearing=0.8 * towards(side + 25))
    assert off(found, side) < 10
    assert found.confidence > 0.9


def test_a_hand_that_circles_is_placed_by_its_arm_with_less_confidence():
    hands = [160 + 130j + cmath.rect(25, 0.6 * n) for n in range(12)]
    found = direction(hands, 180, 160 + 70j, bearing=0.8 * towards(180))
    assert off(found, 180) < 20
    assert found.confidence < 0.9


def test_without_an_arm_the_flight_gives_a_doubtful_side():
    found = direction([], 0, 160 + 90j, bearing=0.9 * towards(270))
    assert off(found, 270) < 1
    assert 0.3 < found.confidence < 0.7


def test_pigs_dropped_under_the_hand_take_their_side_from_the_arm():
    hands = [160 + 90j - depth * towards(45) for depth in IN_AND_OUT]
    assert off(direction(hands, 45, 160 + 90j, Way.PLACED), 45) < 10


@pytest.mark.parametrize("way", [Way.CUT, Way.UNCHANGED, Way.PLACED])
def test_pigs_that_nobody_was_seen_to_throw_have_no_side(way):
    assert direction([], 0, 160 + 90j, way) is None


@pytest.mark.parametrize("shape", [(8, 8), (8, 160), (160, 8)])
def test_the_smallest_thumbnails_are_followed_too(shape):
    silhouette = np.full(shape, 90, np.uint8)
    [shift] = shifts([Reach([], silhouette)] * 2)
    assert abs(shift.step) < 0.5
