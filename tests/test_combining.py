from dataclasses import replace

import pytest

from vision.reading import Box, Contact, Pig, Pose, Reading, doubts
from vision.reading.combining import combine


def pig(pose, x):
    return Pig(pose, 0.98, Box(x, 0, x + 50, 50), {pose: 0.98})


THROW = Reading((pig(Pose.TROTTER, 0), pig(Pose.SNOUTER, 100)), Contact.APART, camera_angle=40)


def test_frames_that_agree_leave_no_doubt():
    combined = combine([THROW, replace(THROW, pigs=THROW.pigs[::-1]), THROW])
    assert [pig.pose for pig in combined.pigs] == [Pose.TROTTER, Pose.SNOUTER]
    assert combined.doubts == ()


def test_frames_that_disagree_give_the_majority_and_a_doubt():
    odd = replace(THROW, pigs=(THROW.pigs[0], pig(Pose.LEANING_JOWLER, 100)))
    combined = combine([THROW, THROW, odd])
    assert combined.pigs[1].pose is Pose.SNOUTER
    assert combined.doubts == ("the right pig may be snouter or leaning jowler",)


def test_a_frame_that_misses_a_pig_is_outvoted():
    assert combine([THROW, Reading(THROW.pigs[:1])]).is_throw


def test_one_frame_of_touching_makes_contact_unsure():
    combined = combine([THROW, THROW, replace(THROW, contact=Contact.TOUCHING)])
    assert combined.contact is Contact.APART
    assert combined.contact_confidence == pytest.approx(2 / 3)
    assert combined.doubts


def test_a_doubt_about_the_picture_stays_if_most_frames_have_it():
    small = replace(THROW, doubts=(doubts.TOO_SMALL,))
    assert combine([small, small, THROW]).doubts == (doubts.TOO_SMALL,)
    assert combine([small, THROW, THROW]).doubts == ()
