import random

import pytest

from scorer.rules import (
    Banked,
    Called,
    Evidence,
    HandedOver,
    IllegalMoveError,
    Joined,
    Left,
    Origin,
    Skipped,
    Thrown,
    Undone,
)
from scorer.seats import Pin, SeatDoubt, Seats, Sequel, bank_ends_game, pass_pigs
from tests.rules.moves import BANK, OUT, T1, T5, T20, T60, game, standing

A, B, C = range(3)


def side(angle, confidence=0.95):
    return Evidence(Origin.CAMERA, direction=angle, direction_confidence=confidence)


def at(angle, thrown=T5):
    return Thrown(thrown.throw, side(angle))


def seated(*angles, rounds=2, **rules):
    """A game in which everyone has thrown and banked, and A is up again."""
    moves = [move for angle in angles for move in (at(angle - 3, T1), at(angle + 3, T1), BANK)]
    return game(*moves * rounds, players="ABCDEF"[: len(angles)], **rules)


def who(played, angle, confidence=0.95, pins=()):
    attribution = Seats.of(played, pins).attribute(side(angle, confidence))
    return attribution.doubt or attribution.player


def test_the_very_first_pass_is_seen_with_no_set_up():
    assert who(game(), 100) == A
    played = game(at(180))
    assert [who(played, angle) for angle in (170, 195, 0, 90, 280)] == [A, A, B, B, B]


def test_seats_wrap_round_the_top_of_the_picture():
    played = game(at(355), at(5))
    assert who(played, 359) == A
    assert Seats.of(played).seat(A).angle == 0
    assert Seats.of(played).seat(B) is None


def test_a_throw_between_two_seats_or_of_no_clear_side_is_asked_about():
    played = seated(180, 240)
    played.apply(at(180))
    assert [who(played, angle) for angle in (185, 212, 238)] == [A, SeatDoubt.UNCLEAR, B]
    assert who(played, 240, confidence=0.1) == SeatDoubt.UNCLEAR
    assert who(played, None) == SeatDoubt.UNCLEAR


@pytest.mark.parametrize("thrown", [[], [at(0)]])
def test_a_throw_out_of_turn_is_asked_about(thrown):
    played = seated(0, 90, 180, 270)
    for move in thrown:
        played.apply(move)
    attribution = Seats.of(played).attribute(side(180))
    assert (attribution.doubt, attribution.player) == (SeatDoubt.OUT_OF_TURN, C)


def test_the_same_seat_after_a_pig_out_is_asked_about():
    first_turn = game(at(180), at(180, OUT))
    assert who(first_turn, 183) == SeatDoubt.SAME_SEAT
    assert Seats.of(first_turn).attribute(side(183)).player == B
    assert who(first_turn, 0) == B
    later = seated(180, 0)
    later.apply(at(180, OUT))
    assert who(later, 183) == SeatDoubt.SAME_SEAT


def test_the_next_throw_may_settle_a_doubt():
    played = seated(0, 120, 240)
    played.apply(at(0))
    seats, unclear = Seats.of(played), side(None)
    assert seats.attribute(unclear).doubt is SeatDoubt.UNCLEAR
    settled = [seats.attribute(unclear, Sequel(T5.throw, side(angle))) for angle in (0, 120, 240)]
    # After B's throw it could be either's, but C throws only when B has had a turn.
    assert [each.doubt or each.player for each in settled] == [A, SeatDoubt.UNCLEAR, B]


def test_a_parent_throwing_for_a_child_blinds_only_that_pass():
    played = seated(180, 180, 0)
    seats = Seats.of(played)
    assert seats.alike(A, B)
    assert not seats.alike(B, C)
    played.apply(at(180))
    assert who(played, 180) == SeatDoubt.ALIKE
    played.apply(BANK)
    assert who(played, 180) == B
    played.apply(at(180))
    assert who(played, 0) == C


