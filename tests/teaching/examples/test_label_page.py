from contextlib import contextmanager
from dataclasses import replace

import cv2
import numpy as np
import pytest
from fastapi.testclient import TestClient

from scorer.photos.corrections import Corrections, as_reading, settled_at
from scorer.photos.records import Record
from scorer.photos.scoring import PhotoScorer
from scorer.teaching.examples.capture import GuidedCapture
from scorer.teaching.examples.gathering import gathered
from scorer.teaching.examples.review import Review
from scorer.web.guard import Access, Guard
from scorer.web.label import label_app
from scorer.web.serve import LOOPBACK, Door, listen, serving
from tests.painted import LEFT, RIGHT, TOP, ColourReader, paint, painting, scattered
from tests.web.axe import serious_faults
from tests.web.rig import LAPTOP, PHONE, chromium, devices, expect
from vision.pictures import Picture, find_pictures
from vision.reading import Box, Reading

RAZORBACKS = [{"pose": "razorback", "box": LEFT}, {"pose": "razorback", "box": RIGHT}]


@pytest.fixture
def folder(tmp_path):
    paint(tmp_path / "1 sure.png", "trotter", "snouter")
    paint(tmp_path / "2 missed & more.png", "razorback")
    (tmp_path / "3 broken.jpg").touch()
    return tmp_path


def app_for(folder):
    videos = sorted(folder.glob("*.avi"))
    review = Review(folder, ColourReader, len(files := list(find_pictures(folder))) + len(videos))
    review.read(files, videos)
    return label_app(review)


def scored(file):
    return PhotoScorer(reader=ColourReader()).score(file)


def listed(client):
    """By the number that each name starts with."""
    return {int(photo["name"][0]): photo for photo in client.get("/api/photos").json()["photos"]}


def address_of(client, number):
    return f"/api/photos/{listed(client)[number]['id']}"


def test_the_least_sure_come_first_and_work_outlasts_the_server(folder):
    before = sorted(folder.iterdir())
    client = TestClient(app_for(folder))
    assert list(listed(client)) == [2, 1, 3]
    reply = client.put(address_of(client, 2), json={"pigs": RAZORBACKS}).json()
    assert reply["headline"] == "Double Razorback: 20 points"
    client = TestClient(app_for(folder))
    assert listed(client)[2] == reply
    assert len(client.delete(address_of(client, 2)).json()["pigs"]) == 1
    assert sorted(folder.iterdir()) == before


@pytest.mark.parametrize(
    ("number", "pig", "cause"),
    [
        (1, {"pose": "flying", "box": LEFT}, "pose"),
        (1, {"pose": "trotter", "box": [900, 900, 950, 950]}, "outside"),
        (3, {"pose": "trotter", "box": LEFT}, "empty"),
    ],
)
def test_bad_labels_are_refused_with_their_cause(folder, number, pig, cause):
    client = TestClient(app_for(folder))
    reply = client.put(address_of(client, number), json={"pigs": [pig]})
    assert reply.status_code == 422
    assert cause in reply.json()["error"]


def test_labels_never_land_on_another_picture(folder):
    client = TestClient(app_for(folder))
    assert "not among" in client.put("/api/photos/0", json={"pigs": []}).json()["error"]
    paint(folder / "1 sure.png", "side_dot")
    assert "has changed" in client.put(address_of(client, 1), json={"pigs": []}).json()["error"]
    assert Corrections().store.ids() == []


def test_a_box_without_a_pose_is_neither_scored_nor_trained_on(folder):
    client = TestClient(app_for(folder))
    pigs = [RAZORBACKS[0], {"pose": None, "box": RIGHT}]
    assert not client.put(address_of(client, 2), json={"pigs": pigs}).json()["settled"]
    assert not scored(folder / "2 missed & more.png").corrected
    with gathered([], kept=True) as dataset:
        assert (dataset.examples, "still has no pose" in dataset.warnings[0]) == ((), True)


