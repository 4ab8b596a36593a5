import shutil
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient

from scorer.examples.review import Review
from scorer.photos import PhotoScorer
from scorer.web.guard import Access
from scorer.web.label import label_app
from scorer.web.serve import LOOPBACK, Door, listen, serving
from tests.painted import LEFT, RIGHT, ColourReader, paint
from vision.pictures import find_pictures


@pytest.fixture
def folder(tmp_path):
    paint(tmp_path / "1 sure.png", "trotter", "snouter")
    paint(tmp_path / "2 missed & more.png", "razorback")
    (tmp_path / "3 broken.jpg").touch()
    return tmp_path


def app_for(folder):
    review = Review(list(find_pictures(folder)), ColourReader())
    review.read()
    return label_app(review, folder)


def scored(file):
    return PhotoScorer(reader=ColourReader()).score(file)


def test_the_least_sure_come_first_and_work_outlasts_the_server(folder):
    before = sorted(folder.iterdir())
    client = TestClient(app_for(folder))
    assert [photo["id"] for photo in client.get("/api/photos").json()["photos"]] == [1, 0, 2]
    pigs = [{"pose": "razorback", "box": LEFT}, {"pose": "razorback", "box": RIGHT}]
    reply = client.put("/api/photos/1", json={"pigs": pigs}).json()
    assert reply["headline"] == "Double Razorback: 20 points"
    client = TestClient(app_for(folder))
    assert client.get("/api/photos").json()["photos"][0] == reply
    assert len(client.delete("/api/photos/1").json()["pigs"]) == 1
    assert sorted(folder.iterdir()) == before


@pytest.mark.parametrize(
    ("number", "pig", "cause"),
    [
        (0, {"pose": "flying", "box": LEFT}, "pose"),
        (0, {"pose": "trotter", "box": [900, 900, 950, 950]}, "outside"),
        (2, {"pose": "trotter", "box": LEFT}, "empty"),
        (-1, {"pose": "trotter", "box": LEFT}, "no photo"),
    ],
)
def test_bad_labels_are_refused_with_their_cause(folder, number, pig, cause):
    reply = TestClient(app_for(folder)).put(f"/api/photos/{number}", json={"pigs": [pig]})
    assert reply.status_code == 422
    assert cause in reply.json()["error"]


@contextmanager
def opened(app):
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Chromium is not installed")
    door = Door(listen(LOOPBACK, [0]))
    with serving(app, Access(), [door]), playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        page = browser.new_page()
        page.goto(f"http://{LOOPBACK}:{door.port}/")
        yield page
        browser.close()


def drag(page, start, end):
    """Between two points of the photo."""
    on_screen = """([x, y]) => new DOMPoint(x, y)
        .matrixTransform(document.querySelector('#board').getScreenCTM()).toJSON()"""
    start, end = (page.evaluate(on_screen, list(point)) for point in (start, end))
    page.mouse.move(start["x"], start["y"])
    page.mouse.down()
    page.mouse.move(end["x"], end["y"], steps=2)
    page.mouse.up()


def test_a_review_in_the_browser(folder):
    with opened(app_for(folder)) as page:
        page.get_by_text("found only one pig").wait_for()
        drag(page, (250, 160), (190, 110))
        page.keyboard.press("Enter")
        page.locator("#board").get_by_text("Which pose?").wait_for()
        page.keyboard.press("6")
        drag(page, (220, 135), (230, 145))
        page.keyboard.press("Enter")
        page.get_by_text("Trotter + Snouter").wait_for()
        page.keyboard.press("t")
        page.get_by_text("Oinker: 0 points").wait_for()
        page.keyboard.press("Delete")
        page.get_by_text("found only one pig").wait_for()
        page.get_by_text("All settled").wait_for()
    record = scored(folder / "2 missed & more.png")
    assert (record.points, record.corrected) == (20, True)
    assert record.pigs[1].box == pytest.approx(RIGHT, abs=1.5)
    assert [pig.pose for pig in scored(folder / "1 sure.png").pigs] == ["snouter"]
