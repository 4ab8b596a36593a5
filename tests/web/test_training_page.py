"""Real trainings of the real networks, from the Teach page. The pigs are rendered."""

import sys

import pytest
from safetensors.numpy import load_file

from scorer.live import commands
from scorer.live.game import LoadedModel
from scorer.photos.examples import ExampleOrigin, ExampleStore, Labels
from scorer.rules import Throw
from scorer.storage.models import ModelStore
from scorer.teaching.retraining.extra import can_train
from scorer.teaching.retraining.job import TrainingJob
from tests.web.axe import serious_faults
from tests.web.rig import expect, turn_points
from tests.web.test_teach_page import button
from vision.datasets import LabelledPig
from vision.pictures import Picture
from vision.pictures.annotate import to_jpeg

pytestmark = pytest.mark.skipif(not can_train(), reason="the train extra is not installed")
A_TRAINING_MS = 600_000


@pytest.fixture
def family_table():
    from measuring.family_table import FamilyTable

    return FamilyTable


def teach_page(server, open_page, shots, look, steps):
    for shot in shots:
        pigs = map(LabelledPig, (pig.pose for pig in shot.layout.pigs), shot.boxes)
        labels = Labels(pigs=tuple(pigs), contact="apart", checked=True)
        ExampleStore().save(look(shot.pixels), labels, ExampleOrigin.IMPORT)
    command = sys.executable, "-m", "tests.teaching.retraining.by_steps", str(steps)
    live = server.start(job=TrainingJob(command)).live
    live.use(LoadedModel.load(None))
    live.do(commands.NewGame(players=("Ann", "Bob")))
    page = open_page(f"{server.address}#/teach")
    page.get_by_label("Time to train").select_option("60")
    button(page, "Train").click()
    return page


def negative(pixels):
    return 255 - pixels


def photo_of(shot):
    return to_jpeg(negative(shot.pixels), 95)


def is_scored(live, shot):
    reading = live.reader.read(Picture.from_bytes(photo_of(shot)))
    thrown = Throw(*(pig.pose for pig in shot.layout.pigs))
    if reading.doubts or not reading.is_throw:
        return False
    return Throw.from_reading(reading).points == thrown.points


def test_a_training_is_stopped_resumes_helps_and_scores_the_next_throw(
    server, open_page, family_table, home
):
    table = family_table(14)
    page = teach_page(server, open_page, map(table.lesson, range(12)), negative, steps=40)
    live, throws = server.live, [table.throw(number) for number in range(30)]
    before = [is_scored(live, shot) for shot in throws]

    learnt = "training/*/trial-work/reader.safetensors"
    while not any(home.glob(learnt)):
        assert server.training._job.wait(0.1).state in ("idle", "running")
    button(page, "Stop").click()
    expect(page.get_by_text("Train again to carry on")).to_be_visible()
    assert (ModelStore().all(), live.model_path) == ([], None)
    [work] = home.glob("training/*/trial-work")
    assert load_file(work / "finder.safetensors")["progress"][0] == 40
    finished = (work / "finder.safetensors").stat().st_mtime_ns

    button(page, "Train").click()
    expect(page.get_by_text("Learning from 12 photos")).to_be_visible(timeout=A_TRAINING_MS)
    assert (work / "finder.safetensors").stat().st_mtime_ns == finished
    report = page.get_by_role("region", name="The last training")
    expect(report).to_contain_text("now using the new model", timeout=A_TRAINING_MS)
    expect(report).to_contain_text("It helped!")
    expect(report.get_by_role("listitem")).to_have_count(3)
    expect(report.get_by_role("listitem").first).to_contain_text("Better.")
    expect(report.locator("img").first).to_have_js_property("naturalWidth", 660)
    assert not serious_faults(page)

    after = [is_scored(live, shot) for shot in throws]
    assert sum(after) >= sum(before) + 5
    gained = (shot for shot, was, now in zip(throws, before, after, strict=True) if now and not was)
    shot, points = next(
        (shot, points)
        for shot in gained
        if (points := Throw(*(pig.pose for pig in shot.layout.pigs)).points)
    )
    page.get_by_role("link", name="Back to the game").click()
    expect(turn_points(page)).to_have_text("0")
    photo = {
        "name": "a.jpg",
        "mimeType": "image/jpeg",
        "buffer": photo_of(shot),
    }
    page.locator("input[type=file][accept='image/*']").first.set_input_files(photo)
    expect(turn_points(page)).to_have_text(str(points))


def test_a_training_that_does_not_help_leaves_the_model_alone(server, open_page, family_table):
    easy = [family_table(1).lesson(number) for number in (1, 7)]
    page = teach_page(server, open_page, easy, lambda pixels: pixels, steps=1)
    report = page.get_by_role("region", name="The last training")
    expect(report).to_contain_text("using the built-in model, not the new", timeout=A_TRAINING_MS)
    expect(button(report, "Use it anyway")).to_be_visible()
    assert (ModelStore().active(), server.live.model_path) == (None, None)
    assert len(ModelStore().all()) == 1
