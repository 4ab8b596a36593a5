"""The routes that take a batch's files and keep them."""

from contextlib import closing, contextmanager

import pytest
from starlette.testclient import TestClient

from scorer.live.game import LiveGame
from scorer.teaching.service import TrainingService
from scorer.web.app import create_app
from tests.cameras.waiting import until
from tests.live import stand_ins
from tests.painted import ColourReader, paint, use_reader
from tests.stats.test_class_folder import results, tally
from tests.stats.test_tallies import RED


@contextmanager
def serving(home, client="127.0.0.1"):
    with closing(LiveGame(stand_ins.eyes(), home, "none")) as live:
        yield TestClient(create_app(live, TrainingService(live)), client=(client, 1))


@pytest.fixture
def web(home):
    with serving(home) as web:
        yield web


def send(web, files):
    route = f"/api/batches/{web.post('/api/batches', json={'name': '7a'}).json()['id']}"
    for path, content in files:
        web.put(f"{route}/files", params={"path": path}, content=content).raise_for_status()
    return route


def pigs(web, route):
    until(lambda: web.get(route).json()["state"] != "reading", 60)
    return web.get(f"{route}/report").json()["pigs_counted"]


def test_a_batch_and_its_choices_outlast_a_restart(home):
    with serving(home) as web:
        route = send(web, [("Red/t.csv", tally(RED)), ("Red/results.jsonl", results(RED))])
        assert pigs(web, route) == 100
        web.put(f"{route}/choices", json={"group": "Red", "choice": "both"}).raise_for_status()
    with serving(home) as web:
        assert [one["name"] for one in web.get("/api/batches").json()["batches"]] == ["7a"]
        assert pigs(web, route) == 200
        web.delete(route).raise_for_status()
        assert (web.get(route).status_code, [*(home / "batches").iterdir()]) == (404, [])


def test_a_guest_is_not_shown_other_peoples_batches(home):
    with serving(home, "192.0.2.7") as web:
        assert pigs(web, send(web, [("t.csv", tally(RED))])) == 100
        assert web.get("/api/batches").json()["batches"] == []


@pytest.mark.parametrize("path", ["../../t.csv", "/t.csv", "..\\..\\t.csv", "C:/t.csv", "nul.csv"])
def test_a_file_stays_in_its_batch(web, home, path):
    route = send(web, [(path, tally(RED))])
    [file] = home.parent.glob(f"{home.name}/**/*.csv")
    assert file.is_relative_to(home / "batches" / route.rpartition("/")[2] / "files")


def test_two_photos_of_one_name_both_count_and_one_sent_again_does_not(web, tmp_path, monkeypatch):
    use_reader(monkeypatch, ColourReader())
    one, other = (
        paint(tmp_path / f"{pose}.jpg", pose, pose).read_bytes() for pose in ("trotter", "snouter")
    )
    route = send(web, [("IMG_1.jpg", content) for content in (one, other, one, other)])
    assert pigs(web, route) == 4
    assert len(web.get(route).json()["photos"]) == 2


def test_a_file_past_the_limit_is_refused_and_the_rest_stay(web, monkeypatch):
    monkeypatch.setattr("scorer.batches.service.MOST_FILES", 1)
    route = send(web, [("t.csv", tally(RED))])
    refusal = web.put(f"{route}/files?path=more.csv", content=tally(RED))
    assert (refusal.is_client_error, "at most" in refusal.json()["error"]) == (True, True)
    assert pigs(web, route) == 100


def test_the_blank_sheet_shows_every_pose(web):
    assert web.get("/api/tally-sheet").text.count("<img") >= 6
    assert web.get("/api/tally-sheet?format=xlsx").content.startswith(b"PK")
