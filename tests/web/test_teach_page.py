"""The Teach page in Chromium, with painted pigs and a trainer that only reports."""

import io
import json
import sys
import time
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from scorer.live import commands
from scorer.live.game import LoadedModel
from scorer.photos.examples import ExampleOrigin, ExampleStore, Labels
from scorer.rules import Throw
from scorer.storage.models import ModelStore
from scorer.teaching import pause
from scorer.teaching.examples.capture import STEPS
from scorer.teaching.retraining import extra
from scorer.teaching.retraining.job import TrainingJob
from tests.live import stand_ins
from tests.painted import LEFT, RIGHT, TOP, ColourReader, painting, scattered
from tests.teaching.retraining.wheels import WAITS, slow_index, wheel_shelf
from tests.web.axe import serious_faults
from tests.web.rig import Server, expect
from vision.datasets import LabelledPig
from vision.pictures import Picture
from vision.reading import Pose
from vision.watching.settings import Region

REPORT = {
    "verdict": "No worse.",
    "no_worse": True,
    "activated": True,
    "model": "my-pigs@1",
    "comparisons": [{"basis": "held_out", "before": {"errors": 5}, "after": {"errors": 0}}],
}


@pytest.fixture(autouse=True)
def stand_in_models(monkeypatch):
    monkeypatch.setattr(LoadedModel, "load", staticmethod(load))


def load(path):
    return LoadedModel(ColourReader(), stand_ins.Watcher, path)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def until(condition):
    deadline = time.monotonic() + 40
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def show(live, *poses, **options):
    """Puts painted pigs before the camera."""
    jpeg, before = io.BytesIO(), live.camera.frame
    painting(*poses, **options).save(jpeg, "JPEG", quality=95)
    live.camera.push("test", jpeg.getvalue(), None)
    until(lambda: live.camera.frame is not before)


def keep_shots(steps):
    store, picture = ExampleStore(), stand_ins.pixels()
    for step in steps:
        pigs = [LabelledPig(*pig) for pig in zip(step.poses, stand_ins.BOXES, strict=False)]
        for _ in range(step.shots):
            labels = Labels(pigs=pigs, contact=step.contact)
            store.save(picture, labels, ExampleOrigin.CAPTURE, note=step.id)


def keep_painted(poses, said=None, origin=ExampleOrigin.CAPTURE):
    pigs = tuple(map(LabelledPig, map(Pose, said or poses), (LEFT, RIGHT)))
    picture = Picture.from_image(painting(*poses))
    return ExampleStore().save(picture, Labels(pigs=pigs, contact="apart"), origin, note="a.jpg")


def keep_model(home, revision=1):
    folder = home / "models" / "my-pigs" / str(revision)
    folder.mkdir(parents=True)
    return folder


@pytest.fixture(autouse=True)
def any_folder_is_a_model(monkeypatch):
    monkeypatch.setattr(extra, "_MODULES", ())
    monkeypatch.setattr("scorer.storage.models.check_model", lambda _: "")


@pytest.fixture
def live(server, monkeypatch):
    monkeypatch.setattr("vision.cameras.pushed.FROZEN_AFTER", 600)  # `show` sends one frame.
    live = server.start("browser").live
    live.use(load(None))
    live.do(commands.NewGame(players=("Ann", "Bob")))
    return live


def test_shots_keep_to_the_area_and_mistaken_ones_get_a_warning(server, live, open_page):
    live.do(commands.Mark(area=Region(0.33, 0, 1, 1)))
    page = open_page(f"{server.address}#/teach")
    result = page.locator(".result")
    button(page, "Trotters, 0 of 3").click()

    def capture(*poses, **options):
        show(live, *poses, **options)
        button(page, "Capture").click()

    capture("snouter", "trotter", "trotter")
    expect(result).to_contain_text("Trotters: 1 of 3 taken")
    boxes = [pig.box for pig in live.examples.all()[0].pigs]
    assert boxes == [pytest.approx(TOP, abs=3), pytest.approx(RIGHT, abs=3)]
    capture("snouter", "trotter", "trotter")
    expect(result).to_contain_text("have not moved")
    button(page, "Delete it").click()
    expect(page.get_by_text("1 picture to learn from")).to_be_visible()

    live.do(commands.Mark(area=None))
    capture("razorback", "razorback", boxes=(LEFT, TOP))
    expect(result).to_contain_text("looks like a Razorback, not a Trotter")
    expect(button(page, "Trotters, 1 of 3")).to_be_visible()
    button(page, "Keep it").click()
    expect(button(page, "Trotters, 2 of 3")).to_be_visible()
    capture("razorback", "razorback", boxes=(LEFT, TOP))
    expect(result).to_contain_text("have not moved")
    assert not serious_faults(page)


