"""The commands that look back at games, and the coach's."""

import csv
import io
import json
from collections import Counter
from pathlib import Path

import pytest


@pytest.fixture
def played(play):
    play("jj\nss\nbank\n", "--players", "=1+1,Zoë")
    play("ts\nbank\ntt\nundo\npo\n")


def rows(text):
    return list(csv.DictReader(io.StringIO(text.lstrip("\ufeff"))))


def test_list_show_and_resume(played, run):
    assert [game["id"] for game in json.loads(run("history", "--format", "json").out)] == [2, 1]
    assert "=1+1 wins!" in run("history", "list").out
    shown = run("history", "show", 2, "--chances").out
    assert "[1] Trotter + Snouter 15  [2] bank" in shown
    assert "Double Trotter" not in shown
    assert "53%" in shown
    resumed = run("history", "resume", 1, "--format", "json", typed="undo\n")
    assert resumed.standing == ([0, 0], "=1+1", 100)
    assert "no game 9" in run("history", "show", 9).err


def test_export(played, run, tmp_path):
    table = rows(run("history", "export").out)
    assert [row["player"] for row in table] == ["'=1+1"] * 3 + ["A", "A", "B"]
    assert [row["total"] for row in table] == ["0", "0", "100", "0", "15", "0"]
    run("history", "export", 2, "--out", tmp_path / "game.json")
    log = json.loads((tmp_path / "game.json").read_text())["log"]
    assert [event["kind"] for event in log] == ["thrown", "banked", "thrown", "undone", "thrown"]


@pytest.mark.parametrize(
    ("options", "typed", "left"), [((), "", 2), ((), "n\n", 2), ((), "y\n", 1), (("--yes",), "", 1)]
)
def test_deleting_takes_a_yes(played, run, options, typed, left):
    run("history", "delete", 1, *options, typed=typed)
    assert len(json.loads(run("history", "--format", "json").out)) == left


@pytest.mark.parametrize(
    ("options", "throws"), [((), 4), (("--game", 2), 2), (("--player", "b"), 1)]
)
def test_stats_of_games(played, run, options, throws):
    assert json.loads(run("stats", *options, "--format", "json").out)["throws_counted"] == throws
    assert f"Throws counted: {throws}." in run("stats", *options).out


def test_stats_as_csv(played, run):
    table = {(row["kind"], row["name"]): row for row in rows(run("stats", "--format", "csv").out)}
    assert table["pose", "snouter"]["count"] == "3"
    assert table["player", "'=1+1"]["wins"] == "1"


def test_stats_of_scored_photos_from_a_pipe(run):
    typed = '{"status": "scored", "contact": "touching"}\n{"status": "unsure"}\n'
    assert "Records left out: 1 (1 unsure)." in run("stats", "-", typed=typed).out


def test_advise(run):
    advice = json.loads(run("advise", "--scores", "0,0", "--turn", 23, "--format", "json").out)
    assert (advice["action"], advice["exact"]) == ("bank", True)
    assert "approximation" in run("advise", "--scores", "0, 5, 9", "--turn", 4).out
    for scores in "5", "a,b", "-1,0", "100,0", "1.5,2":
        assert run("advise", f"--scores={scores}", "--turn", 0).status == 2


FIRST_RELEASE = Path(__file__).parent / "first_release"


@pytest.fixture
def hog_call(play):
    """One call is right and costs a thrower who has nothing; one is wrong; then an Oinker."""
    typed = (FIRST_RELEASE / "hog_call.txt").read_text()
    play(typed, "--players", "A,B", "--hog-call", "--target", 200)


def test_the_rows_of_a_hog_call_game_add_up(hog_call, run):
    totals, calls = Counter(), []
    for row in rows(run("history", "export").out):
        totals[row["player"]] += int(row["change"])
        assert totals[row["player"]] == int(row["total"])
        if row["call"]:
            totals[row["called_by"]] += int(row["caller_change"])
            assert totals[row["called_by"]] == int(row["caller_total"])
            calls.append((row["call"], row["call_points"]))
    assert calls == [("right", "10"), ("wrong", "80")]
    assert totals == {"A": 0, "B": 125}


def holds(new, old):
    if isinstance(old, dict):
        return all(holds(new[key], old[key]) for key in old.keys() - {"time", "started", "updated"})
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_exports_still_hold_all_that_the_first_release_wrote(hog_call, run):
    old, new = rows((FIRST_RELEASE / "export.csv").read_text()), rows(run("history", "export").out)
    assert holds(new, old)
    assert list(new[0])[: len(old[0])] == list(old[0])
    old = json.loads((FIRST_RELEASE / "export.json").read_text())
    assert holds(json.loads(run("history", "export", 1, "--format", "json").out), old)
