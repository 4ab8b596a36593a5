import json
from contextlib import closing
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from scorer.live import commands
from scorer.live.game import LiveGame
from scorer.teaching.service import TrainingService
from scorer.web.app import create_app
from tests.live import stand_ins
from tests.live.stand_ins import SNOUTER, Hands, jpeg
from vision.reading import Reading

DOC = (Path(__file__).parents[2] / "docs" / "reference" / "http-api.md").read_text("utf-8")
TROTTER = {"first": "trotter", "second": "side_dot"}


@pytest.fixture
def live(home):
    with closing(LiveGame(stand_ins.eyes(), home, "browser")) as live:
        live.do(commands.NewGame(players=("=A1", "B")))
        yield live


@pytest.fixture
def web(live):
    return TestClient(create_app(live, TrainingService(live)))


def send(web, kind, **fields):
    return web.post("/api/commands", json={"type": kind, **fields})


def test_the_socket_gives_everything_and_then_what_changed(web):
    with web.websocket_connect("/api/events") as socket:
        assert set(socket.receive_json()) == {
            "server",
            "table",
            "camera",
            "training",
            "practice",
            "recording",
        }
        reply = send(web, "throw", throw=TROTTER).json()
        assert socket.receive_json() == {"table": reply["table"]}
    assert reply["table"]["game"]["turn_points"] == 5


@pytest.mark.parametrize(
    ("body", "status", "why"),
    [
        (b"", 422, "JSON"),
        (b"\xff\xfe", 422, "JSON"),
        (b"[" * 5000, 422, "JSON"),
        ({"type": "oink"}, 422, "oink"),
        ({"type": "bank", "tun": 0}, 422, "tun"),
        ({"type": "bank"}, 409, "has not thrown"),
        ({"type": "undo"}, 409, "nothing to undo"),
        ({"type": "throw", "throw": {"first": "flying"}}, 422, "first"),
        ({"type": "throw", "throw": {"first": "trotter"}}, 422, "a pose each"),
        ({"type": "new_game", "players": []}, 422, "at least one"),
        ({"type": "new_game", "players": ["A", "a"]}, 422, "two players"),
        ({"type": "new_game", "players": ["A"], "rules": {"target": 0}}, 422, "target"),
        ({"type": "correct", "move": 9, "throw": TROTTER}, 422, "no move 9"),
        ({"type": "call", "caller": 7, "throw": TROTTER}, 422, "no player"),
        ({"type": "resume", "game": 99}, 404, "no game 99"),
        ({"type": "mark", "pen": {"left": 1, "top": 0, "right": 0, "bottom": 1}}, 422, "region"),
    ],
)
def test_a_bad_command_is_explained_and_changes_nothing(web, body, status, why):
    before = web.get("/api/state").json()["table"]["game"]
    content = body if isinstance(body, bytes) else json.dumps(body)
    reply = web.post("/api/commands", content=content)
    assert (reply.status_code, why in reply.json()["error"]) == (status, True), reply.text
    assert web.get("/api/state").json()["table"]["game"] == before


def test_a_photo_is_played_and_its_picture_kept(web):
    last = web.post("/api/photo", content=jpeg()).json()["table"]["game"]["last_throw"]
    assert (last["throw"]["name"], last["origin"]) == ("snouter", "photo")
    assert web.get(last["picture"]).content.startswith(b"\xff\xd8")
    assert web.get("/api/games/1/moves/1").json()["alternatives"][0]["name"] == "leaning_jowler"


def test_a_photo_that_is_no_throw_is_refused(web, live):
    for content in (b"", b"pigs", jpeg()[:700]):
        assert web.post("/api/photo", content=content).status_code == 422
    live.model.reader.reading = Reading(stand_ins.reading(SNOUTER).pigs[:1])
    assert "only one pig" in web.post("/api/photo", content=jpeg()).json()["error"]
    assert live.table.game.version == 0


def test_frames_go_in_and_come_out_as_video(web, live):
    assert web.get("/api/camera/frame").status_code == 404
    assert web.post("/api/camera/frame?device=a", content=b"pigs").status_code == 422
    assert web.post("/api/camera/frame?device=a&time=1", content=jpeg()).status_code == 204
    assert web.post("/api/camera/frame?device=b", content=jpeg()).status_code == 409
    live.step()
    with web.websocket_connect("/api/camera/video") as socket:
        socket.send_text("640")
        assert socket.receive_bytes() == web.get("/api/camera/frame").content


def test_history_and_statistics_leave_out_undone_throws(web, live):
    Hands(live.table).throw(SNOUTER)
    send(web, "throw", throw=TROTTER)
    send(web, "undo")
    send(web, "bank")
    assert web.get("/api/games").json()["games"][0]["players"][0]["total"] == 10
    assert web.get("/api/stats?game=1&player==A1").json()["throws_counted"] == 1
    assert web.get("/api/stats?player=Nobody").status_code == 422
    for path in ("/api/stats?format=csv", "/api/games/1/export?format=csv"):
        assert "'=A1" in web.get(path).text
    send(web, "delete_game", game=1)
    assert web.get("/api/games/1").status_code == 404
    assert web.get("/api/state").json()["table"]["game"] is None


def test_a_damaged_example_is_named_without_a_command_and_can_be_binned(live, web):
    live.examples.folder.mkdir(exist_ok=True)
    (live.examples.folder / "0123456789ab.json").write_text("{")
    school = web.get("/api/school").json()
    assert school["problems"] == ["example 0123456789ab is damaged"]
    assert school["unreadable"] == ["0123456789ab"]
    assert web.delete("/api/examples/0123456789ab").status_code == 204
    assert web.get("/api/school").json()["problems"] == []
