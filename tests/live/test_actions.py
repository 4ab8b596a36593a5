"""A command does what the person meant, once, or is refused."""

import pytest

from scorer.live import commands
from scorer.live.moves import ConflictError
from scorer.live.targets import StaleError
from scorer.referee import Halt
from scorer.rules import OINKER, IllegalMoveError, InvalidMoveError, Throw
from tests.live.looking import answer, news, said, score
from tests.live.stand_ins import PIG_OUT, SNOUTER, TROTTER, jpeg
from vision.watching import events

UNSURE = ("the left pig may be snouter or leaning jowler",)
UNDO, REDO = commands.Retrace(type="undo"), commands.Retrace(type="redo")


def test_a_command_that_comes_twice_counts_once_even_over_a_restart(start, live):
    throw = commands.Enter(id="tap", throw=SNOUTER, turn=0, latest_throw="")
    live.do(throw)
    live.do(throw)
    again = start()
    again.do(throw)
    assert score(again) == ([0, 0], 0, 10)
    with pytest.raises(InvalidMoveError, match="another command"):
        again.do(commands.Bank(id="tap"))


def test_a_refused_command_does_not_use_up_its_id(live, hands):
    with pytest.raises(IllegalMoveError):
        live.do(commands.Bank(id="tap"))
    hands.throw(SNOUTER)
    live.do(commands.Bank(id="tap"))
    assert score(live) == ([10, 0], 1, 0)


@pytest.mark.parametrize(
    ("command", "why"),
    [
        (commands.Bank(id="tap", game=7), "game before"),
        (commands.Bank(id="tap", turn=0), "B is up now"),
        (commands.Enter(throw=SNOUTER, turn=0), "turn had ended"),
        (commands.Enter(throw=SNOUTER, latest_throw=""), "a throw was made"),
        (commands.Retrace(type="undo", version=2), "moved on"),
        (commands.Retrace(type="undo", queued=1), "moved on"),
        (commands.Correct(move=1, throw=TROTTER, stamp="0/0"), "changed that move"),
        (commands.Mend(type="remove", move=9, stamp="0/1"), "undone"),
    ],
)
def test_a_command_whose_target_has_gone_is_refused(live, hands, command, why):
    hands.throw(SNOUTER)
    live.do(commands.Bank())
    hands.throw(TROTTER)
    with pytest.raises(StaleError, match=why):
        live.do(command)
    assert score(live) == ([10, 0], 1, 5)


def test_a_throw_keeps_its_name_when_it_is_answered_or_topples(live, hands):
    hands.throw(SNOUTER, UNSURE)
    name = news(live)["latest_throw"]
    answer(live, TROTTER)
    assert news(live)["latest_throw"] == name
    hands.throw(SNOUTER)
    name = news(live)["latest_throw"]
    hands.topple(TROTTER)
    assert (news(live)["latest_throw"], news(live)["arrivals"]) == (name, 2)


def test_a_bank_waits_for_a_photo_that_is_being_read(live, hands):
    hands.throw(TROTTER)
    expected = live.desk.expect_photo(commands.Aimed())
    live.do(commands.Bank(turn=0))
    assert score(live) == ([0, 0], 0, 5)
    live.photo(expected, jpeg())
    assert score(live) == ([15, 0], 1, 0)


def test_a_photo_that_is_sent_again_keeps_its_place_and_counts_once(live):
    stalled, second = (live.desk.expect_photo(commands.Aimed(id="photo")) for _ in range(2))
    live.do(commands.Bank())
    live.photo(second, jpeg())
    live.photo(stalled, jpeg())
    assert live.desk.expect_photo(commands.Aimed(id="photo", turn=0)) is None
    assert score(live) == ([10, 0], 1, 0)


def test_a_photo_that_outstays_its_turn_goes_to_nobody(live, hands, monkeypatch):
    monkeypatch.setattr("scorer.referee.referee.PHOTO_PATIENCE", 0)
    hands.throw(TROTTER)
    expected = live.desk.expect_photo(commands.Aimed())
    live.do(commands.Bank())
    with pytest.raises(StaleError):
        live.photo(expected, jpeg())
    assert score(live) == ([5, 0], 1, 0)


def test_an_oinker_by_hand_is_confirmed_only_for_clients_that_ask(live):
    live.do(commands.Enter(throw=OINKER, ask=True))
    assert (news(live)["question"]["kind"], score(live)[1]) == ("confirm", 0)
    answer(live, OINKER)
    live.do(commands.Enter(throw=OINKER))
    assert (news(live)["question"], score(live)[1]) == (None, 0)


