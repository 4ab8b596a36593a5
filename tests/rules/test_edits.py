import pytest

from scorer.rules import (
    Corrected,
    HandedOver,
    IllegalMoveError,
    Inserted,
    InvalidMoveError,
    Redone,
    Removed,
    Thrown,
    Undone,
    turns,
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


def test_undo_and_redo_reach_past_an_elimination_and_a_win():
    played = game(PIGGY, T60, T40, BANK, players="ABC")
    won = played.state
    for _ in range(4):
        played.apply(Undone())
    assert played.state == game(players="ABC").state
    for _ in range(4):
        played.apply(Redone())
    assert (played.state, len(played.log)) == (won, 12)


def test_a_new_move_ends_what_could_be_redone():
    with pytest.raises(IllegalMoveError, match="nothing to redo"):
        game(T5, Undone(), T1, Redone())


def test_a_plain_correction_upsets_nothing():
    played = game(T5, BANK, T10, BANK)
    change = played.apply(Corrected(1, T15.throw))
    assert not change.conflicts
    assert change.consequences == ("A's total goes from 5 to 15.",)
    assert played.log[0] == T5


def test_a_throw_that_was_really_a_pig_out_voids_the_rest_of_its_turn_only():
    played = game(T1, T5, BANK, T10, BANK)
    change = played.preview(Corrected(1, OUT.throw))
    assert change.conflicts
    assert "Move 2 (A throws Trotter (5)) no longer counts" in change.consequences[0]
    assert standing(played) == ([6, 10], "A", 0)
    played.apply(change.event)
    assert standing(played) == ([0, 10], "A", 0)
    played.apply(Corrected(1, T1.throw))
    assert standing(played) == ([6, 10], "A", 0)


def test_a_pig_out_that_really_scored_implies_a_bank():
    played = game(T5, OUT, T10)
    assert played.apply(Corrected(2, T1.throw)).conflicts
    assert standing(played) == ([6, 0], "B", 10)


def test_a_forgotten_bank_is_one_operation_and_one_undo():
    played = game(T5, T10, OUT, T20, BANK, T1, players="ABC")
    played.apply(HandedOver(2))
    assert standing(played) == ([5, 0, 20], "A", 1)
    played.apply(Undone())
    assert standing(played) == ([0, 20, 0], "C", 1)


def test_a_forgotten_bank_can_take_back_a_win():
    played = game(T60, T40, BANK, HandedOver(2))
    assert standing(played) == ([60, 40], "A", 0)


def test_a_correction_can_bring_the_win_forward():
    played = game(T60, T20, BANK, T5, BANK)
    assert played.apply(Corrected(2, T40.throw)).voids
    assert (standing(played)[0], winners(played)) == ([100, 0], "A")


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (Removed(2), ([5, 20], "A", 1)),
        (Removed(3), ([0, 20], "A", 1)),
        (Inserted(3, T40), ([55, 20], "A", 1)),
        (Inserted(2, BANK), ([5, 20], "A", 1)),
        (Inserted(2, OUT, reassign=True), ([20, 10], "B", 1)),
    ],
)
def test_removing_and_inserting(edit, expected):
    assert standing(game(T5, T10, BANK, T20, BANK, T1, edit)) == expected


def test_striking_out_a_bank_conflicts_only_if_its_points_are_lost():
    assert not game(T5, BANK).preview(Removed(2)).conflicts
    change = game(T5, BANK, T10).preview(Removed(2))
    assert change.conflicts
    assert change.explain(numbered=False)[0] == (
        "“A banks 5” is struck out, so those points are lost."
    )


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ((), ([0, 0, 0], "A", 5)),
        ((T10, T1), ([0, 0, 0], "A", 16)),
        ((T10, BANK, T20), ([15, 0, 0], "B", 20)),
        ((OUT, T20, BANK), ([0, 20, 0], "C", 0)),
    ],
)
def test_a_mistaken_bank_gives_the_turn_back(later, expected):
    played = game(T5, BANK, *later, Removed(2, give_back=True), players="ABC")
    assert standing(played) == expected
    played.apply(Corrected(1, T5.throw))  # Playing it all again changes nothing.
    assert standing(played) == expected


def test_an_edit_leaves_alone_what_follows_a_pig_out():
    played = game(T5, OUT, T10, BANK, T1)
    later = played.steps[-1]
    played.apply(Corrected(1, T20.throw))
    assert played.steps[-1] is later


def test_a_throw_that_lands_after_its_players_bank_goes_before_it():
    assert standing(game(T5, BANK, Thrown(T10.throw, player=0))) == ([15, 0], "B", 0)


@pytest.mark.parametrize(
    "edit",
    [
        Corrected(9, T1.throw),
        Corrected(2, T1.throw),
        HandedOver(2),
        Inserted(1, BANK),
        Removed(1, give_back=True),
    ],
)
def test_impossible_edits_are_refused(edit):
    with pytest.raises((IllegalMoveError, InvalidMoveError)):
        game(T5, BANK, edit)


def test_the_scorepad_has_a_row_a_turn():
    rows = turns(game(T5, T10, BANK, T1, OUT, T5, OINK, T20).steps)
    assert [(row.player, row.ending, row.points, row.total) for row in rows] == [
        (0, "banked", 15, 15),
        (1, "pig_out", 0, 0),
        (0, "oinker", 0, 0),
        (1, "open", 20, 0),
    ]
