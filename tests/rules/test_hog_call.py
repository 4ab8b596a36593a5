import pytest

from scorer.rules import Called, IllegalMoveError, InvalidMoveError, Throw
from tests.rules.moves import (
    BANK,
    OINK,
    OUT,
    PIGGY,
    T1,
    T5,
    T15,
    T20,
    T40,
    game,
    standing,
    winners,
)


def called(*moves, **more):
    """A has 40 and B has 20, and B is up."""
    return game(T40, BANK, T20, BANK, OUT, *moves, hog_call=True, **more)


def test_it_is_off_by_default():
    with pytest.raises(IllegalMoveError, match="off"):
        game(T20, BANK, Called(0, T5.throw))


@pytest.mark.parametrize(
    ("moves", "why"),
    [
        ([T15, T1, T1, T1, T1, BANK], "needs 20"),
        ([T20, BANK, OUT, OUT], "is throwing"),
        ([T20, BANK, OUT, OUT, PIGGY], "out of the game"),
        ([T20, BANK, T20, BANK, Called(1, T1.throw)], "already called"),
    ],
)
def test_who_may_not_call(moves, why):
    played = game(*moves, players="ABC", hog_call=True)
    assert 0 not in played.state.callers
    with pytest.raises(IllegalMoveError, match=why):
        played.apply(Called(0, T5.throw))


@pytest.mark.parametrize("bust", [OUT, OINK, PIGGY])
def test_a_bust_cannot_be_called(bust):
    with pytest.raises(InvalidMoveError, match="cannot be called"):
        called(Called(0, bust.throw))


def test_a_right_call_takes_twice_the_points_and_the_throw_still_counts():
    assert standing(called(Called(0, Throw("side_no_dot", "trotter")), T5)) == ([50, 10], "B", 5)


def test_a_wrong_call_gives_twice_the_points_even_if_they_are_equal():
    assert standing(called(Called(0, Throw("razorback", "side_dot")), T5)) == ([30, 30], "B", 5)


def test_a_mixed_combo_needs_both_poses_in_either_order():
    assert standing(called(Called(0, Throw("snouter", "trotter")), T15))[0] == [70, 0]
    assert standing(called(Called(0, Throw("snouter", "razorback")), T15))[0] == [10, 50]


def test_the_floor_does_not_shrink_the_gain():
    assert standing(called(Called(0, T20.throw), T20))[0] == [80, 0]
    assert standing(called(Called(0, T20.throw), T40, target=200))[0] == [0, 100]


def test_a_call_is_for_one_throw():
    assert standing(called(Called(0, T1.throw), T1, T1))[0] == [42, 18]


@pytest.mark.parametrize(
    ("ending", "totals"), [(OUT, [40, 20]), (OINK, [40, 0]), (PIGGY, [40, 20]), (BANK, [40, 21])]
)
def test_a_call_lapses_on_a_bust_or_a_bank(ending, totals):
    played = called(T1, Called(0, T5.throw), ending)
    assert (standing(played)[0], played.state.call) == (totals, None)


def test_a_call_can_win_in_or_out_of_turn():
    assert winners(called(Called(0, T40.throw), T40)) == "A"
    assert winners(called(Called(0, T5.throw), T40)) == "B"