def test_a_throw_of_a_video_is_settled_like_a_photo(tmp_path, monkeypatch):
    video, pixels = tmp_path / "1.mp4", np.asarray(painting("trotter", "snouter"))
    video.write_bytes(b"a film")
    reading = replace(ColourReader().read(Picture.from_pixels(pixels)), mirrored=True)

    def client_for(*times):
        throws = [Record(str(video), reading, time_s=time, source=pixels) for time in times]
        monkeypatch.setattr("scorer.teaching.examples.review.throws_in", lambda *_: throws)
        review = Review(tmp_path, ColourReader, 1)
        review.read([], [video])
        return TestClient(label_app(review))

    client = client_for(3.0, 65.0)
    throw = client.get("/api/photos").json()["photos"][1]
    assert throw["name"] == "1.mp4 at 1:05"
    assert client.get(f"/api/photos/{throw['id']}/picture").is_success
    client.put(f"/api/photos/{throw['id']}", json={"pigs": RAZORBACKS})
    later = client_for(3.2, 65.2).get("/api/photos").json()["photos"]
    assert [photo["settled"] for photo in later] == [False, True]

    corrections = Corrections()
    assert settled_at(corrections.of_video(video), 3.0) is None
    kept = settled_at(corrections.of_video(video), 65.1)
    assert [pig.box for pig in as_reading(kept).pigs] == [LEFT, RIGHT]
    example = corrections.store.example(kept)  # The right way round, for training.
    seen = ColourReader().read(Picture.open(example.path)).pigs
    assert seen[1].pose == "trotter"
    assert seen[1].box.iou(example.pigs[0].box) > 0.8
    with gathered([tmp_path], kept=True) as dataset:
        assert dataset.examples == (example,)


class InACrowd(ColourReader):
    """Sees the last pig only if it looks for any number. The first two touch."""

    def read(self, picture, any_number=False, **_):
        pigs = super().read(picture).pigs[: None if any_number else -1]
        return Reading(tuple(replace(pig, touching=k < 2) for k, pig in enumerate(pigs)))


def test_a_crowd_is_reviewed_whole_and_its_touching_pigs_still_touch(tmp_path):
    boxes = LEFT, TOP, RIGHT, Box(270, 20, 310, 60)
    file = paint(tmp_path / "1.png", *["trotter"] * 4, boxes=boxes)
    review = Review(tmp_path, InACrowd, 1)
    review.read([file])
    client = TestClient(label_app(review))
    assert listed(client)[1]["headline"] == "4 pigs"
    pigs = [pig | {"pose": "snouter"} for pig in listed(client)[1]["pigs"]]
    client.put(address_of(client, 1), json={"pigs": pigs})
    record = PhotoScorer(reader=InACrowd(), any_number=True).score(file)
    assert [(pig["pose"], pig["touching"]) for pig in record.as_dict()["pigs"]] == [
        ("snouter", touching) for touching in (True, True, False, False)
    ]


class InAMirror(ColourReader):
    def read(self, picture, **_):
        return replace(super().read(picture), mirrored=True)


def test_a_mirrored_photo_is_taught_the_right_way_round_unless_its_side_is_corrected(tmp_path):
    file = paint(tmp_path / "1.png", "side_dot", "trotter")
    review = Review(tmp_path, InAMirror, 1)
    review.read([file])
    client = TestClient(label_app(review))
    for side, mirrored in ("side_dot", True), ("side_no_dot", False):
        pigs = [{"pose": side, "box": LEFT}, {"pose": "trotter", "box": RIGHT}]
        assert client.put(address_of(client, 1), json={"pigs": pigs}).json()["mirrored"] is mirrored
        for folders in [tmp_path], []:
            with gathered(folders, kept=True) as dataset:
                [example] = dataset.examples
            seen = ColourReader().read(Picture.open(example.path)).pigs[mirrored]
            assert seen.pose == "side_dot"
            assert seen.box.iou(example.pigs[0].box) > 0.8

    shot = GuidedCapture(InAMirror()).capture("trotter", np.asarray(painting("trotter", "trotter")))
    assert shot.mirrored


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_page(browser):
    with devices(browser) as open_page:
        yield lambda port, kind=LAPTOP: open_page(f"http://{LOOPBACK}:{port}/", kind)


@contextmanager
def served(folder, port=0):
    with listen(LOOPBACK, [port]) as socket:
        door = Door(socket)
        port = door.port
        with serving(Guard(app_for(folder), Access()), [door]):
            yield port


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def drag(page, start, end):
    """Between two points of the photo."""
    on_screen = """([x, y]) => new DOMPoint(x, y)
        .matrixTransform(document.querySelector('#board').getScreenCTM()).toJSON()"""
    start, end = (page.evaluate(on_screen, list(point)) for point in (start, end))
    page.mouse.move(start["x"], start["y"])
    page.mouse.down()
    page.mouse.move(end["x"], end["y"], steps=2)
    page.mouse.up()


