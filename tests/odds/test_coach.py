import numpy as np
import pytest

from scorer.odds import advise, advise_scores, duel, race, winning_chances
from scorer.odds.cache import solved
from scorer.odds.coach import OddsError
from scorer.odds.dice import PIGS, Dice
from scorer.odds.simulation import simulate
from scorer.rules import Joined, Rules, Undone
from tests.rules.moves import (
    BANK,
    OUT,
    PIGGY,
    T1,
    T5,
    T20,
    T40,
    T60,
    game,
)


def first_bank(scores, rules=None):
    return next(n for n in range(200) if advise_scores(scores, n, rules).action == "bank")


def test_the_opening():
    advice = advise_scores([0, 0], 0)
    assert (round(advice.win_probability, 4), advice.exact) == (0.5302, True)
    assert advice.pig_out_probability == 1279 / 6000
    assert "Kern" in advice.basis
    assert first_bank([0, 0]) == 23


def test_the_same_solver_gives_the_published_value_of_the_dice_game():
    one_die = Dice(pig_out=1 / 6, oinker=0.0, gains=(2, 3, 4, 5, 6), chances=(1 / 6,) * 5)
    assert round(duel.solve(one_die, 100)[0, 0], 4) == 0.5306


def test_a_game_to_one_point_has_a_closed_form():
    scores = 4698 / 6000
    assert advise_scores([0, 0], 0, Rules(1)).win_probability == pytest.approx(1 / (2 - scores))


@pytest.mark.parametrize(
    ("mine", "theirs", "turn"), [(0, 0, 0), (40, 70, 12), (97, 99, 1), (80, 3, 9)]
)
def test_advice_satisfies_the_games_own_equations(mine, theirs, turn):
    def wins(mine, theirs, turn):
        return advise_scores([mine, theirs], turn).win_probability

    busts = PIGS.pig_out * (1 - wins(theirs, mine, 0)) + PIGS.oinker * (1 - wins(theirs, 0, 0))
    scores = sum(
        p * wins(mine, theirs, turn + n) for n, p in zip(PIGS.gains, PIGS.chances, strict=True)
    )
    advice = advise_scores([mine, theirs], turn)
    assert advice.if_throw == pytest.approx(busts + scores)
    assert advice.if_bank == (pytest.approx(1 - wins(theirs, mine + turn, 0)) if turn else None)


@pytest.mark.parametrize("others", [1, 3])
def test_it_takes_risks_when_behind_and_banks_a_win(others):
    assert (
        first_bank([60] + [0] * others)
        < first_bank([0] * (others + 1))
        < first_bank([0] + [80] * others)
    )
    for turn in 10, 5000:
        advice = advise_scores([90] + [99] * others, turn)
        assert (advice.action, advice.win_probability) == ("bank", 1)


@pytest.mark.parametrize(
    ("scores", "rules"),
    [
        ([0, 0, 0], Rules()),
        ([0, 0], Rules(hog_call=True)),
        ([0, 0], Rules(20, True)),
        ([0, 0], Rules(200)),
    ],
)
def test_an_approximation_says_so(scores, rules):
    advice = advise_scores(scores, 0, rules)
    assert not advice.exact
    assert "approximation" in advice.basis
    assert 0 < advice.win_probability - 1 / len(scores) < 0.1


def test_the_race_is_close_to_the_exact_game():
    table = solved(race.solve, PIGS, 100)
    guessed = np.stack([race.endings(table, [total])[:, 1] for total in range(100)])
    assert np.abs(guessed - solved(duel.solve, PIGS, 100)).mean() < 0.035


def test_on_the_last_turn_it_throws_until_ahead():
    assert first_bank([50, 110, 20], Rules(final_round=True)) in (60, 61)


def test_a_player_alone_gets_advice_but_no_chance_of_winning():
    advice = advise(game(T40, players="A").state)
    assert (advice.action, advice.win_probability) == ("bank", None)


def test_a_game_is_advised_in_order_of_play_without_those_who_are_out():
    state = game(T20, BANK, PIGGY, T5, players="ABC").state
    assert advise(state) == advise_scores([0, 20], 5)
    assert advise(game(PIGGY).state) is None
    assert advise(game(target=501).state) is None


@pytest.mark.parametrize(
    ("scores", "turn"), [([100, 0], 0), ([0, 100], 0), ([-1, 0], 0), ([0, 0], -1), ([], 0)]
)
def test_impossible_positions_are_refused(scores, turn):
    with pytest.raises(OddsError):
        advise_scores(scores, turn)


def test_a_solve_is_cached_and_a_damaged_cache_is_replaced(home):
    solves = []

    def solver(dice, target):
        solves.append(target)
        return duel.solve(dice, target)

    afresh = solved.__wrapped__
    table = afresh(solver, PIGS, 10)
    assert (afresh(solver, PIGS, 10) == table).all()
    assert len(solves) == 1
    (file,) = (home / "cache").iterdir()
    file.write_bytes(file.read_bytes()[:-8] + bytes(8))
    assert (afresh(solver, PIGS, 10) == table).all()
    assert len(solves) == 2


def test_the_chart_runs_from_the_opening_to_the_winner():
    chart = winning_chances(game(T1, Undone(), T20, BANK, T5, OUT, T60, T20, BANK))
    firsts = [moment.chances[0] for moment in chart.points]
    assert [moment.move for moment in chart.points] == [None, *range(3, 10)]
    assert (chart.exact, round(firsts[0], 4), firsts[-1]) == (True, 0.5302, 1)
    assert firsts[3] < firsts[2] == pytest.approx(firsts[4], abs=0.1)


def test_chances_add_up_through_joining_elimination_and_a_final_round():
    moves = T20, BANK, Joined("D"), PIGGY, T40, BANK, T5, BANK, T20, BANK
    chart = winning_chances(game(*moves, players="ABC", target=40, final_round=True))
    assert not chart.exact
    assert all(sum(moment.chances) == pytest.approx(1) for moment in chart.points)
    assert chart.points[-1].chances == (0.5, 0, 0.5, 0)


def test_the_coach_outplays_the_timid():
    match = simulate(3, bank_at=5, games=60, rules=Rules(50))
    assert match.share - match.margin > 1 / 3
