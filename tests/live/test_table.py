from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from scorer.live import commands, desk
from scorer.live.moves import ConflictError
from scorer.rules import OINKER, PIGGYBACK, IllegalMoveError, Setup, Throw, Thrown
from scorer.storage import GameStore, SavedGame, StorageError
from tests.live.looking import answer, news, said, score
from tests.live.stand_ins import PIG_OUT, RAZORBACK, SNOUTER, TROTTER, Hands
from vision.watching import events

UNSURE = ("the left pig may be snouter or leaning jowler",)
DOUBLE_TROTTER = Throw("trotter", "trotter")


def test_throws_add_up_and_a_pig_out_passes_the_turn(live, hands):
    live.do(commands.SetOptions(hands_free=False))
    hands.throw(SNOUTER)
    hands.throw(TROTTER)
    assert said(live) == "Trotter, 5. A has 15 this turn."
    hands.throw(PIG_OUT)
    assert score(live) == ([0, 0], 1, 0)


def test_bank_waits_for_the_throw_under_way(live, hands):
    hands.throw(SNOUTER)
    hands.begin()
    live.do(commands.Bank())
    assert score(live) == ([0, 0], 0, 10)
    hands.land(TROTTER)
    assert score(live) == ([15, 0], 1, 0)


def test_a_bank_tapped_before_the_camera_noticed_the_throw_waits_too(live, hands):
    hands.throw(SNOUTER)
    live.do(commands.Bank(turn=0))
    hands.feed.noticing_time = 3600
    hands.begin()
    hands.land(TROTTER)
    assert score(live) == ([15, 0], 1, 0)


def test_a_bank_that_waited_for_a_pig_out_saves_nothing(live, hands):
    hands.throw(SNOUTER)
    hands.begin()
    live.do(commands.Bank())
    hands.land(PIG_OUT)
    assert score(live) == ([0, 0], 1, 0)
    assert said(live) == "Pig Out! B to throw."


def test_a_bank_goes_ahead_when_it_was_no_throw(live, hands):
    hands.throw(SNOUTER)
    hands.begin()
    live.do(commands.Bank())
    Hands(live.table).tell(events.Dropped(0, 2))
    assert score(live) == ([10, 0], 1, 0)


def test_a_bank_does_not_wait_for_ever(live, hands, monkeypatch):
    hands.throw(SNOUTER)
    hands.begin()
    live.do(commands.Bank())
    monkeypatch.setattr("scorer.referee.referee.PATIENCE", 0)
    live.table.tick()
    assert score(live) == ([10, 0], 1, 0)


def test_many_taps_on_bank_bank_once(live, hands):
    hands.throw(SNOUTER)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(live.do, [commands.Bank(turn=0)] * 8))
    hands.throw(TROTTER)
    live.do(commands.Bank(turn=0))  # From a slow phone.
    assert score(live) == ([10, 0], 1, 5)


def test_the_pen_banks_and_is_harmless_with_nothing_to_bank(live, hands):
    hands.throw(SNOUTER)
    Hands(live.table).tell(events.Penned(0))
    Hands(live.table).tell(events.Penned(1))
    assert score(live) == ([10, 0], 1, 0)
    assert said(live) == "A banks 10, making 10. B to throw."


def test_what_happens_during_a_question_is_kept_in_order(live, hands):
    hands.throw(SNOUTER, UNSURE)
    hands.throw(TROTTER)
    live.do(commands.Bank(turn=0))
    hands.throw(RAZORBACK)
    assert score(live) == ([0, 0], 0, 0)
    assert [entry["text"] for entry in news(live)["waiting"]] == ["Trotter", "Bank", "Razorback"]
    assert news(live)["question"]["alternatives"][0]["name"] == "leaning_jowler"
    answer(live, Throw("leaning_jowler", "side_dot"))
    assert score(live) == ([20, 0], 1, 5)


def test_a_question_is_answered_once(live, hands):
    hands.throw(SNOUTER, UNSURE)
    hands.throw(TROTTER, UNSURE)
    reply = commands.Answer(question=news(live)["question"]["id"], throw=SNOUTER)
    live.do(reply)
    with pytest.raises(IllegalMoveError, match="settled already"):
        live.do(reply)
    assert news(live)["question"]["throw"]["name"] == "trotter"


@pytest.mark.parametrize("contact", [OINKER, PIGGYBACK])
def test_contact_is_confirmed_before_it_takes_effect(live, hands, contact):
    hands.throw(SNOUTER)
    hands.throw(contact)
    question = news(live)["question"]
    assert (question["kind"], question["gap_at"]) == ("confirm", (150, 95))
    assert score(live) == ([0, 0], 0, 10)
    answer(live, contact)
    assert score(live)[2] == 0


def test_confirming_can_be_turned_off_but_doubt_still_asks(live, hands):
    live.do(commands.SetOptions(confirm_contact=False))
    hands.throw(OINKER)
    assert score(live) == ([0, 0], 1, 0)
    hands.throw(OINKER, ("the pigs seem to touch",))
    assert news(live)["question"]["kind"] == "unsure"


def test_an_unread_throw_asks_with_a_replay(live, hands):
    hands.lose_one()
    question = news(live)["question"]
    assert live.table.replays[question["id"]]()[8:12] == b"WEBP"
    answer(live, None)
    assert live.table.game.version == 0
    hands.lose_one()
    answer(live, SNOUTER)
    assert score(live) == ([0, 0], 0, 10)