def test_a_camera_that_will_not_hold_still_tells_nobody_apart():
    rng = random.Random(1)
    moves = [move for _ in range(10) for move in (at(rng.uniform(0, 360), T1), BANK)]
    played = game(*moves, at(10))
    assert {who(played, angle) for angle in range(0, 360, 30)} <= {A, SeatDoubt.ALIKE}


def test_a_camera_that_never_sees_a_side_asks_nothing():
    assert who(game(), None) == A
    assert who(game(at(None)), None) == SeatDoubt.ALIKE
    assert who(game(at(None, OUT)), None) == B


def test_typed_throws_and_a_lone_player_raise_no_doubt():
    assert Seats.of(game(at(0))).attribute(Evidence()).doubt is None
    assert who(game(at(0), at(0), players="A"), 180) == A


def test_a_player_who_moves_is_followed():
    played = seated(180, 0, rounds=4)
    for _ in range(2):
        played.apply(at(90))
    assert who(played, 92) == A
    assert abs(Seats.of(played).seat(A).angle - 90) < 10


def test_one_stray_throw_moves_nobody():
    played = seated(180, 0, rounds=3)
    for angle in (70, 180):
        played.apply(at(angle))
    assert abs(Seats.of(played).seat(A).angle - 180) < 5


def test_players_join_and_leave():
    played = seated(180, 0)
    for move in (Joined("C"), at(180), BANK, at(0)):
        played.apply(move)
    assert who(played, 90) == C
    played.apply(Left(C))
    assert who(played, 180) == A
    assert Seats.of(played).seat(C) is None


def test_mending_the_game_mends_the_seats():
    played = game(at(180), at(0), at(3))
    played.apply(HandedOver(2))
    seats = Seats.of(played)
    assert (seats.seat(A).angle, round(seats.seat(B).angle / 10)) == (180, 0)
    played.apply(Undone())
    assert Seats.of(played).seat(B) is None


def test_a_dragged_name_outweighs_earlier_throws_but_not_later_ones():
    played = seated(180, 0)
    pins = [Pin(A, 0, played.version), Pin(B, 180, played.version)]
    played.apply(at(20))
    assert who(played, 180, pins=pins) == B
    assert 10 < Seats.of(played, pins).seat(A).angle <= 21


def test_passing_banks_skips_and_carries_an_open_call():
    played = game(T20, BANK, T20, BANK, T20, BANK, T5, players="ABC", hog_call=True)
    assert pass_pigs(played.state, A) == []
    assert pass_pigs(played.state, C) == [Banked(by_seat=True), Skipped(B)]
    played.apply(call := Called(C, T5.throw))
    assert pass_pigs(played.state, B) == [Banked(by_seat=True), call]
    assert call not in pass_pigs(played.state, C)
    played.apply(Left(C))
    with pytest.raises(IllegalMoveError):
        pass_pigs(played.state, C)


def test_passing_stops_at_a_winning_bank():
    played = game(T60, T60, players="ABC")
    assert bank_ends_game(played.state)
    assert pass_pigs(played.state, C) == [Banked(by_seat=True)]
    assert not bank_ends_game(game(T60, T60, final_round=True).state)


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_noisy_games_come_out_right_with_few_questions(players):
    rng = random.Random(players)
    names, start = "ABCDE"[:players], rng.uniform(0, 360)
    truth, played = game(players=names, target=999), game(players=names, target=999)
    asked = 0
    for _ in range(80):
        if truth.state.throws and rng.random() < 0.35:
            truth.apply(BANK)
        thrower = truth.state.current
        thrown = at(rng.gauss(start + 360 * thrower / players, 8), rng.choice([T1, T5, T5, OUT]))
        truth.apply(thrown)
        attribution = Seats.of(played).attribute(thrown.evidence)
        asked += attribution.doubt is not None
        for move in pass_pigs(played.state, thrower if attribution.doubt else attribution.player):
            played.apply(move)
        played.apply(thrown)
    assert standing(played) == standing(truth)
    assert asked <= 2
