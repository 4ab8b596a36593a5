"""The rules of the game, a test to a rule."""

import pytest

from scorer.rules import (
    IllegalMoveError,
    InvalidMoveError,
    Joined,
    Left,
    Renamed,
    Reseated,
    Skipped,
)
from tests.rules.moves import (
    BANK,
    OINK,
    OUT,
    PIGGY,
    T1,
    T5,
    T10,
    T15,
    T20,
    T40,
    T60,
    game,
    standing,
    winners,
)


def test_turns_go_round_in_seating_order_from_any_first_player():
    assert [standing(game(*[OUT] * n, players="ABC", first=1))[1] for n in range(4)] == [*"BCAB"]


def test_there_is_no_most_players():
    assert game(*[OUT] * 299, players=map(str, range(300))).state.current == 299


def test_one_player_may_practise():
    assert standing(game(T5, BANK, OUT, T10, players="A")) == ([5], "A", 10)
    assert winners(game(T60, T40, BANK, players="A")) == "A"


def test_scoring_throws_add_up_until_a_bank_passes_the_pigs():
    assert standing(game(T5, T15)) == ([0, 0], "A", 20)
    assert standing(game(T5, T15, BANK)) == ([20, 0], "B", 0)


def test_a_bank_takes_a_throw():
    with pytest.raises(IllegalMoveError, match="B has not thrown"):
        game(T5, BANK, BANK)


def test_a_pig_out_loses_the_turn_and_an_oinker_the_total_too():
    assert standing(game(T20, BANK, OUT, T5, OUT)) == ([20, 0], "B", 0)
    assert standing(game(T20, BANK, T1, BANK, T5, OINK)) == ([0, 1], "B", 0)


def test_a_piggyback_puts_the_thrower_out():
    played = game(PIGGY, OUT, OUT, players="ABC")
    assert played.state.players[0].out
    assert standing(played)[1] == "B"


def test_the_last_player_left_by_piggybacks_wins():
    assert winners(game(T60, BANK, OUT, PIGGY, PIGGY, players="ABC")) == "B"


def test_a_piggyback_ends_a_practice_without_a_winner():
    state = game(PIGGY, players="A").state
    assert (state.over, state.winners) == (True, ())


def test_only_a_banked_hundred_wins_and_it_wins_at_once():
    assert winners(game(T60, T60)) == ""
    assert winners(game(T60, T20, T15, T1, T1, T1, T1, BANK)) == ""
    assert winners(game(T60, T40, BANK)) == "A"
    with pytest.raises(IllegalMoveError, match="over"):
        game(T60, T40, BANK, T5)


def test_another_target():
    assert winners(game(T20, BANK, target=20)) == "A"
    assert winners(game(T60, T60, BANK, target=121)) == ""


@pytest.mark.parametrize(
    ("last_turn", "won"),
    [([OUT], "B"), ([T60, T60, BANK], "A"), ([T60, T40, BANK], "AB"), ([T60, BANK], "B")],
)
def test_in_a_final_round_the_others_get_one_turn_and_ties_are_shared(last_turn, won):
    reached = OUT, T60, T40, BANK, T5, BANK
    assert winners(game(*reached, players="ABC", final_round=True)) == ""
    assert winners(game(*reached, *last_turn, players="ABC", final_round=True)) == won


def test_a_soft_piggyback_is_an_oinker():
    played = game(T20, BANK, OUT, PIGGY, OUT, soft_piggyback=True)
    assert standing(played) == ([0, 0], "A", 0)


def test_a_newcomer_takes_the_last_seat():
    assert standing(game(T5, Joined("C"), BANK, OUT)) == ([5, 0, 0], "C", 0)


def test_a_player_who_leaves_passes_the_pigs_and_can_come_back():
    moves = T20, BANK, OUT, OUT, T5, Left(0)
    assert standing(game(*moves, OUT, OUT, players="ABC")) == ([20, 0, 0], "B", 0)
    assert standing(game(*moves, Joined("a"), OUT, OUT, players="ABC")) == ([20, 0, 0], "A", 0)


def test_skipping_renaming_and_reseating():
    played = game(Skipped(0), T5, Renamed(1, "Bé"), Reseated((1, 0, 2)), BANK, players="ABC")
    assert standing(played) == ([0, 5, 0], "A", 0)
    assert [player["name"] for player in played.state.as_json()["players"]] == ["Bé", "A", "C"]


@pytest.mark.parametrize(
    "move",
    [Joined(" b "), Renamed(0, "b"), Reseated((0,)), Reseated((0, 0, 1)), Skipped(1), Left(7)],
)
def test_impossible_changes_of_players_are_refused(move):
    with pytest.raises((IllegalMoveError, InvalidMoveError)):
        game(move)


@pytest.mark.parametrize(
    "names",
    [[], [""], ["Mary Ann", "mary-ann"], ["Zo\u00eb", "ZOE\u0308"], ["A\x1b[2J"], ["x" * 61]],
)
def test_missing_twin_and_unsafe_names_are_refused(names):
    with pytest.raises(InvalidMoveError):
        game(players=names)