def test_a_toppled_pig_amends_the_same_throw(live, hands):
    hands.throw(TROTTER)
    hands.throw(SNOUTER)
    hands.topple(PIG_OUT)
    assert score(live) == ([0, 0], 1, 0)
    assert said(live).startswith("It toppled! Pig Out!")
    live.do(commands.Retrace(type="undo"))
    assert score(live) == ([0, 0], 0, 5)


def test_a_topple_after_the_bank_asks_first(live, hands):
    hands.throw(SNOUTER)
    live.do(commands.Bank())
    hands.topple(PIG_OUT)
    assert news(live)["question"]["kind"] == "toppled"
    answer(live, PIG_OUT)
    assert score(live) == ([0, 0], 1, 0)


def test_a_persons_correction_outranks_the_camera(live, hands):
    hands.throw(SNOUTER)
    live.do(commands.Correct(move=1, throw=TROTTER))
    assert said(live) == "Correction: Trotter, 5. A has 5 this turn."
    hands.topple(PIG_OUT)
    assert score(live) == ([0, 0], 0, 5)


def test_an_edit_that_upsets_later_moves_waits_to_be_confirmed(live, hands):
    hands.throw(SNOUTER)
    hands.throw(TROTTER)
    with pytest.raises(ConflictError) as conflict:
        live.do(commands.Correct(move=1, throw=PIG_OUT))
    assert "no longer counts" in conflict.value.conflict.consequences[0]
    assert score(live) == ([0, 0], 0, 15)
    live.do(commands.Correct(move=1, throw=PIG_OUT, confirmed=True))
    assert score(live) == ([0, 0], 1, 0)


def test_a_forgotten_bank_is_mended(live, hands):
    hands.throw(SNOUTER)
    hands.throw(TROTTER)
    live.do(commands.Mend(type="hand_over", move=2, confirmed=True))
    assert score(live) == ([10, 0], 1, 5)


@pytest.mark.parametrize("when", ["before", "rolling", "after", "during a question"])
def test_a_hog_call_reaches_the_throw_it_was_meant_for(live, hands, when):
    hands.throw(DOUBLE_TROTTER)
    live.do(commands.Bank())
    call = commands.Call(caller=0, throw=SNOUTER, late=when not in ("before", "rolling"))
    if when == "before":
        live.do(call)
    hands.begin()
    if when == "rolling":
        live.do(call)
    hands.land(SNOUTER, UNSURE if when == "during a question" else ())
    if call.late:
        live.do(call)
    if when == "during a question":
        answer(live, SNOUTER)
    assert score(live) == ([40, 0], 1, 10)


def test_undo_takes_back_what_is_waiting_first(live, hands):
    hands.throw(SNOUTER)
    hands.throw(OINKER)
    live.do(commands.Retrace(type="undo"))
    assert news(live)["question"] is None
    assert score(live) == ([0, 0], 0, 10)


def test_a_rematch_moves_the_start_on_by_one_seat(live, hands):
    hands.throw(PIGGYBACK)
    answer(live, PIGGYBACK)
    assert said(live) == "Piggyback! B wins!"
    hands.throw(SNOUTER)  # Fiddling with the pigs afterwards.
    live.do(commands.Rematch())
    live.do(commands.Rematch())
    assert score(live) == ([0, 0], 1, 0)
    assert live.table.store.ids() == [2, 1]


def test_a_restart_keeps_the_game_the_open_question_and_the_options(start, live, hands):
    live.do(commands.SetOptions(coach=True))
    hands.throw(SNOUTER)
    hands.throw(OINKER)
    live.do(commands.Bank())
    again = start()
    again.seat(live.table.game.setup)
    assert news(again)["options"]["coach"]
    assert news(again)["question"] == news(live)["question"]
    answer(again, TROTTER)
    assert score(again) == ([15, 0], 1, 0)


def test_other_names_start_another_game(start, live, hands):
    hands.throw(SNOUTER)
    again = start()
    again.seat(Setup(("C", "D")))
    assert again.table.store.ids(unfinished=True) == [2, 1]


def test_an_old_game_waits_to_be_resumed(start, live, hands, monkeypatch):
    hands.throw(SNOUTER)
    monkeypatch.setattr(desk, "SAME_SITTING", timedelta(seconds=-1))
    again = start()
    assert news(again)["game"] is None
    Hands(again.table).throw(TROTTER)
    again.do(commands.Resume(game=1))
    assert score(again) == ([0, 0], 0, 10)


def test_moves_from_another_program_appear(live, home):
    with GameStore.open(home) as store:
        store.load(1).apply(Thrown(SNOUTER))
        live.table.tick()
        assert score(live) == ([0, 0], 0, 10)
        store.delete(1)
        live.table.tick()
        assert news(live)["game"] is None


def test_a_throw_that_cannot_be_saved_waits_until_it_can(live, hands, monkeypatch):
    def full(*_):
        raise StorageError("the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(SavedGame, "apply", full)
        hands.throw(SNOUTER)
        assert said(live) == "Waiting to save the game: the disk is full."
    live.table.tick()
    assert score(live) == ([0, 0], 0, 10)
