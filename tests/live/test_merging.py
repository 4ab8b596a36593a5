"""Two reports of one throw, from the camera, the pad or a photo."""

import pytest

from scorer.live import commands
from scorer.rules import InvalidMoveError
from tests.live.looking import answer, news, said, score
from tests.live.stand_ins import SNOUTER, TROTTER, jpeg, reading
from vision.reading import Reading

UNSURE = ("it is dark",)


def pick(live):
    """As the page aims a photo."""
    return commands.Aimed(latest_throw=news(live)["latest_throw"])


def send(live, seed=0, picked=None):
    live.photo(live.desk.expect_photo(picked or pick(live)), jpeg(seed))


def standing(live):
    question = news(live)["question"]
    return score(live)[2], question and question["kind"]


def test_one_photo_that_is_sent_twice_counts_once(live):
    send(live)
    send(live)
    assert standing(live) == (10, None)
    assert "in this game already" in said(live)


@pytest.mark.parametrize(("retaken", "then"), [(SNOUTER, (10, None)), (TROTTER, (0, "unsure"))])
def test_a_retake_settles_the_question_if_it_agrees(live, retaken, then):
    live.model.reader.reading = reading(SNOUTER, UNSURE)
    send(live)
    live.model.reader.reading = reading(retaken)
    send(live, 1)
    assert standing(live) == then
    if then[1]:
        answer(live, TROTTER)
        assert standing(live) == (5, "repeat")


@pytest.mark.parametrize("when", ["picked", "read"])
@pytest.mark.parametrize(("entered", "question"), [(SNOUTER, None), (TROTTER, "repeat")])
def test_a_throw_that_is_entered_while_its_photo_comes(live, when, entered, question):
    picked = pick(live)
    expected = live.desk.expect_photo(picked) if when == "read" else None
    live.do(commands.Enter(throw=entered))
    live.photo(expected or live.desk.expect_photo(picked), jpeg())
    assert standing(live) == (entered.points if when == "picked" else 10, question)


def test_undo_drops_the_photo_that_is_being_read(live, hands):
    hands.throw(TROTTER)
    live.do(commands.Bank())
    expected = live.desk.expect_photo(pick(live))
    live.do(commands.Retrace(type="undo"))
    live.photo(expected, jpeg())
    assert (score(live), said(live)) == (([5, 0], 1, 0), "The photo is dropped.")


def test_a_bank_does_not_pass_a_photo_that_is_refused_and_a_retake_mends_it(live, hands):
    hands.throw(TROTTER)
    expected, reader = live.desk.expect_photo(pick(live)), live.model.reader
    live.do(commands.Bank())
    reader.reading = Reading(())
    with pytest.raises(InvalidMoveError) as refusal:
        live.photo(expected, jpeg())
    live.desk.forget_photo(expected, str(refusal.value))
    assert standing(live) == (5, "unread")
    reader.reading = reading(SNOUTER)
    send(live, 1)
    assert score(live) == ([15, 0], 1, 0)


def test_pigs_that_still_lie_there_count_once_unless_the_player_insists(live, hands):
    hands.begin()
    hands.land(SNOUTER)
    live.do(commands.Enter(throw=SNOUTER))
    assert said(live) == "That is the Snouter that the camera saw, so it counts once."
    live.do(commands.Enter(throw=SNOUTER))
    assert standing(live) == (20, None)


def test_equal_throws_that_follow_each_other_all_count(live, hands):
    hands.throw(SNOUTER)
    live.do(commands.Enter(throw=SNOUTER))
    send(live)
    hands.throw(SNOUTER)
    send(live, 1)
    send(live, 2)
    assert standing(live) == (60, None)


def test_a_retake_that_comes_after_the_answer_counts_once(live, hands):
    hands.throw(SNOUTER, UNSURE)
    picked = pick(live), news(live)["question"]["id"]
    answer(live, SNOUTER)
    live.photo(live.desk.expect_photo(*picked), jpeg())
    assert standing(live) == (10, None)


def test_a_photo_after_a_bank_is_not_taken_for_the_throw_before_it_unasked(live, hands):
    hands.lose_one()
    live.do(commands.Bank())
    live.photo(live.desk.expect_photo(pick(live), news(live)["question"]["id"]), jpeg())
    assert standing(live) == (0, "unread")
    answer(live, TROTTER)
    assert (score(live), standing(live)) == (([5, 0], 1, 0), (0, "repeat"))
    answer(live, SNOUTER)
    assert score(live) == ([5, 0], 1, 10)
