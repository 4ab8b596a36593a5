import numpy as np
import pytest

from vision.pictures.annotate import LONGEST_SIDE, SURE, UNSURE, annotate
from vision.reading import Box, Contact, Pig, Pose, Reading


@pytest.mark.parametrize(("doubts", "colour"), [((), SURE), (("they may touch",), UNSURE)])
def test_pigs_are_outlined_in_place_on_a_smaller_copy(doubts, colour):
    photo = np.zeros((1200, 2 * LONGEST_SIDE, 3), np.uint8)
    pigs = Pig(Pose.TROTTER, 0.9, Box(200, 400, 800, 900)), Pig(None, 1, Box(900, 0, 1500, 500))
    reading = Reading(pigs, Contact.TOUCHING, 1, 0.0, (850, 450), 45.0, doubts)
    drawn = annotate(photo, reading, "Oinker")
    assert drawn.shape[1] == LONGEST_SIDE
    assert tuple(drawn[300, 100]) == colour
    assert drawn[600:].max() > 200  # The caption.
    assert not photo.any()


@pytest.mark.parametrize("shape", [(1, 1), (2, 5000), (5000, 2)])
def test_odd_shapes_still_leave_room_for_the_words(shape):
    assert annotate(np.zeros((*shape, 3), np.uint8), Reading(()), "No throw").shape[1] > 300
