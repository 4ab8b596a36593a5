"""The shipped model, from pixels to a reading."""

import csv
import subprocess
import sys

import cv2
import numpy as np
import pytest

from vision.common.bundled import bundled
from vision.networks.detector import Detection, Detector
from vision.pictures import Picture
from vision.reader import PigReader, quality
from vision.reading import Box, Contact, doubts

SAMPLES = list(csv.DictReader((bundled("samples") / "labels.csv").read_text().splitlines()))


@pytest.fixture(scope="module")
def reader():
    return PigReader()


@pytest.fixture(scope="module")
def throw():
    return Picture.open(bundled("samples") / "throw_1.jpg").pixels()


def poses(reading):
    return sorted(pig.pose for pig in reading.pigs)


@pytest.mark.parametrize("row", SAMPLES, ids=lambda row: row["file"])
def test_the_samples_are_read_as_they_were_rendered(reader, row):
    reading = reader.read(Picture.open(bundled("samples") / row["file"]))
    assert reading.contact == row["contact"]
    assert reading.camera_angle == pytest.approx(float(row["camera_angle"]), abs=15)
    if reading.contact is Contact.APART:
        assert poses(reading) == sorted([row["pose_1"], row["pose_2"]])
        assert reading.gap == pytest.approx(float(row["gap"]), abs=0.35)


def test_pigs_of_40_px_are_found_in_a_large_photo(reader, throw):
    small = cv2.resize(throw, None, fx=0.22, fy=0.22, interpolation=cv2.INTER_AREA)
    large = cv2.copyMakeBorder(small, 2000, 840, 700, 3090, cv2.BORDER_REPLICATE)
    assert poses(reader.read(large)) == poses(reader.read(throw))


def test_a_pig_that_fills_the_picture_is_one_pig(reader, throw):
    for pig in reader.read(throw).pigs:
        left, top, right, bottom = map(round, pig.box)
        close_up = cv2.resize(throw[top - 4 : bottom + 4, left - 4 : right + 4], None, fx=5, fy=5)
        assert poses(reader.read(close_up)) == [pig.pose]


def test_half_a_pig_at_the_edge_is_read_where_it_is_said_to_be_but_with_a_doubt(reader, throw):
    left, right = (pig.box for pig in reader.read(throw).pigs)
    edge = round(right.left + 0.6 * right.width)
    reading = reader.read_at(throw[:, :edge], [left, right._replace(right=edge)])
    assert reading.is_throw
    assert reading.doubts


def test_a_neighbour_that_the_detector_misses_is_still_found(reader, monkeypatch):
    picture = Picture.open(bundled("samples") / "throw_7.jpg")
    first, second = (pig.box for pig in reader.read(picture).pigs)
    monkeypatch.setattr(Detector, "pyramid", lambda *_: [[Detection(0.9, first)]])
    assert reader.read(picture).pigs[1].box.iou(second) > 0.8


def test_four_pigs_are_no_throw(reader, throw):
    reading = reader.read(np.hstack([throw, throw]))
    assert (len(reading.pigs), reading.contact, reading.confidence) == (4, None, 0)


def test_any_number_of_pigs_are_read_and_those_that_touch_are_marked(reader, throw):
    heap = Picture.open(bundled("samples") / "throw_7.jpg").pixels()
    tiles = [cv2.resize(one, (400, 300), interpolation=cv2.INTER_AREA) for one in (throw, heap)]
    grid = np.vstack(
        [np.hstack([tiles[row + column == 0] for column in range(4)]) for row in range(3)]
    )
    pigs = reader.read(grid, any_number=True).pigs
    assert len(pigs) == 24
    assert [pig.box.right < 400 and pig.box.bottom < 300 for pig in pigs] == [
        p.touching for p in pigs
    ]
    assert {pig.pose for pig in pigs if not pig.touching} == set(poses(reader.read(throw)))


def test_a_picture_said_to_be_mirrored_is_read_the_true_way_round(reader, throw):
    true, mirrored = reader.read(throw, mirrored=False), reader.read(throw[:, ::-1], mirrored=True)
    assert (true.mirrored, mirrored.mirrored) == (False, True)
    for pig, twin in zip(true.pigs, reversed(mirrored.pigs), strict=True):
        assert twin.pose is pig.pose
        assert twin.box.mirrored(throw.shape[1]).iou(pig.box) > 0.95


