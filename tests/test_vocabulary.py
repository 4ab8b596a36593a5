import pytest

from scorer.rules import InvalidMoveError, Throw
from scorer.scorepad.words import read_call, read_throw
from scorer.stats.spelling import outcome_named, pair_named, pose_named
from vision.datasets.class_names import ClassNames
from vision.reading import Pose

SPELLINGS = {
    Pose.SIDE_DOT: ["Side (dot)", "dot up", "side with dot", "dot side", "DOT"],
    Pose.SIDE_NO_DOT: ["side_no_dot", "dot-down", "side without dot", "no dot"],
    Pose.RAZORBACK: ["Razor Back"],
    Pose.LEANING_JOWLER: ["Leaning Jowler", "jowler"],
}


@pytest.mark.parametrize(("pose", "spellings"), SPELLINGS.items())
def test_a_game_a_tally_and_a_dataset_know_the_same_spellings(pose, spellings):
    for spelling in spellings:
        assert (pose_named(spelling), ClassNames().meaning(spelling)) == (pose, pose)
        assert pair_named(f"{spelling} + trotter") == (pose, Pose.TROTTER)
        assert read_throw(f"trotter {spelling}") == Throw(Pose.TROTTER, pose)


@pytest.mark.parametrize("nickname", ["Spot", "Razor", "Snout", "Blank"])
def test_a_nickname_is_a_pose_except_in_a_tally_where_it_may_be_a_team(nickname):
    assert read_throw(f"{nickname} trotter").first is ClassNames().meaning(nickname)
    assert not outcome_named(nickname)


def test_what_could_mean_two_things_is_not_guessed():
    assert [ClassNames().meaning(name) for name in ("side", "sider", "t")] == [None] * 3
    assert pose_named("double trotter") is None
    with pytest.raises(InvalidMoveError, match="did you mean 'trotter'"):
        read_call("trotters")
