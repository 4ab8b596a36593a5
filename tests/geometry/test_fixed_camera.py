from vision.geometry.fixed_camera import FixedCamera
from vision.reading import Box, Contact, Pig, Pose, Reading

PIG = Pig(Pose.TROTTER, 1, Box(0, 0, 9, 9))


def taught(*angles):
    camera = FixedCamera()
    for angle in angles:
        camera.learn(Reading((PIG, PIG), Contact.APART, camera_angle=angle))
    return camera


def test_two_throws_are_not_enough():
    assert taught(40, 42).angle is None


def test_one_odd_throw_changes_little():
    assert taught(40, 42, 44, 85, 41).angle == 42


def test_it_starts_afresh_when_throws_keep_disagreeing():
    assert taught(40, 42, 44, 41, 80, 82).angle is None
    assert taught(40, 42, 44, 41, 80, 82, 81).angle == 81


def test_reset_forgets():
    camera = taught(40, 42, 44)
    camera.reset()
    assert camera.angle is None
