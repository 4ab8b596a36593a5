"""Returning players, sums, the story, and what the caller says and sounds."""

import pytest

from scorer.live import commands
from scorer.live.moves import ConflictError
from scorer.live.records import records_view
from scorer.live.story import story_view
from scorer.odds import winning_chances
from scorer.odds.story import story_of
from scorer.rules import (
    Banked,
    Game,
    IllegalMoveError,
    InvalidMoveError,
    Rules,
    Setup,
    Throw,
    Thrown,
)
from scorer.storage.roster import Roster
from tests.live.looking import news, said, score
from tests.live.stand_ins import PIG_OUT, SNOUTER, TROTTER

TWENTY, SIXTY = Throw("trotter", "trotter"), Throw("leaning_jowler", "leaning_jowler")


def enter(live, *moves):
    """None is a bank."""
    for move in moves:
        live.do(commands.Enter(throw=move) if move else commands.Bank())


def win(live, winner, loser, throw=TWENTY):
    live.do(commands.NewGame(players=(winner, loser), rules=Rules(target=20)))
    enter(live, throw, None)
    return live.table.game.id


def records(live):
    return {one["name"]: one for one in records_view(live.table.store)["players"]}


def test_a_name_keeps_its_looks_in_any_seat_and_after_a_restart(start):
    def looks():
        return {p["name"].lower(): (p["colour"], p["pig"]) for p in news(live)["game"]["players"]}

    live = start()
    live.do(commands.NewGame(players=("Ann", "Bob")))
    live.do(commands.SetProfile(name="Bob", colour=5, pig=7))
    first = looks()
    live = start()
    live.do(commands.NewGame(players=("Cy", "BOB", "ann")))
    assert looks() == first | {"cy": (1, 1)}
    live.do(commands.SetProfile(name="Ann", colour=5))
    assert len({colour for colour, _ in looks().values()}) == 3


def test_records_follow_merges_corrections_and_deleted_games(start):
    live = start()
    win(live, "Ann", "Bob")
    misspelt = win(live, "Anne", "Bob", SIXTY)
    win(live, "Bob", "Ann")
    live.do(commands.Merge(name="Anne", into="ann"))
    ann = records(live)["Ann"]
    assert (ann["wins"], ann["games"], ann["best_turn"], ann["spellings"]) == (2, 3, 60, ["Anne"])
    assert ann["rivals"] == [{"name": "Bob", "won": 2, "lost": 1}]
    assert ann["rarest"]["throw"]["points"] == 60

    live.do(commands.Correct(move=1, throw=TROTTER, confirmed=True))
    assert records(live)["Bob"]["rivals"] == [{"name": "Ann", "won": 0, "lost": 2}]
    live.do(commands.Merge(name="Anne", into=None))
    assert records(live)["Anne"]["wins"] == 1
    live.do(commands.DeleteGame(game=misspelt))
    assert records(live).keys() == {"Ann", "Bob"}
    assert records(live)["Ann"]["best_turn"] == 20
    assert Roster.of(live.table.store).profiles.keys() == {"ann", "bob"}


@pytest.mark.parametrize(
    ("other", "cause"), [("B", "each other"), ("Z", "nobody"), ("a", "already")]
)
def test_only_two_spellings_of_one_player_are_merged(live, other, cause):
    with pytest.raises(InvalidMoveError, match=cause):
        live.do(commands.Merge(name="A", into=other))


@pytest.mark.parametrize(
    ("total", "verdict"),
    [(30, "Yes! "), (29, "Nearly! "), (3, "Good try! "), (None, "")],
)
def test_a_sum_is_put_right_and_never_changes_the_score(live, total, verdict):
    enter(live, SNOUTER)
    live.do(commands.SetProfile(name="A", adds_up=True))
    enter(live, TWENTY)
    assert said(live) == "Double Trotter. What does 10 and 5 and 5 and 10 make?"
    asked, version = news(live)["sum"], live.table.game.version
    assert (asked["before"], asked["poses"], asked["bonus"]) == (10, [5, 5], 10)
    live.do(commands.AddUp(move=asked["move"], total=total))
    assert said(live) == f"{verdict}10 and 5 and 5 and 10 make 30."
    assert (news(live)["sum"], live.table.game.version) == (None, version)
    assert score(live) == ([0, 0], 0, 30)