def test_redo_brings_back_all_that_undo_took_in_order_even_over_a_restart(start, live, hands):
    hands.throw(TROTTER)
    hands.throw(SNOUTER, UNSURE)
    live.do(commands.Bank())
    before = news(live)
    for _ in range(3):
        live.do(UNDO)
    again = start()
    assert (score(again), news(again)["question"]) == (([0, 0], 0, 0), None)
    for _ in range(3):
        assert news(again)["game"]["can_redo"]
        again.do(REDO)
    assert not news(again)["game"]["can_redo"]
    for part in ("question", "waiting"):
        assert news(again)[part] == before[part]


def test_a_throw_that_was_dismissed_can_be_redone_until_the_next(live, hands):
    hands.throw(SNOUTER, UNSURE)
    answer(live, None)
    live.do(REDO)
    answer(live, None)
    hands.throw(TROTTER, UNSURE)
    with pytest.raises(IllegalMoveError, match="nothing to redo"):
        live.do(REDO)


def test_striking_out_a_bank_asks_and_can_give_the_turn_back(live, hands):
    hands.throw(SNOUTER)
    live.do(commands.Bank())
    hands.throw(TROTTER)
    with pytest.raises(ConflictError) as asked:
        live.do(commands.Mend(type="remove", move=2))
    conflict = asked.value.conflict
    assert "points are lost" in conflict.consequences[0]
    assert conflict.if_given_back[-1] == "A is up, with 15 this turn."
    assert "Move" not in " ".join(conflict.consequences + conflict.if_given_back)
    live.do(commands.Mend(type="remove", move=2, give_back=True, confirmed=True))
    assert score(live) == ([0, 0], 0, 15)


def test_a_late_call_that_would_reopen_the_game_asks(live, hands):
    sixty, forty = Throw("leaning_jowler", "leaning_jowler"), Throw("snouter", "snouter")
    for throws in [sixty], [sixty], [forty]:
        hands.throw(*throws)
        live.do(commands.Bank())
    with pytest.raises(ConflictError):
        live.do(commands.Call(caller=1, throw=forty, late=True, ask=True))
    assert news(live)["game"]["winners"] == (0,)


def test_a_rematch_can_keep_the_first_player(live, hands):
    hands.throw(SNOUTER)
    live.do(commands.Rematch(same_first=True))
    assert (live.table.game.id, score(live)) == (2, ([0, 0], 0, 0))


def test_throws_go_into_no_game_while_a_new_one_is_set_up(live, hands):
    hands.throw(SNOUTER)
    live.table.hold("phone", Halt.SETTING_UP)
    hands.throw(TROTTER)
    assert (news(live)["halt"], live.camera.paused) == ("setting_up", False)
    live.do(commands.Pause(paused=False))
    hands.topple(PIG_OUT)  # Of the throw that was not counted.
    hands.throw(SNOUTER)
    assert score(live) == ([0, 0], 0, 20)


def test_teaching_and_the_players_pause_do_not_end_each_other(live):
    live.do(commands.Pause(paused=True))
    live.hold_for_teaching(True)
    live.do(commands.Pause(paused=False))
    assert (news(live)["halt"], live.camera.paused) == ("teaching", True)
    live.do(commands.Pause(paused=True))
    live.hold_for_teaching(False)
    assert (news(live)["halt"], live.camera.paused) == ("paused", True)


def test_a_throws_direction_is_stored_with_it(live, hands):
    hands.throw(SNOUTER, UNSURE, direction=events.Direction(90, 0.75))
    answer(live, TROTTER)
    evidence = live.table.store.load(1).last_throw.move.evidence
    assert (evidence.direction, evidence.direction_confidence) == (90, 0.75)


def test_a_bank_that_waited_is_not_made_again_after_the_seats_made_it(live, hands):
    hands.throw(SNOUTER, direction=events.Direction(180, 0.95))
    hands.begin()
    live.do(commands.Bank())
    hands.land(TROTTER, direction=events.Direction(0, 0.95))
    assert score(live) == ([10, 0], 1, 5)
    assert news(live)["callouts"][-2]["text"] == "A banked 10. B is up."
    assert said(live).startswith("Trotter")


def test_a_bank_behind_a_question_is_for_whoever_is_up_by_then(live, hands):
    hands.throw(PIG_OUT, UNSURE)
    hands.throw(SNOUTER)
    live.do(commands.Bank(turn=0))
    answer(live, PIG_OUT)
    assert score(live) == ([0, 10], 0, 0)