@pytest.mark.parametrize(
    "row", [row for row in SAMPLES if row["contact"] == "apart"], ids=lambda row: row["file"]
)
def test_a_mirrored_picture_gives_the_true_throw_unasked(reader, row):
    pixels = Picture.open(bundled("samples") / row["file"]).pixels()
    assert poses(reader.read(pixels[:, ::-1])) == sorted([row["pose_1"], row["pose_2"]])


@pytest.mark.parametrize(
    ("gain", "blur", "advice"),
    [(0.1, 0.3, quality.TOO_DARK), (1, 6, quality.BLURRED), (1, 0.3, quality.UNFAMILIAR)],
)
def test_a_picture_without_pigs_says_what_may_help(reader, gain, blur, advice):
    board = np.kron(np.indices((6, 8)).sum(axis=0) % 2, np.full((80, 80), 200 * gain))
    pixels = cv2.GaussianBlur(np.dstack([board] * 3).astype(np.uint8), (0, 0), blur)
    assert reader.read(pixels).advice == advice


def test_one_pig_boxed_twice_is_one_pig(reader, throw):
    box = reader.find(throw)[0]
    again = Box(*(edge + 0.08 * box.side for edge in box))
    assert len(reader.read_at(throw, [box, again, Box(10, 10, 150, 150)]).pigs) == 1


def test_a_known_pig_size_finds_the_same_pigs(reader, throw):
    boxes = reader.find(throw)
    quick = reader.find(throw, pig_size=boxes[0].side)
    assert all(max(box.iou(other) for other in quick) > 0.8 for box in boxes)


def test_tiny_pigs_are_never_scored_without_a_question(reader, throw):
    tiny = cv2.resize(throw, None, fx=0.115, fy=0.115, interpolation=cv2.INTER_AREA)
    reading = reader.read(tiny)
    assert reading.is_throw
    assert doubts.TOO_SMALL in reading.doubts


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (3000, 2), (480, 640)])
def test_noise_of_any_shape_holds_no_pig(reader, shape):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    assert reader.read(noise).pigs == ()


def test_a_stack_seen_from_above_is_two_pigs_and_one_pig_alone_is_not(reader):
    pytest.importorskip("mujoco", reason="rendering needs the train extra")
    from vision.synth import close_pairs, layout, sets

    studio, rng, stacks, alone = sets.unseen_studio(), np.random.default_rng(0), [], []
    for _ in range(8):
        stack = close_pairs.settled_pair(studio, rng, Contact.STACKED)
        camera = sets.framed(rng, stack, (320, 256), 100, lowest=60)
        for lying, readings in ((stack, stacks), (layout.Layout(stack.pigs[:1]), alone)):
            readings.append(reader.read(sets.photograph(studio, rng, lying, camera).pixels))
    # One of the lower pigs is nine tenths hidden.
    pairs = [reading for reading in stacks if reading.is_throw]
    assert len(pairs) >= 7
    assert all(reading.contact is Contact.STACKED or reading.doubts for reading in pairs)
    assert sum(reading.contact is Contact.STACKED for reading in pairs) >= 6
    assert [len(reading.pigs) for reading in alone] == [1] * 8


def test_a_dense_crowd_is_not_taken_for_the_table_s_pattern(reader):
    pytest.importorskip("mujoco", reason="rendering needs the train extra")
    from stills.conditions import crowd

    shot = crowd(77, 19)
    assert len(reader.read(shot.pixels, any_number=True).pigs) == len(shot.boxes) == 39


def test_reading_loads_neither_pytorch_nor_the_renderer():
    code = (
        "import sys, vision.reader as r; r.PigReader(); print({'torch', 'numba'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("name", "contact"), [("oinker", Contact.TOUCHING), ("piggyback", Contact.STACKED)]
)
def test_the_publishers_own_examples(reader, real_data, name, contact):
    assert reader.read(Picture.open(real_data / "shape" / f"{name}.png")).contact is contact