def test_a_sum_holds_nothing_up_and_is_only_for_its_player(live):
    live.do(commands.SetProfile(name="A", adds_up=True))
    enter(live, SNOUTER, TROTTER)
    live.do(commands.AddUp(move=1, total=10))
    assert news(live)["sum"]["move"] == 2
    enter(live, None, SNOUTER)
    assert (news(live)["sum"], score(live)) == (None, ([15, 0], 1, 10))


def test_luck_and_choices_add_up_to_the_result():
    moves = [Thrown(TROTTER), Banked(), Thrown(TWENTY), Thrown(TWENTY), Thrown(PIG_OUT)]
    game = Game(Setup(("A", "B"), Rules(target=50)), [*moves, Thrown(SIXTY), Banked()])
    story, start = story_of(game), winning_chances(game).points[0].chances[0]
    a, b = story.fortunes.values()
    assert start + (a.luck - a.given_up) - (b.luck - b.given_up) == pytest.approx(1, abs=1e-5)
    assert (a.as_the_coach, a.choices, story.luckiest) == (1, 2, 0)
    view = story_view(game)
    assert view["lines"][0]["text"].startswith("A throws Double Leaning Jowler (60): A’s chance")
    assert [move["throw"]["points"] for move in view["best_throws"]] == [60, 20, 20]
    assert story_view(Game(Setup(("A",)), moves))["lines"] == []


def test_a_thrower_who_has_passed_the_pigs_may_call(live):
    enter(live, TWENTY)
    assert news(live)["passing_caller"] == 0
    with pytest.raises(IllegalMoveError, match="is throwing"):
        live.do(commands.Call(caller=0, throw=SNOUTER))
    live.do(commands.Call(caller=0, throw=SNOUTER, passed=True))
    enter(live, SIXTY)
    assert score(live) == ([0, 120], None, 0)
    assert "A called it wrong, and loses 20." in said(live)


def test_a_throw_that_a_pig_out_voids_is_not_put_back(live):
    enter(live, TROTTER, SNOUTER)
    live.do(commands.Correct(move=1, throw=PIG_OUT, confirmed=True))
    with pytest.raises(IllegalMoveError, match="because that turn had already ended"):
        live.do(commands.Correct(move=2, throw=SNOUTER))


def test_a_late_bank_is_moved_and_later_turns_stay_with_their_players(start):
    live = start()
    live.do(commands.NewGame(players=("A", "B", "C")))
    enter(live, SNOUTER, TROTTER, TROTTER, None, TWENTY, None, TWENTY, TWENTY, None)
    with pytest.raises(ConflictError) as asked:
        live.do(commands.Mend(type="hand_over", move=3))
    assert "B's total goes from 20 to 25." in asked.value.conflict.if_banked_late
    live.do(commands.Mend(type="hand_over", move=3, late_bank=True, confirmed=True))
    assert score(start()) == ([15, 25, 40], 0, 0)


def test_with_the_computer_seated_only_a_late_bank_can_be_moved(start, monkeypatch):
    monkeypatch.setattr("scorer.live.preferences.COMPUTER_PACE", 0)
    live = start()
    live.do(commands.NewGame(players=("A", "B"), rules=Rules(target=500), computer="careful"))
    enter(live, SNOUTER, TROTTER, None, TWENTY, None)
    live.do(commands.Mend(type="hand_over", move=2, confirmed=True))
    assert score(live)[0][:2] == [10, 25]
    with pytest.raises(IllegalMoveError, match="each other's throws"):
        live.do(commands.Mend(type="hand_over", move=4, confirmed=True))
