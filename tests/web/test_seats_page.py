"""Hands-free play and dropped videos, in Chromium and over HTTP."""

import base64
import time

import httpx
import pytest

from scorer.live import commands
from scorer.live.demo_film import Demo
from scorer.live.game import LoadedModel
from scorer.rules import OINKER
from tests.live import stand_ins
from tests.live.stand_ins import PIG_OUT, SNOUTER, TROTTER
from tests.rules.moves import standing
from tests.scorepad.films import ScriptedWatcher, write_video
from tests.web.axe import serious_faults
from tests.web.rig import PATIENCE_MS, PHONE, expect, totals, turn_points
from vision.watching.events import Direction, Uncounted
from vision.watching.settings import Region

NEAR, FAR = Direction(180, 0.95), Direction(0, 0.95)
DROP = """([name, content]) => {
    const dataTransfer = new DataTransfer();
    const bytes = Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
    dataTransfer.items.add(new File([bytes], name, { type: "video/mp4" }));
    const drop = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
    document.body.dispatchEvent(drop);
}"""


@pytest.fixture
def film(tmp_path, monkeypatch):
    def film(script):
        model = LoadedModel(stand_ins.Reader(), lambda: ScriptedWatcher(script))
        monkeypatch.setattr(stand_ins, "eyes", lambda: model)
        return write_video(tmp_path / "game.mp4", len(script.split()) + 1).read_bytes()

    return film


def choose(page, video):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Score a video").click()
    chooser.value.set_files(video)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_real_watcher_plays_the_demo_to_a_winner_with_no_tap(server, open_page):
    demo = Demo.load()
    page = open_page(server.start().address)
    server.live.use(LoadedModel.load(None))
    choose(page, demo.video)
    for number, name in enumerate(demo.players, 1):
        page.get_by_role("textbox", name=f"Player {number}").fill(name)
    page.get_by_label("Play to").fill(str(demo.target))
    page.get_by_role("button", name="Start the game").click()
    expect(page.get_by_role("progressbar", name="Progress of the video")).to_be_visible()
    win = page.get_by_role("heading", name="Blue wins!")
    expect(win.or_(page.locator(".question:visible"))).to_be_visible(timeout=15 * PATIENCE_MS)
    expect(totals(page)).to_have_text(["11", "25"])


def test_a_chosen_video_goes_into_no_game_but_the_one_started_for_it(server, open_page, tmp_path):
    live = server.start().live
    live.do(commands.NewGame(players=("A", "B")))
    server.hands.throw(SNOUTER)
    page = open_page(server.address)
    page.get_by_role("button", name="Menu").click()
    choose(page, write_video(tmp_path / "a&amp;b.mp4", 1))
    uploads = []
    page.on("request", lambda request: "/recording" in request.url and uploads.append(request))
    page.get_by_role("dialog").get_by_role("button", name="New game").click()
    expect(page.get_by_text("Start the game to score a&amp;b.mp4")).to_be_visible()
    page.get_by_role("link", name="Swineherd").click()
    expect(turn_points(page)).to_have_text("10")
    page.get_by_role("link", name="New game").click()
    page.get_by_role("button", name="Start the game").click()
    expect(turn_points(page)).to_have_text("0")
    assert not uploads


def test_a_dropped_video_is_scored_into_the_game_on_show(server, open_page, film):
    video = film("20@180 5@185 5@0 out@5 20@178 20@3 60@181")
    server.start().live.do(commands.NewGame(players=("Pink", "Blue")))
    page = open_page(server.address)
    expect(totals(page)).to_have_text(["0", "0"])
    page.evaluate(DROP, ["game.mp4", base64.b64encode(video).decode()])
    expect(page.get_by_role("heading", name="Pink wins!")).to_be_visible()
    expect(totals(page)).to_have_text(["105", "20"])