def test_a_review_in_the_browser(folder, open_page):
    with served(folder) as port:
        page = open_page(port)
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


def test_a_redrawn_box_keeps_the_contact_and_stays_open_until_it_has_a_pose(tmp_path, open_page):
    file = paint(tmp_path / "1.png", "trotter", "trotter")
    with served(tmp_path) as port:
        page = open_page(port)
        headline, saved = page.locator("#headline"), page.locator("#saved")
        expect(headline).to_contain_text("Double Trotter")
        press(page, "t", "Delete")
        expect(headline).to_contain_text("only one pig")
        page.reload()
        expect(headline).to_contain_text("only one pig")
        drag(page, LEFT[:2], LEFT[2:])
        expect(headline).to_contain_text("Oinker")
        page.reload()
        expect(page.locator("#board")).to_contain_text("Which pose?")
        expect(page.locator("#count")).to_contain_text("0 of 1 settled")
        press(page, "4")
        expect(page.locator("#count")).to_contain_text("All settled")
        assert scored(file).headline == "Oinker: 0 points"

        press(page, "r")
        expect(headline).to_contain_text("Double Trotter")
        press(page, "u")
        expect(headline).to_contain_text("Oinker")
        expect(saved).to_have_text("Saved")


def test_work_waits_for_a_stopped_server_and_finds_its_photo_again(tmp_path, open_page):
    file = paint(tmp_path / "5.png", "trotter", "trotter")
    with served(tmp_path) as port:
        page = open_page(port)
        expect(page.locator("#headline")).to_contain_text("Double Trotter")
    press(page, "3", "3", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("Nothing is being saved")
    expect(page.locator("#count")).to_have_text("1 photo not saved")

    newcomer = paint(tmp_path / "1.png", "snouter")
    with served(tmp_path, port):
        expect(page.locator("#count")).to_contain_text("1 of 2 settled")
    assert scored(file).headline == "Double Razorback: 20 points"
    assert not scored(newcomer).corrected


def test_on_a_tablet_the_photo_stays_in_view(tmp_path, open_page):
    for number in range(16):
        paint(tmp_path / f"{number}.png", "trotter", "snouter", boxes=scattered(number))
    with served(tmp_path) as port:
        page = open_page(port, {"viewport": {"width": 768, "height": 1024}})
        expect(page.locator("#count")).to_contain_text("0 of 16")
        place = page.locator("#board").bounding_box()
        press(page, *["Enter"] * 14)
        expect(page.locator("#count")).to_contain_text("14 of 16")
        assert page.locator("#board").bounding_box() == place
        expect(page.locator("#board")).to_be_in_viewport(ratio=0.99)
        assert not serious_faults(page)


def test_a_double_click_settles_one_photo_and_a_slip_none(tmp_path, open_page):
    for number in range(3):
        paint(tmp_path / f"{number}.png", "trotter", "snouter", boxes=scattered(number))
    with served(tmp_path) as port:
        page = open_page(port)
        page.get_by_role("button", name="That's right").dblclick(delay=60)
        expect(page.locator("#count")).to_contain_text("1 of 3")
        box = page.locator("#board rect").first.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 4, y + 4)
        page.mouse.up()
        expect(page.locator("#saved")).to_be_empty()
        page.reload()
        expect(page.locator("#count")).to_contain_text("1 of 3")
        press(page, "u")
        expect(page.locator("#count")).to_contain_text("0 of 3")
        expect(page.locator("#saved")).to_be_empty()
    assert Corrections().store.ids() == []


def test_a_pinch_draws_no_box(tmp_path, open_page):
    paint(tmp_path / "1.png", "trotter")
    with served(tmp_path) as port:
        page = open_page(port, PHONE)
        expect(page.locator("#board rect")).to_have_count(1)
        board = page.locator("#board").bounding_box()
        x, y = board["x"] + 0.7 * board["width"], board["y"] + 0.55 * board["height"]
        touches = page.context.new_cdp_session(page)
        for kind, apart in ("touchStart", 5), ("touchMove", 25), ("touchMove", 45), ("touchEnd", 0):
            points = [{"x": x + side * apart, "y": y + side * apart} for side in (-1, 1) if apart]
            touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        expect(page.locator("#board rect")).to_have_count(1)
        expect(page.locator("#saved")).to_be_empty()


