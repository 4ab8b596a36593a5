"""The computer opponent, at a table whose clock the test turns."""

from collections import Counter
from types import SimpleNamespace

import pytest
from scipy.stats import chisquare

from scorer.odds import advise, game_stats
from scorer.referee import Halt, Table, computer
from scorer.referee.table import Switches
from scorer.rules import (
    Banked,
    Called,
    Corrected,
    Game,
    HandedOver,
    IllegalMoveError,
    InvalidMoveError,
    Left,
    Redone,
    Removed,
    Rules,
    Setup,
    Style,
    Throw,
    Thrown,
    ThrowName,
    Undone,
)
from scorer.stats import published
from scorer.storage import GameStore
from tests.live.stand_ins import PIG_OUT, SNOUTER, TROTTER, Hands
from vision.watching.events import Direction

NEAR, FAR = Direction(180, 0.95), Direction(0, 0.95)


def seated(players=("A",), style=Style.CAREFUL, seed=1, **rules):
    store, clock = GameStore.in_memory(), SimpleNamespace(now=1000.0)
    table = Table(store, lambda: Switches(pace=2), lambda: clock.now)
    table.seat(game := store.create(Setup(players, Rules(**rules)).against(style, seed)))

    def play(*events):
        for event in events:
            with table.acting():
                table.playing.play(event)

    def wait(seconds=2):
        clock.now += seconds
        table.tick()

    def finish():
        while table.game.state.computer_is_up:
            wait()
        return [step.move for step in table.game.steps if step.is_computers_throw]

    return SimpleNamespace(**locals())


def test_it_throws_by_the_published_odds():
    setups = (Setup(("A",)).against(Style.BOLD, seed) for seed in range(6000))
    names = Counter(computer.next_move(Game(setup)).throw.name for setup in setups)
    common = [name for name, count in published.THROWS.items() if count > 20]
    seen, expected = ([counts[name] for name in common] for counts in (names, published.THROWS))
    assert chisquare(seen, [count * sum(seen) / sum(expected) for count in expected]).pvalue > 0.01
    assert names[ThrowName.PIGGYBACK] == 0


def test_it_moves_at_a_pace_and_rests_during_a_pause():
    at = seated()
    at.play(Thrown(PIG_OUT))
    at.wait(1)
    assert at.game.version == 1
    at.wait(1)
    assert at.game.version == 2
    at.table.hold("somebody", Halt.PAUSED)
    at.wait(60)
    assert at.game.version == 2


def test_neither_undo_nor_a_restart_rolls_its_throws_again():
    at = seated()
    at.play(Thrown(SNOUTER), Banked())
    thrown, after = at.finish(), at.game.state
    assert len(thrown) > 1
    at.play(Undone())
    assert (at.game.state.current, at.game.state.turn_points) == (0, 10)
    at.play(Redone())
    assert at.game.state == after
    at.play(Undone(), Thrown(TROTTER), Banked())
    at.wait()
    at.table.seat(at.store.load(at.game.id))
    assert at.finish() == thrown


@pytest.mark.parametrize("style", Style)
@pytest.mark.parametrize("final_round", [False, True])
def test_each_style_banks_by_its_rule_and_says_why(style, final_round):
    banks = []
    for seed in range(4):
        at = seated(style=style, seed=seed, target=60, final_round=final_round)
        while not at.game.state.over:
            at.play(Thrown(TROTTER), Banked())
            at.finish()
        for step in (step for step in at.game.steps if step.player == 1):
            state, is_bank = step.before, isinstance(step.move, Banked)
            held = state.players[1].total + state.turn_points
            if style is Style.PERFECT:
                assert is_bank == (advise(state).action == "bank")
            elif state.owed is None:
                enough = {Style.CAREFUL: 15, Style.BOLD: 30}[style]
                assert is_bank == (state.turn_points >= enough or held >= 60)
            banks += [step.move.because] * is_bank if is_bank else []
    assert banks
    assert all(banks)


def test_the_cameras_throws_wait_for_it_and_go_to_the_next_player():
    at = seated(("A", "B"))
    hands = Hands(at.table)
    hands.throw(PIG_OUT, direction=NEAR)
    hands.throw(SNOUTER, direction=FAR)
    hands.throw(TROTTER, direction=NEAR)  # B has passed the pigs to A, over the computer's head.
    state = at.game.state
    assert (state.computer_is_up, state.players[1].total, at.table.question) == (True, 10, None)
    assert at.finish()
    assert (at.game.state.current, at.game.state.turn_points) == (0, 5)
    assert at.table.playing.seating.angles().keys() == {0, 1}


def test_nobody_plays_for_it_or_changes_its_moves():
    at = seated(hog_call=True)
    at.play(Thrown(SNOUTER), Thrown(TROTTER), Banked())
    at.wait()
    with pytest.raises(IllegalMoveError, match="banks for itself"):
        at.play(Banked())
    at.finish()
    for edit in Corrected(4, PIG_OUT), Removed(4), HandedOver(2), Called(1, TROTTER), Left(0):
        with pytest.raises(IllegalMoveError):
            at.play(edit)
    at.play(Corrected(1, Throw("trotter", "trotter")))
    assert at.game.state.players[0].total == 25


def test_its_throws_are_no_real_pigs():
    at = seated()
    at.play(Thrown(SNOUTER), Banked())
    assert at.finish()
    stats = game_stats([at.game]).as_json()
    assert (stats["throws_counted"], [one["name"] for one in stats["players"]]) == (1, ["A"])


def test_the_perfect_computer_is_refused_a_target_that_the_coach_cannot_work_out():
    with pytest.raises(InvalidMoveError, match="500 at most"):
        seated(style=Style.PERFECT, target=501)