def test_two_dropped_videos_are_scored_through_a_pause_and_a_reload(
    server, open_page, film, tmp_path
):
    film("20@180 5?@180 5@0 5@0")
    live = server.start().live
    live.do(commands.NewGame(players=("Pink", "Blue")))
    live.do(commands.Mark(area=Region(0, 0, 0.5, 0.5)))
    page = open_page(server.address)
    page.get_by_role("button", name="Menu").click()
    choose(page, [write_video(tmp_path / name, 3) for name in ("2.mp4", "1.mp4")])
    page.get_by_role("button", name="Use the whole picture").click()
    page.get_by_role("button", name="Pause").click()
    until(lambda: live.publisher.latest()["recording"]["next"] == ["2.mp4"])
    page.reload()
    expect(page.locator(".recording-progress")).to_contain_text("in 1.mp4, and 1 more")
    page.get_by_role("button", name="Menu").click()
    expect(page.get_by_role("button", name="That went wrong")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Resume").click()
    yes = page.get_by_role("button", name="Yes, Trotter")
    expect(yes).to_be_visible()
    assert live.videos.watcher.settings.area is None
    yes.click()
    expect(totals(page)).to_have_text(["25", "0"])
    expect(turn_points(page)).to_have_text("10")


def test_a_question_names_the_thrower_that_the_seats_reveal(server, open_page):
    live, hands = server.start().live, server.hands
    live.do(commands.NewGame(players=("Ann", "Bob")))
    for throw, side in (SNOUTER, NEAR), (TROTTER, FAR), (SNOUTER, NEAR):
        hands.throw(throw, direction=side)
    hands.throw(OINKER, direction=FAR)
    page = open_page(server.address)
    expect(page.locator(".question .why")).to_have_text("Bob would lose all 5 points.")
    page.get_by_role("button", name="Yes, Oinker").click()
    expect(totals(page)).to_have_text(["20", "0"])


def test_a_throw_that_may_have_been_entered_already_is_asked_about(server, open_page):
    live, hands = server.start().live, server.hands
    live.do(commands.NewGame(players=("Ann", "Bob")))
    hands.begin()
    live.do(commands.Enter(throw=SNOUTER))
    hands.land(TROTTER)
    page = open_page(server.address, PHONE)
    expect(page.locator(".question .why")).to_contain_text("the Snouter that was entered by hand")
    assert not serious_faults(page)
    page.get_by_role("button", name="No, the same throw").click()
    expect(page.locator(".question:visible")).to_have_count(0)
    expect(turn_points(page)).to_have_text("10")


def test_names_a_bank_taken_back_and_a_question(server, open_page):
    live, hands = server.start("browser").live, server.hands
    server.film(stand_ins.jpeg())
    live.do(commands.NewGame(players=("Pink", "<b>Blue")))
    page = open_page(server.address)
    pink, blue = (page.get_by_role("slider", name=name) for name in ("Pink", "<b>Blue"))
    expect(pink).to_have_attribute("aria-valuetext", "not known yet")

    hands.throw(SNOUTER, direction=NEAR)
    hands.throw(TROTTER, direction=FAR)
    expect(page.locator(".seat-news p")).to_have_text("Pink banked 10. <b>Blue is up")
    expect(blue).to_have_attribute("aria-valuetext", "top")
    assert blue.bounding_box()["y"] < pink.bounding_box()["y"]
    page.get_by_role("button", name="Take it back").click()
    expect(turn_points(page)).to_have_text("15")
    expect(blue).to_have_attribute("aria-valuetext", "not known yet")

    picture = page.locator(".seat-names").bounding_box()
    pink.drag_to(page.locator(".stage"), target_position={"x": 60, "y": picture["height"] / 2})
    expect(pink).to_have_attribute("aria-valuetext", "left")
    until(lambda: abs(live.publisher.latest()["table"]["seats"]["places"][0]["angle"] - 270) < 10)

    for throw in PIG_OUT, TROTTER:
        hands.throw(throw, direction=Direction(270, 0.95))
    page.get_by_role("region", name="Who threw that?").get_by_text("<b>Blue", exact=True).click()
    expect(turn_points(page)).to_have_text("5")
    expect(page.locator(".seat-news")).to_contain_text("cannot tell")

    page.get_by_role("switch", name="Hands-free").click()
    expect(pink).to_have_count(0)


def test_every_answer_to_who_threw_fits_a_phone_with_six_players(server, open_page):
    names = "Ann", "Bo", "Great-Aunt Wilhelmina", "Al", "Maximilian", "Zoe"
    server.start().live.do(commands.NewGame(players=names))
    for throw in PIG_OUT, TROTTER:
        server.hands.throw(throw, direction=NEAR)
    page = open_page(server.address, PHONE)
    answers = page.get_by_role("region", name="Who threw that?").get_by_role("button")
    expect(answers).to_have_count(len(names) + 1)
    expect(answers.nth(5)).to_have_text("Ann5 are skipped")
    for size in (360, 740), (844, 390):
        page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
        for answer in answers.all():
            expect(answer).to_be_in_viewport(ratio=0.95)
    assert not serious_faults(page)


def test_a_video_waits_at_a_question_mutes_the_camera_and_can_be_stopped(server, film, home):
    video, live = film("5@180 20?@180 5@0"), server.start().live
    with httpx.Client(base_url=server.address, trust_env=False, timeout=60) as client:

        def upload(content):
            return client.post("/api/recording?name=my.mp4", content=content)

        assert "start a game" in upload(video).json()["error"].lower()
        live.do(commands.NewGame(players=("A", "B")))
        refusal = upload(b"no video").json()["error"]
        assert "my.mp4" in refusal
        assert str(home) not in refusal

        assert upload(video).status_code == 202
        until(lambda: live.table.question)
        server.hands.throw(SNOUTER)
        assert upload(video).status_code == 202  # The same again, which changes nothing.
        assert client.get("/api/state").json()["recording"]["name"] == "my.mp4"
        assert client.get("/api/recording/frame.jpg").content.startswith(b"\xff\xd8")
        client.delete("/api/recording")
        assert client.get("/api/state").json()["recording"]["name"] is None
    live.do(commands.Answer(question=live.table.question.id, throw=TROTTER))
    assert standing(live.table.game) == ([0, 0], "A", 10)
    assert live.table.halt is None
    assert not list((home / "uploads").iterdir())


def test_pigs_that_seemed_set_down_are_counted_with_one_tap(server, open_page):
    live = server.start("browser").live
    server.film(stand_ins.jpeg())
    live.do(commands.NewGame(players=("Pink", "Blue")))
    page = open_page(server.address)
    server.hands.tell(Uncounted(0, stand_ins.reading(SNOUTER), stand_ins.pixels()))
    expect(page.locator(".seat-news")).to_contain_text("Not counted: Snouter")
    expect(turn_points(page)).to_have_text("0")
    page.get_by_role("button", name="Count it").click()
    expect(turn_points(page)).to_have_text("10")
    expect(page.get_by_role("button", name="Count it")).to_have_count(0)
