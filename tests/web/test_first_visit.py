"""Placing the camera, and adding a phone."""

from dataclasses import replace

import pytest

from scorer.rules import Setup
from tests.cameras.waiting import until
from tests.live import stand_ins
from tests.live.stand_ins import SNOUTER, TROTTER
from tests.web.axe import serious_faults
from tests.web.rig import NETWORK_NAME, PHONE, expect, turn_points
from tests.web.taps import button
from tests.web.test_devices import IOS_SPEECH
from vision.watching.events import Began, Shown

pytestmark = pytest.mark.usefixtures("no_network")


@pytest.fixture
def throw(server):
    """Before a camera that is on, at this many degrees above the table."""
    server.start("browser").film(stand_ins.jpeg())

    def throw(thrown, angle=50):
        reading = replace(stand_ins.reading(thrown), camera_angle=angle)
        sure = replace(reading, pigs=tuple(replace(pig, confidence=0.99) for pig in reading.pigs))
        pixels = stand_ins.pixels()
        for pig in sure.pigs:  # An edge inside each box, to be sharp.
            pixels[int(pig.box.top) + 20 : int(pig.box.bottom), int(pig.box.left) + 20 :][:, :9] = 0
        script = server.live.camera.watcher.script
        script.extend([Began(0, 1), Shown(0, 1, sure, pixels)])
        until(lambda: not script)

    return throw


def test_the_first_visit_offers_three_drawn_ways_until_it_is_skipped(server, open_page):
    page = open_page(server.start().address)
    drawings = page.locator(".first-visit a img")
    expect(drawings).to_have_count(3)
    for drawing in drawings.all():
        expect(drawing).not_to_have_js_property("naturalWidth", 0)
    button(page, "Skip").click()
    page.reload()
    expect(button(page, "Start the game")).to_be_visible()
    expect(drawings).to_have_count(0)
    page.get_by_role("link", name="Camera", exact=True).click()
    page.get_by_role("link", name="Place the camera").click()
    expect(page.locator(".placings img")).to_have_count(3)


def test_practice_says_what_to_change_aloud_and_counts_in_no_game(server, throw, open_page):
    server.live.seat(Setup(("A", "B")))
    page = open_page(f"{server.address}#/place/lid", script=IOS_SPEECH)
    expect(page.locator(".practice-throws li")).to_have_count(3)
    expect(button(page, "Add a phone as the scoreboard")).to_be_visible()
    button(page, "Spoken caller").click()
    for angle, said in (85, "Lower the camera"), (50, "Good!"):
        for thrown in SNOUTER, TROTTER, SNOUTER:
            throw(thrown, angle)
        expect(page.locator(".verdict")).to_contain_text(said)
        expect(page.locator(".practice-throws li")).to_have_text(["Snouter", "Trotter", "Snouter"])
        assert page.evaluate("spoken.at(-1)").startswith(said)
    expect(page.locator(".verdict")).to_be_in_viewport(ratio=1)

    page.get_by_role("link", name="Let’s play").click()
    until(lambda: server.live.table.halt is None)
    throw(TROTTER)
    expect(turn_points(page)).to_have_text("5")


def test_a_phone_that_comes_to_film_does_not_stop_the_game(server, throw, open_page):
    laptop = open_page(server.address)
    button(laptop, "Add a phone").click()
    laptop.get_by_role("switch", name="Let phones and TVs join").click()
    link = laptop.locator("dialog code").last.inner_text().replace("127.0.0.1", NETWORK_NAME)
    early = open_page(f"{link}#/place/phone", PHONE)
    expect(button(early, "Film with this phone")).to_be_visible()
    server.live.seat(Setup(("A", "B")))
    expect(turn_points(early)).to_be_visible()

    late = open_page(f"{link}#/place/phone", PHONE)
    late.get_by_text("A game is on").tap()
    throw(SNOUTER)
    expect(turn_points(laptop)).to_have_text("10")


def test_add_a_phone_is_a_switch_on_the_games_own_computer(server, open_page):
    server.start().live.seat(Setup(("A", "B")))
    server.hands.throw(SNOUTER)
    laptop, tv = open_page(server.address), open_page(server.address)
    button(laptop, "Add a phone").click()
    switch, codes = laptop.get_by_role("switch"), laptop.get_by_role("img", name="QR code")
    expect(switch).not_to_be_checked()
    expect(codes).to_have_count(0)
    with tv.expect_response("**/api/throws?key=*"):
        switch.click()
    expect(codes).to_have_count(2)
    for code in codes.all():
        expect(code).not_to_have_js_property("naturalWidth", 0)
    expect(laptop.get_by_text("Your connection is not private")).to_be_visible()
    assert not serious_faults(laptop)

    tv.locator("#bank").click()  # Another browser on this computer has kept its place.
    expect(tv.locator(".player .total")).to_have_text(["10", "0"])

    link = laptop.locator("dialog code").last.inner_text().replace("127.0.0.1", NETWORK_NAME)
    phone = open_page(link, PHONE)
    button(phone, "Add a phone").tap()
    expect(phone.get_by_role("img", name="QR code")).to_have_count(2)
    expect(phone.get_by_role("switch")).to_have_count(0)

    switch.click()
    expect(codes).to_have_count(0)
    expect(phone.locator("#offline")).to_be_visible()
    expect(laptop.locator("#offline")).to_be_hidden()