def test_a_double_click_bins_one_picture_which_can_come_back_or_be_retaken(server, live, open_page):
    keep_shots(STEPS)
    page = open_page(f"{server.address}#/teach")
    expect(page.get_by_text("That is every shot")).to_be_visible()
    bins = page.get_by_label("Delete this picture: Snouter")
    bins.first.dblclick(delay=60)
    expect(page.get_by_text("24 pictures to learn from")).to_be_visible()
    expect(button(page, "Snouters, 2 of 3")).to_have_attribute("aria-pressed", "true")
    page.reload()
    button(page, "Undo").click()
    expect(button(page, "Snouters, 3 of 3")).to_be_visible()
    assert len(live.examples.all()) == 25

    bins.first.click()
    expect(button(page, "Snouters, 2 of 3")).to_be_visible()
    show(live, "snouter", "snouter")
    button(page, "Capture").click()
    expect(page.get_by_text("That is every shot")).to_be_visible()
    assert live.examples.all()[-1].note == "snouter"


def test_it_asks_which_pig_is_which(server, live, open_page):
    server.hands.throw(stand_ins.SNOUTER)
    live.do(commands.Correct(move=1, throw=Throw("razorback", "trotter")))
    page = open_page(f"{server.address}#/teach")
    button(page, "Which pig is which?").click()
    expect(page.get_by_role("dialog", name="Which pig is the Razorback?")).to_be_visible()
    page.get_by_role("button", name="Pig 2").click()
    expect(page.get_by_text("Trotter, Razorback")).to_be_visible()
    assert [pig.pose for pig in live.examples.all()[0].pigs] == ["trotter", "razorback"]


def test_the_camera_is_paused_exactly_while_someone_teaches(
    server, live, open_page, home, monkeypatch
):
    first, second = (open_page(f"{server.address}#/teach") for _ in range(2))
    for page in (first, second):
        expect(page.get_by_text("No pictures yet")).to_be_visible()
    until(lambda: live.camera.paused)
    second.get_by_role("link", name="Back to the game").click()
    first.reload()
    expect(first.get_by_text("No pictures yet")).to_be_visible()
    assert live.camera.paused

    monkeypatch.setattr(pause, "RESTART_S", 600)
    server.close()
    with closing(Server(home)) as again:
        live = again.start(port=urlsplit(server.address).port).live
        assert live.camera.paused
        again.hands.throw(stand_ins.SNOUTER)
        assert live.table.game.state.turn_points == 0
        until(lambda: again.training.pause._pages)
        first.close()
        until(lambda: not live.camera.paused)


def test_model_in_use_names_the_one_that_is_running(server, live, open_page, home, tmp_path):
    models = ModelStore()
    live.use(load(keep_model(home)))
    models.use(models.find("my-pigs"))
    page = open_page(f"{server.address}#/teach")
    in_use = page.get_by_label("Model in use")
    expect(in_use).to_have_value("my-pigs@1")
    models.roll_back()
    expect(page.get_by_text("From the next start, it will use the built-in model")).to_be_visible()
    expect(in_use).to_have_value("my-pigs@1")
    button(page, "Switch now").click()
    expect(in_use).to_have_value("bundled")
    assert live.model.path is None
    live.use(load(tmp_path / "blue"))
    page.reload()
    expect(in_use).to_have_value("blue (from --model)")


def test_the_report_speaks_to_a_parent_and_outlasts_a_restart(server, open_page, home, tmp_path):
    go, folder = tmp_path / "go", keep_model(home)
    script = f"""
import os, sys, time
print(" 40% Learning from 3 photos: finding the pigs", file=sys.stderr, flush=True)
while not os.path.exists({str(go)!r}):
    time.sleep(0.05)
open({str(folder / "report.json")!r}, "w").write({json.dumps(REPORT)!r})
print({json.dumps(REPORT)!r})
"""
    keep_painted(("trotter", "trotter"))
    server.start(job=TrainingJob([sys.executable, "-c", script])).live.use(load(None))
    page = open_page(f"{server.address}#/teach")
    button(page, "Train").click()
    expect(page.get_by_text("About 6 minutes left")).to_be_visible()
    go.touch()
    report = page.get_by_role("region", name="The last training")
    for words in ("It helped!", "new model: my-pigs, training 1", "What next? Go and play"):
        expect(report).to_contain_text(words)
    assert server.live.model.path == folder

    server.close()
    with closing(Server(home)) as again:
        page.goto(f"{again.start().address}#/teach")
        expect(report).to_contain_text("It helped!")
        expect(report).to_contain_text("using the built-in model, not the new one")
        report.get_by_text("The numbers").click()
        assert not serious_faults(page)


