"""Seats at the live table, with scripted throws."""

import itertools
from contextlib import closing

import pytest

from scorer.live import commands
from scorer.live.demo import THINKING_TIME, DemoGame
from scorer.rules import IllegalMoveError, InvalidMoveError, Rules, Throw
from tests.live import stand_ins
from tests.live.stand_ins import PIG_OUT, SNOUTER, TROTTER, Hands
from tests.rules.moves import standing
from vision.watching import events
from vision.watching.settings import Region

NEAR, FAR, LEFT = (events.Direction(angle, 0.95) for angle in (180, 0, 270))
SIXTY = Throw("leaning_jowler", "leaning_jowler")


def news(live):
    return live.publisher.latest()["table"]


def said(live):
    return [callout["text"] for callout in news(live)["callouts"]]


def answer(live, player):
    question = news(live)["seats"]["question"]["id"]
    live.do(commands.NameThrower(question=question, player=player))


def test_a_throw_from_the_next_seat_banks_and_one_tap_takes_that_back(live, hands):
    hands.throw(SNOUTER, direction=NEAR)
    assert "If B throws from the same side" in news(live)["seats"]["notice"]
    hands.throw(TROTTER, direction=FAR)
    assert standing(live.table.game) == ([10, 0], "B", 5)
    assert "A banked 10. B is up." in said(live)
    seats = news(live)["seats"]
    assert [place["angle"] for place in seats["places"]] == [180, 0]

    bank = seats["passed"]["move"]
    live.do(commands.Mend(type="remove", move=bank, give_back=True, confirmed=True))
    assert standing(live.table.game) == ([0, 0], "A", 15)
    seats = news(live)["seats"]
    assert (seats["passed"], seats["places"][1]["angle"]) == (None, None)


@pytest.mark.parametrize("how", ["button", "pen", "button while they roll"])
def test_nothing_is_banked_twice(live, hands, how):
    hands.throw(SNOUTER, direction=NEAR)
    if how == "pen":
        Hands(live.table).tell(events.Penned(0))
    elif how == "button":
        live.do(commands.Bank())
    hands.begin()
    if how == "button while they roll":
        live.do(commands.Bank())
    hands.land(TROTTER, direction=FAR)
    assert standing(live.table.game) == ([10, 0], "B", 5)


@pytest.mark.parametrize(
    ("player", "result"),
    [(0, ([5, 0], "B", 10)), (1, ([0, 0], "B", 15)), (None, ([0, 0], "B", 10))],
)
def test_a_question_holds_up_later_throws_and_outlasts_a_restart(
    start, live, hands, player, result
):
    for _ in range(2):
        hands.throw(PIG_OUT, direction=NEAR)
        hands.throw(PIG_OUT, direction=FAR)
    hands.throw(PIG_OUT, direction=NEAR)
    hands.throw(TROTTER, direction=NEAR)
    hands.throw(SNOUTER, direction=FAR)
    assert said(live).count("Who threw that?") == 1
    live = start()
    question = news(live)["seats"]["question"]
    assert question["why"] == "That came from A's side, but B is up"
    assert [choice["means"] for choice in question["choices"]] == ["A new turn", "B is skipped"]
    answer(live, player)
    assert standing(live.table.game) == result
    with pytest.raises(IllegalMoveError):
        live.do(commands.NameThrower(question=question["id"], player=0))


def test_seats_that_are_alike_are_spoken_of_once_and_left_to_the_button(start, live, hands):
    hands.throw(TROTTER, direction=NEAR)
    live.do(commands.Bank())
    hands.throw(TROTTER, direction=NEAR)
    answer(live, 1)
    assert sum("cannot tell" in text for text in said(live)) == 1
    live = start()
    Hands(live.table).throw(TROTTER, direction=NEAR)
    assert standing(live.table.game) == ([5, 0], "B", 10)
    assert not any("cannot tell" in text for text in said(live))
    assert "Bank with the button" in news(live)["seats"]["notice"]


