"""A client of the first release gets all that it got then, its history exports included.

`first_release_api.jsonl` is a conversation with that release's server, over the games that it
stored in `tests/live/first_release`. Most replies to commands are cut down to the score.
"""

import json
import shutil
from contextlib import closing
from pathlib import Path

from starlette.testclient import TestClient

from scorer.live.game import LiveGame
from scorer.teaching.service import TrainingService
from scorer.web.app import create_app
from tests.live import stand_ins
from tests.live.test_durability import FIRST_RELEASE

CONVERSATION = Path(__file__).with_name("first_release_api.jsonl")
SENTENCES = {"error", "consequences", "if_reassigned", "callouts", "verdict", "text", "hint"}
SENTENCES |= {"title"}
OF_THE_RUN = {"run", "serial", "started", "saved", "picture", "missing_extra"}
OF_THE_MOMENT = "question.id", "camera.state", "camera.message"


def differences(was, now, where):
    """What was there and is now missing or changed. New fields and columns are welcome."""
    key = where.rpartition(".")[2]
    if key in SENTENCES | OF_THE_RUN or where.endswith(OF_THE_MOMENT):
        if None not in (was, now) and type(was) is not type(now):
            yield f"{where} was {was!r}, and is {now!r}"
    elif isinstance(was, dict) and isinstance(now, dict):
        for name, value in was.items():
            if name in now:
                yield from differences(value, now[name], f"{where}.{name}")
            else:
                yield f"{where}.{name} is gone"
    elif isinstance(was, list) and isinstance(now, list) and len(was) == len(now):
        for n, pair in enumerate(zip(was, now, strict=True)):
            yield from differences(*pair, f"{where}[{n}]")
    elif where.endswith("=csv"):
        rows = [f"{row}," for row in now.splitlines()]
        for old in was.splitlines():
            if not any(row.startswith(f"{old},") for row in rows):
                yield f"{where} lacks {old}"
    elif was != now:
        yield f"{where} was {was!r}, and is {now!r}"


def test_the_first_releases_conversation_goes_as_it_did(home):
    shutil.copytree(FIRST_RELEASE, home, dirs_exist_ok=True, ignore=lambda *_: ["play.json"])
    said = [json.loads(line) for line in CONVERSATION.read_text("utf-8").splitlines()]
    found = []
    with closing(LiveGame(stand_ins.eyes(), home, "none")) as live:
        live.model.reader.reading = stand_ins.reading(stand_ins.SNOUTER, ("unsure",))
        web = TestClient(create_app(live, TrainingService(live)))
        for was in said:
            request, body, question = was["request"], was["body"], live.table.question
            if body == "JPEG":
                reply = web.request(*request.split(), content=stand_ins.jpeg())
            else:
                answering = {"question": question.id} if body and "question" in body else {}
                reply = web.request(*request.split(), json=body and body | answering)
            assert reply.status_code == was["status"], (request, body, reply.text)
            if was["reply"]:
                now = reply.text if request.endswith("=csv") else reply.json()
                found += differences(was["reply"], now, request)
    assert not found, "\n".join(found)
    assert len(said) == 50
