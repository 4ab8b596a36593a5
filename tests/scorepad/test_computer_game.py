"""`swineherd game --computer`"""

import json

import pytest


@pytest.fixture(autouse=True)
def known_seed(monkeypatch):
    monkeypatch.setattr("secrets.randbits", lambda _: 1)


def test_its_whole_turn_is_played_before_the_state_is_printed(play):
    lines = "snouter side_dot\nbank\nundo\nbank\n"
    _, thrown, banked, undone, again = play(lines, "--players", "A", "--computer", "careful").states
    assert [one["name"] for one in banked["players"]] == ["A", "Careful Computer"]
    assert banked["current"] == "A"
    assert banked["players"][1]["total"] >= 15
    assert (undone, again) == (thrown, banked)
    assert play("", "--resume", "--players", "A", "--computer", "careful").states == [banked]
    assert play("", "--resume", "--computer", "bold").status == 2


def test_it_may_start_and_says_why_it_banks(run):
    game = "game", "--players", "A", "--computer", "careful", "--first", "careful computer"
    assert "because a careful player stops at 15" in run(*game).out
    opening, refused = run(*game, "--format", "json", typed="undo\n").states
    assert opening == refused
    assert opening["current"] == "A"


def test_statistics_of_an_exported_history_leave_its_throws_out(play, run, tmp_path):
    play("snouter side_dot\nbank\n", "--players", "A", "--computer", "careful")
    (tmp_path / "games.csv").write_text(run("history", "export").out)
    for source in (), (tmp_path / "games.csv",):
        assert json.loads(run("stats", *source, "--format", "json").out)["throws_counted"] == 1
