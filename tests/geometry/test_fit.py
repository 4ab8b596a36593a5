"""The geometry alone, fed with the renderer's exact landmarks and outlines."""

from dataclasses import replace

import numpy as np
import pytest

from vision.geometry.contact import outline_gap
from vision.geometry.fit import fit_pair
from vision.geometry.gap import gap_between, perch
from vision.geometry.orientation import elevation, pose_chances
from vision.networks.classifier import Prediction
from vision.networks.crops import Square
from vision.networks.heads import MASK, POSES
from vision.reading import Pose
from vision.synth import layout
from vision.synth.camera import Camera
from vision.synth.mould import mould
from vision.synth.paint import Paint
from vision.synth.pig import ToyPig
from vision.synth.render import silhouette

PAINT = Paint.random(np.random.default_rng(0))


def pig(pose, heading=0.0, seed=0):
    return ToyPig.resting(mould(seed), PAINT, pose, heading)


def looks_at(pigs, angle):
    middle = np.mean([pig.centre for pig in pigs], axis=0)
    camera = Camera.over(middle, angle=angle, distance=7, pixels_per_length=100, size=(400, 400))
    predictions = []
    for one in pigs:
        square = Square.round(camera.box(one.body().vertices))
        mask = square.cut(silhouette(camera, one.body()) * np.uint8(255), MASK, (0,)) - 127.5
        predictions.append(
            Prediction(
                square,
                joint=np.outer([1, 0], np.eye(8)[POSES.index(one.pose)]),
                cues=np.full(4, 0.25),
                up=camera.rotation[:, 2] + (0.04, 0.05, 0),
                axes=camera.rotation @ one.rotation,
                landmarks=camera.project(one.landmarks)[:, :2] + 0.5,
                spreads=np.full(14, 1.5),
                masks=np.array([mask, np.full_like(mask, -9)]),
            )
        )
    return predictions


@pytest.mark.parametrize("angle", [30, 50, 85])
@pytest.mark.parametrize("slack", [0, 0.25])
@pytest.mark.parametrize("seed", [0, 10_001])  # The second is a foam pig.
def test_the_fit_recovers_the_gap_and_the_angle(angle, slack, seed):
    pair = pig(Pose.TROTTER, 1, seed), pig(Pose.SIDE_DOT, 2.5, seed)
    lying = layout.side_by_side(np.random.default_rng(angle), *pair, slack)
    fit = fit_pair(looks_at(lying.pigs, angle))
    assert gap_between(*fit.bodies).width == pytest.approx(lying.gap, abs=0.07 if seed else 0.04)
    assert elevation(fit.up) == pytest.approx(angle, abs=5)


def test_a_pig_behind_the_other_is_apart_though_their_outlines_meet():
    front, behind = pig(Pose.TROTTER), pig(Pose.TROTTER).shifted((0, 0.85, 0))
    predictions = looks_at((front, behind), 30)
    assert outline_gap(predictions)[0] < 0
    assert gap_between(*fit_pair(predictions).bodies).width == pytest.approx(
        front.gap(behind), abs=0.05
    )


def test_a_piggyback_perches_right_over_the_lower_pig():
    fit = fit_pair(looks_at(layout.piled(pig(Pose.TROTTER), pig(Pose.TROTTER)).pigs, 45))
    perched = perch(fit.bodies[1], fit.bodies[0], fit.up)
    assert perched.height > 0.3
    assert perched.overhang < 0.15


def test_the_table_settles_a_pose_that_the_network_cannot():
    sure, torn = looks_at((pig(Pose.RAZORBACK), pig(Pose.SNOUTER, 1.5).shifted((2, 0, 0))), 45)
    torn = replace(torn, joint=np.outer([1, 0], [0, 0, 0, 0.6, 0.4, 0, 0, 0]))
    snouter = POSES.index(Pose.SNOUTER)
    assert pose_chances([torn], None)[0][snouter] == pytest.approx(0.4, abs=0.01)
    assert pose_chances([sure, torn], None)[1][snouter] > 0.8
    assert pose_chances([torn], 45)[0][snouter] > 0.8


def test_a_doubtful_pig_seen_steeply_takes_the_pose_that_puts_the_camera_overhead():
    [prediction] = looks_at([pig(Pose.SNOUTER)], 88)
    torn = replace(prediction, joint=np.outer([1, 0], [0, 0, 0, 0, 0.4, 0.6, 0, 0]))
    [unknown], [known] = pose_chances([torn], None), pose_chances([torn], 52)
    assert (POSES[unknown.argmax()], POSES[known.argmax()]) == (Pose.SNOUTER, Pose.LEANING_JOWLER)