def test_a_second_window_follows_and_never_overwrites(tmp_path, open_page):
    file = paint(tmp_path / "1.png", "trotter", "trotter")
    with served(tmp_path) as port:
        first, second = open_page(port), open_page(port)
        for page in first, second:
            expect(page.locator("#headline")).to_contain_text("Double Trotter")
        press(first, "3", "3")
        expect(second.locator("#headline")).to_contain_text("Double Razorback")

        held = []
        second.route("**/api/photos", lambda route: held.append(route))
        press(first, "5", "5")
        expect(first.locator("#headline")).to_contain_text("Double Snouter")
        press(second, "6")
        expect(second.get_by_role("alert")).to_contain_text("changed in another window")
        second.unroute_all(behavior="ignoreErrors")
        expect(second.locator("#headline")).to_contain_text("Double Snouter")
    assert scored(file).headline == "Double Snouter: 40 points"


def test_a_change_that_is_sent_twice_is_no_conflict(folder):
    client = TestClient(app_for(folder))
    address = f"{address_of(client, 2)}?seen="
    assert all(client.put(address, json={"pigs": RAZORBACKS}).is_success for _ in range(2))
    assert client.delete(address).status_code == 409


@pytest.fixture
def film(tmp_path, monkeypatch):
    """Trotters lie there for two seconds, and then snouters. The watcher reports the trotters."""
    file = tmp_path / "game.avi"
    writer = cv2.VideoWriter(str(file), cv2.VideoWriter.fourcc(*"MJPG"), 10, (320, 240))
    for pose in ["trotter"] * 20 + ["snouter"] * 20:
        writer.write(np.asarray(painting(pose, pose))[..., ::-1].copy())
    writer.release()
    pixels = np.asarray(painting("trotter", "trotter", "razorback"))
    pair = ColourReader().read(Picture.from_pixels(np.asarray(painting("trotter", "trotter"))))
    throws = [Record(str(file), pair, time_s=1.0, source=pixels)]
    for module in "scorer.teaching.examples.review", "scorer.photos.videos":
        monkeypatch.setattr(f"{module}.throws_in", lambda *_: throws)
    return file


def test_a_spare_pig_in_a_video_is_not_taught_as_table(film):
    client = TestClient(app_for(film.parent))
    [throw] = client.get("/api/photos").json()["photos"]
    client.put(f"/api/photos/{throw['id']}", json={"pigs": throw["pigs"]})
    with gathered([], kept=True) as dataset:
        seen = ColourReader().read(Picture.open(dataset.examples[0].path))
    assert [pig.pose for pig in seen.pigs] == ["trotter", "trotter"]


def test_a_throw_that_still_lies_there_is_not_added_again(film):
    client = TestClient(app_for(film.parent))
    found = client.get("/api/photos").json()
    added = client.post(f"/api/videos/{found['videos'][0]['id']}/throws?at=1.9").json()
    assert added["id"] == found["photos"][0]["id"]


def test_a_videos_false_throw_is_struck_out_and_a_missed_one_added(film, open_page):
    with served(film.parent) as port:
        page = open_page(port)
        page.get_by_role("button", name="Not a throw").click()
        expect(page.locator("#headline")).to_have_text("Not a throw")
        page.get_by_role("button", name="Add a throw").click()
        expect(page.locator("output")).to_have_text("0:01.0")
        page.get_by_label("Moment", exact=True).fill("3")
        assert not serious_faults(page)
        page.get_by_role("button", name="Add this throw").click()
        expect(page.locator("#headline")).to_contain_text("Double Snouter")
        press(page, "Enter")
        expect(page.locator("#count")).to_contain_text("All settled")

    [record] = PhotoScorer(reader=ColourReader()).score_all(film)
    assert (record.time_s, record.points, record.corrected) == (3, 40, True)
    for folders in [], [film.parent]:
        with gathered(folders, kept=True) as dataset:
            assert [[pig.pose for pig in one.pigs] for one in dataset.examples] == [["snouter"] * 2]
    again = TestClient(app_for(film.parent)).get("/api/photos").json()["photos"]
    assert {one["headline"] for one in again} == {"Not a throw", "Double Snouter: 40 points"}
