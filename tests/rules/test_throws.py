import pytest

from scorer.rules import OINKER, InvalidMoveError, Throw, ThrowName
from vision.reading import Box, Contact, Pig, Pose, Reading

TABLE = [
    ("side_dot", "side_no_dot", "pig_out", 0),
    ("side_dot", "side_dot", "sider", 1),
    ("side_no_dot", "side_no_dot", "sider", 1),
    ("razorback", "razorback", "double_razorback", 20),
    ("trotter", "trotter", "double_trotter", 20),
    ("snouter", "snouter", "double_snouter", 40),
    ("leaning_jowler", "leaning_jowler", "double_leaning_jowler", 60),
    *(
        (pose, side, pose, points)
        for pose, points in (
            ("razorback", 5),
            ("trotter", 5),
            ("snouter", 10),
            ("leaning_jowler", 15),
        )
        for side in ("side_dot", "side_no_dot")
    ),
    ("razorback", "trotter", "mixed_combo", 10),
    ("razorback", "snouter", "mixed_combo", 15),
    ("trotter", "snouter", "mixed_combo", 15),
    ("razorback", "leaning_jowler", "mixed_combo", 20),
    ("trotter", "leaning_jowler", "mixed_combo", 20),
    ("snouter", "leaning_jowler", "mixed_combo", 25),
]


@pytest.mark.parametrize(("first", "second", "name", "points"), TABLE)
def test_every_pair_of_poses_in_either_order(first, second, name, points):
    for throw in Throw(first, second), Throw(second, first):
        assert (throw.name, throw.points) == (name, points)


@pytest.mark.parametrize(("contact", "name"), [("touching", "oinker"), ("stacked", "piggyback")])
def test_contact_decides_before_the_poses(contact, name):
    for first, second, *_ in TABLE:
        throw = Throw(first, second, contact)
        assert (throw.name, throw.points) == (name, 0)


@pytest.mark.parametrize("name", sorted(set(ThrowName) - {ThrowName.MIXED_COMBO}))
def test_a_throw_can_be_made_from_its_name(name):
    assert Throw.named(name).name is name


def test_a_pig_off_the_table_or_propped_on_something_makes_no_throw():
    pig, propped = Pig(Pose.TROTTER, 1, Box(0, 0, 9, 9)), Pig(None, 1, Box(20, 0, 29, 9))
    for reading in Reading((pig,)), Reading((pig, propped), Contact.APART):
        with pytest.raises(InvalidMoveError):
            Throw.from_reading(reading)


def test_all_of_kerns_throws_score_as_recorded(real_data):
    codes = ("side_dot", "side_no_dot", "trotter", "razorback", "snouter", "leaning_jowler")
    rows = (real_data / "kern" / "rolls.txt").read_text().splitlines()[1:]
    assert len(rows) == 6000
    for row in rows:
        _, black, pink, score, *_ = map(int, row.split())
        throw = OINKER if 7 in (black, pink) else Throw(codes[black - 1], codes[pink - 1])
        assert (-1 if throw.name == "oinker" else throw.points) == score, row