def test_deleting_a_label_says_first_that_scores_will_change(server, live, open_page):
    keep_painted(("trotter", "trotter"), origin=ExampleOrigin.REVIEW)
    page = open_page(f"{server.address}#/teach")
    page.get_by_label("Delete this picture").click()
    expect(page.get_by_role("dialog")).to_contain_text("go back to what the model reads")
    assert live.examples.ids()
    button(page, "Delete it").click()
    until(lambda: not live.examples.ids())


def test_it_says_what_is_worth_teaching_until_that_has_been_shown(server, live, open_page):
    for _ in range(3):
        server.hands.throw(stand_ins.SNOUTER, ("unsure",))
        live.do(commands.Answer(question=live.table.question.id, throw=stand_ins.SNOUTER))
    page = open_page(f"{server.address}#/teach")
    worth = page.get_by_role("region", name="Worth teaching")
    expect(worth).to_contain_text("It often asks about snouters. Show it five.")
    expect(button(page, "Snouters, 0 of 5")).to_have_attribute("aria-pressed", "true")
    assert not serious_faults(page)
    for number in range(5):
        show(live, "snouter", "snouter", boxes=scattered(number))
        button(page, "Capture").click()
        expect(page.locator(".result")).to_contain_text(f"Snouters: {number + 1} of 5 taken")
    expect(worth).to_contain_text("Now press Train")


def test_before_training_it_shows_what_it_most_disagrees_with(server, open_page):
    keep_painted(("trotter", "trotter"))
    slip = keep_painted(("razorback", "trotter"), said=("snouter", "trotter"))
    lesson = keep_painted(("snouter", "snouter"), said=("leaning_jowler", "snouter"))
    live = server.start(job=TrainingJob([sys.executable, "-c", WAITS])).live
    live.use(load(None))
    page = open_page(f"{server.address}#/teach")
    page.get_by_label("Name of these pigs").fill("Tom's pigs")
    page.get_by_label("Time to train").select_option("5")
    button(page, "Train").click()
    tiles = page.get_by_role("dialog", name="Are these right?").get_by_role("listitem")
    expect(tiles).to_have_count(2)
    assert not serious_faults(page)
    for words, answer in ("Snouter for a Razorback", "It’s right"), ("Jowler for a", "I’m right"):
        tile = tiles.filter(has_text=words)
        button(tile, answer).click()
        expect(tile).to_contain_text("Kept as")
    poses = [live.examples.get(one.id).pigs[0].pose for one in (slip, lesson)]
    assert poses == ["razorback", "leaning_jowler"]
    button(page, "Go on and train").click()
    button(page, "Stop").click()
    expect(page.get_by_text("Stopped.")).to_be_visible()

    page.reload()
    expect(page.get_by_label("Name of these pigs")).to_have_value("Tom's pigs")
    button(page, "Train").click()  # What has been answered is not asked again.
    expect(page.get_by_text("About 5 minutes left")).to_be_visible()


def test_train_asks_before_it_installs_and_then_goes_on(server, open_page, monkeypatch, tmp_path):
    keep_painted(("trotter", "trotter"))
    shelf = wheel_shelf(monkeypatch, tmp_path)
    live = server.start(job=TrainingJob([sys.executable, "-c", WAITS])).live
    live.use(load(None))
    page = open_page(f"{server.address}#/teach")

    def train(answer):
        button(page, "Train").click()
        expect(page.get_by_role("dialog")).to_contain_text("about 1 MB from the internet")
        button(page, answer).click()

    with slow_index(monkeypatch) as asked:
        train("Not now")
        assert not asked.is_set()
        train("Download and train")
        expect(page.get_by_text("Downloading, 0 of about 1 MB")).to_be_visible()
        until(asked.is_set)
        button(page, "Stop").click()
        expect(page.get_by_text("Nothing was installed")).to_be_visible()
    assert not extra.can_train()

    monkeypatch.setenv("PIP_FIND_LINKS", str(shelf))
    train("Download and train")
    expect(page.get_by_text("About 10 minutes left")).to_be_visible()
    assert extra.can_train()