def test_a_winning_bank_is_offered_and_never_made_unasked(live, hands):
    hands.throw(SIXTY, direction=NEAR)
    assert not news(live)["seats"]["winning_bank"]
    hands.throw(SIXTY, direction=NEAR)
    assert news(live)["seats"]["winning_bank"]
    hands.throw(TROTTER, direction=FAR)
    assert news(live)["seats"]["question"]["choices"][1]["means"] == "A banked 120, the game ends"
    answer(live, 1)
    assert standing(live.table.game) == ([120, 0], None, 0)


def test_a_hog_call_goes_with_the_throw_that_it_was_shouted_at(live, hands):
    live.do(commands.NewGame(players=("A", "B", "C"), first=2, rules=Rules(hog_call=True)))
    hands.throw(SIXTY, direction=LEFT)
    hands.throw(SNOUTER, direction=NEAR)
    live.do(commands.Call(caller=2, throw=TROTTER))
    hands.throw(TROTTER, direction=FAR)
    assert standing(live.table.game) == ([10, 0, 70], "B", 5)


def test_dragged_names_are_kept_with_their_game(start, live):
    live.do(commands.PlaceSeat(player=0, angle=180))
    live.do(commands.PlaceSeat(player=1, angle=-90))
    with pytest.raises(InvalidMoveError):
        live.do(commands.PlaceSeat(player=7, angle=0))
    live = start()
    assert [place["angle"] for place in news(live)["seats"]["places"]] == [180, 270]
    live.do(commands.NewGame(players=("A", "B")))
    assert [place["angle"] for place in news(live)["seats"]["places"]] == [None, None]


def test_the_switch_turns_it_off_and_lets_a_question_go(live, hands):
    hands.throw(PIG_OUT, direction=NEAR)
    hands.throw(TROTTER, direction=NEAR)
    live.do(commands.SetOptions(hands_free=False))
    hands.throw(TROTTER, direction=FAR)
    assert standing(live.table.game) == ([0, 0], "B", 10)
    assert news(live)["seats"]["places"] == []


def test_the_switch_stays_off_for_a_rematch_and_a_new_game(live, hands):
    live.do(commands.SetOptions(hands_free=False))
    hands.throw(TROTTER)
    live.do(commands.Rematch())
    assert not news(live)["seats"]["on"]
    live.do(commands.NewGame(players=("C", "D")))
    assert not news(live)["seats"]["on"]


def test_the_demo_names_a_thrower_itself_and_marks_its_pen_only_for_the_win(tmp_path):
    pen, ticks = Region(0, 0, 0.3, 0.3), itertools.count(step=THINKING_TIME / 8)
    video = stand_ins.video(tmp_path / "pigs.avi", frames=200)
    with closing(DemoGame(stand_ins.eyes(), video, pen, clock=lambda: next(ticks))) as live:
        live.do(commands.NewGame(players=("A", "B")))
        live.greet()
        hands = Hands(live.table)
        hands.throw(PIG_OUT, direction=NEAR)
        hands.throw(SIXTY, direction=NEAR)
        assert news(live)["seats"]["question"]
        for _ in range(20):
            live.step()
        assert standing(live.table.game) == ([0, 0], "B", 60)
        assert live.camera.settings.pen is None
        hands.throw(SIXTY, direction=NEAR)
        live.step()
        assert live.camera.settings.pen == pen


def test_a_question_about_seats_goes_away_when_the_next_throw_settles_it(live, hands):
    for side in NEAR, FAR, NEAR:
        hands.throw(TROTTER, direction=side)
    hands.throw(SNOUTER, direction=events.Direction(180, 0.4))
    assert news(live)["seats"]["question"]
    hands.throw(TROTTER, direction=NEAR)
    assert news(live)["seats"]["question"] is None
    assert standing(live.table.game) == ([5, 5], "A", 20)
