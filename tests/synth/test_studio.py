import csv

import numpy as np
import pytest

from vision.reading import Contact, Pose
from vision.reading.anatomy import LANDMARKS, nearest_rest
from vision.synth import layout
from vision.synth.camera import Camera
from vision.synth.close_pairs import settled_pair
from vision.synth.mould import Detail
from vision.synth.physics import Simulation
from vision.synth.sets import shot_of, unseen_studio, write_set
from vision.synth.studio import TRAINING_SEEDS, UNSEEN_SEEDS


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_a_seed_gives_one_picture_whatever_came_before():
    first = shot_of("general", 3, 1).pixels
    other = shot_of("general", 3, 2).pixels
    assert np.array_equal(first, shot_of("general", 3, 1).pixels)
    assert not np.array_equal(first, other)


def test_measuring_moulds_are_never_trained_on():
    assert not set(TRAINING_SEEDS) & set(UNSEEN_SEEDS)


@pytest.mark.parametrize("pose", Pose)
def test_a_posed_pig_rests_on_the_table_in_that_pose(rng, pose):
    pig, _ = unseen_studio().pair(rng, (pose, pose))
    assert pig.surface(Detail.PLAIN)[:, 2].min() == pytest.approx(0, abs=0.01)
    assert nearest_rest(-pig.rotation[2])[0] is pose


def test_the_dot_is_on_top_only_in_side_dot(rng):
    dot = list(LANDMARKS).index("dot")
    up, down = unseen_studio().pair(rng, (Pose.SIDE_DOT, Pose.SIDE_NO_DOT))
    assert up.landmarks[dot, 2] > up.centre[2]
    assert down.landmarks[dot, 2] < down.centre[2]


def test_boxes_are_the_bounds_of_the_masks():
    shot = shot_of("general", 0, 0)
    for number, box in enumerate(shot.boxes):
        rows, columns = np.nonzero(shot.mask(number))
        bounds = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
        assert bounds == pytest.approx(tuple(box), abs=1.5)


def test_a_camera_knows_its_angle_and_scale():
    camera = Camera.over((1, 2, 0), angle=40, distance=9, pixels_per_length=70, size=(200, 100))
    assert camera.angle_at(np.array([1, 2, 0])) == pytest.approx(40)
    left, right = camera.project(np.array([[0.5, 2, 0], [1.5, 2, 0]]))
    assert right[0] - left[0] == pytest.approx(70, abs=0.01)


def test_pigs_slid_together_touch_and_slack_parts_them(rng):
    pair = unseen_studio().pair(rng)
    first, second = layout.side_by_side(rng, *pair, 0).pigs
    assert first.gap(second) < 0.03
    assert 0.1 < layout.side_by_side(rng, *pair, 0.4).gap < 0.45


def test_a_dropped_trotter_stays_a_trotter(rng):
    pig, _ = unseen_studio().pair(rng, (Pose.TROTTER, None))
    simulation = Simulation([pig.shifted((0, 0, 0.02))])
    assert simulation.settle()
    assert simulation.pigs[0].pose is Pose.TROTTER


def test_in_a_settled_stack_only_the_lower_pig_is_on_the_table(rng):
    lower, upper = settled_pair(unseen_studio(), rng, Contact.STACKED).pigs
    assert lower.surface(Detail.PLAIN)[:, 2].min() < 0.02
    assert upper.surface(Detail.PLAIN)[:, 2].min() > lower.surface(Detail.PLAIN)[:, 2].min()
    assert lower.gap(upper) < 0.04


@pytest.mark.parametrize(("kind", "pigs"), [("close", True), ("empty", False)])
def test_a_written_set_has_a_row_for_each_picture(tmp_path, kind, pigs):
    write_set(tmp_path, kind, 2)
    rows = list(csv.DictReader((tmp_path / "labels.csv").read_text().splitlines()))
    assert [(tmp_path / row["file"]).is_file() for row in rows] == [True, True]
    assert all(bool(row["box_2"] and row["contact"]) is pigs for row in rows)
