import re
from contextlib import closing

import pytest
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from scorer.live.game import LiveGame
from scorer.teaching.service import TrainingService
from scorer.web.app import create_app
from scorer.web.guard import JSON_LIMIT, PICTURE_LIMIT, Access, Guard
from tests.live import stand_ins

SECRET = "a-secret-of-enough-letters"
SOCKETS = ["/api/events", "/api/camera/video"]
NEW_GAME = {"type": "new_game", "players": ["A"]}


@pytest.fixture
def app(home):
    """Requests to it go through no socket at all."""
    with closing(LiveGame(stand_ins.eyes(), home, "none")) as live:
        yield create_app(live, TrainingService(live))


def client(app, secret=None):
    return TestClient(Guard(app, Access(secret, frozenset({"den"}))), "http://127.0.0.1:7447")


def connect(web, path, **more):
    return web.websocket_connect(f"ws://127.0.0.1:7447{path}", **more)


def test_every_route_needs_the_secret(app):
    paths = {re.sub(r"{\w+}", "1", path): how for path, how in app.openapi()["paths"].items()}
    paths["/static/js/main.js"] = paths["/nowhere"] = ["get"]
    assert {"/", "/api/camera/frame", "/api/commands"} < set(paths)
    web = client(app, SECRET)
    for path, methods in paths.items():
        for method in methods:
            for query in ("", "?key=wrong", "?key=é"):
                assert web.request(method, path + query).status_code == 401, path
    for path in SOCKETS:
        with pytest.raises(WebSocketDisconnect), connect(web, path):
            pass


def test_the_secret_is_given_once_and_then_kept_in_a_cookie(app):
    web = client(app, SECRET)
    assert web.get("/api/state", headers={"authorization": f"Bearer {SECRET}"}).is_success
    assert "HttpOnly" in web.get(f"/?key={SECRET}").headers["set-cookie"]
    with connect(web, "/api/events") as socket:
        assert "table" in socket.receive_json()


@pytest.mark.parametrize(
    ("host", "alone", "invited"),
    [
        ("localhost:7447", 200, 200),
        ("[::1]:7447", 200, 200),
        ("den:7447", 403, 200),
        ("192.0.2.7:7447", 403, 200),
        ("pigs.invalid", 403, 403),
        ("localhost.pigs.invalid", 403, 403),
        ("[", 403, 403),
    ],
)
def test_only_this_computers_names_are_answered(app, host, alone, invited):
    for secret, status in ((None, alone), (SECRET, invited)):
        assert (
            client(app, secret).get(f"/?key={SECRET}", headers={"host": host}).status_code == status
        )


@pytest.mark.parametrize("origin", ["http://pigs.invalid", "http://127.0.0.1:7448", "null"])
def test_other_sites_can_neither_play_nor_watch(app, origin):
    web, headers = client(app), {"origin": origin}
    assert web.post("/api/commands", json=NEW_GAME, headers=headers).status_code == 403
    for path in SOCKETS:
        with pytest.raises(WebSocketDisconnect), connect(web, path, headers=headers):
            pass
    assert web.get("/api/games").json()["total"] == 0


def test_large_uploads_are_refused_whether_or_not_they_say_their_size(app):
    web = client(app)
    declared = {"content-type": "image/jpeg", "content-length": str(PICTURE_LIMIT + 1)}
    assert "32 MB" in web.post("/api/photo", content=b"", headers=declared).json()["error"]
    chunks = iter([b" " * JSON_LIMIT, b"{}"])
    assert web.post("/api/commands", content=chunks).status_code == 413


def test_the_page_may_load_nothing_from_elsewhere(app):
    assert "default-src 'self'" in client(app).get("/").headers["content-security-policy"]
