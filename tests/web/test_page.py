"""The page in Chromium. The camera and the model are stand-ins; all else is real."""

import pytest

from scorer.live import commands
from scorer.rules import OINKER, Throw
from tests.live import stand_ins
from tests.live.stand_ins import PIG_OUT, SNOUTER, TROTTER
from tests.web.rig import NETWORK_NAME, PHONE, expect, totals, turn_points
from tests.web.taps import STOPWATCH, button
from vision.watching import events

HOSTILE = "<img src=x onerror=alert(1)>"
PHOTO = {"name": "throw.jpg", "mimeType": "image/jpeg", "buffer": stand_ins.jpeg()}
LISTEN = """
window.spoken = [];
speechSynthesis.speak = (utterance) => spoken.push(utterance.text);
speechSynthesis.getVoices = () => [];
navigator.wakeLock.request = async (kind) => (window.awake = kind) && { released: false };
"""


def test_a_whole_game_on_a_laptop_and_a_phone(server, open_page):
    hands = server.start().hands
    laptop = open_page(server.address, script=LISTEN + STOPWATCH)
    phone = open_page(server.address, PHONE, STOPWATCH)

    laptop.get_by_role("textbox", name="Player 1").fill("Å")
    laptop.get_by_role("textbox", name="Player 2").fill("å")
    button(laptop, "Start the game").click()
    expect(laptop.get_by_text("Two players are called")).to_be_visible()
    laptop.get_by_role("textbox", name="Player 2").fill(HOSTILE)
    laptop.get_by_label("Play to").fill("50")
    laptop.get_by_label("Hog Call").check()
    button(laptop, "Start the game").click()
    expect(phone.locator(".player .name")).to_have_text(["Å", HOSTILE])
    button(laptop, "Turn the caller on").click()

    # A correction takes two taps, and the caller follows it.
    hands.throw(SNOUTER)
    expect(phone.get_by_role("img", name="Snouter", exact=True)).to_be_visible()
    phone.locator(".last").tap()
    phone.locator("dialog .throw-card").first.tap()
    expect(turn_points(laptop)).to_have_text("15")
    assert laptop.evaluate("spoken.at(-1)").startswith("Correction: Leaning Jowler, 15.")

    # The space bar banks, though another button was clicked last, and waits for rolling pigs.
    hands.begin()
    laptop.keyboard.press("Space")
    expect(phone.locator("#bank")).to_have_text("Banking…")
    hands.land(TROTTER)
    expect(totals(phone)).to_have_text(["20", "0"])
    expect(button(laptop, "Turn the caller off")).to_be_visible()

    # A Hog Call that is still being entered when the pigs land goes to that throw.
    button(phone, "Sooee!").tap()
    hands.throw(TROTTER)
    expect(button(phone, "On the throw just made")).to_have_attribute("aria-pressed", "true")
    button(phone.get_by_role("dialog"), "Trotter").tap()
    expect(totals(laptop)).to_have_text(["30", "0"])

    # An Oinker is confirmed first, with a zoom, and a throw made meanwhile is kept.
    hands.throw(OINKER)
    hands.throw(SNOUTER)
    expect(laptop.get_by_role("img", name="Zoom of the gap")).to_be_visible()
    expect(laptop.get_by_text("Up next: Snouter")).to_be_visible()
    assert phone.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    phone.get_by_role("button", name="Yes, Oinker").tap()
    expect(laptop.get_by_role("heading", name="Å’s turn")).to_be_visible()
    expect(turn_points(laptop)).to_have_text("10")

    # By keyboard: a throw by hand, taken back and restored.
    for keys, points in [("44", "30"), ("u", "10"), ("r", "30")]:
        laptop.keyboard.type(keys)
        expect(turn_points(laptop)).to_have_text(points)
    phone.locator("#bank").tap()
    for page in (laptop, phone):
        expect(page.get_by_role("heading", name="Å wins!")).to_be_visible()
    expect(laptop.locator(".chances polyline")).to_have_count(2)

    button(phone, "Rematch").tap()
    expect(totals(laptop)).to_have_text(["0", "0"])
    expect(laptop.get_by_role("heading", name=f"{HOSTILE}’s turn")).to_be_visible()
    laptop.get_by_role("link", name="History").click()
    expect(laptop.locator(".game-row").nth(1)).to_contain_text("Å wins!")
    laptop.get_by_role("link", name="Statistics").click()
    expect(laptop.locator(".overview dd").first).to_have_text("6")
    laptop.get_by_label("Player", exact=True).select_option(HOSTILE)
    expect(laptop.locator(".overview dd").first).to_have_text("2")
    assert laptop.locator("img[src=x]").count() == 0
    assert laptop.evaluate("awake") == "screen"


def test_mending_asking_and_coaching(server, open_page):
    hands, live = server.start().hands, server.live
    live.do(commands.NewGame(players=("A", "B"), rules={"target": 30}))
    live.do(commands.SetOptions(hands_free=False))
    page = open_page(server.address, script=STOPWATCH)
    expect(page.get_by_text("No camera: enter throws by hand")).to_be_visible()
    expect(page.get_by_role("complementary", name="Coach")).to_be_hidden()

    button(page, "Snouter").click()
    button(page, "Side (dot)").click()
    expect(turn_points(page)).to_have_text("10")
    page.locator(".controls input[type=file]").set_input_files(PHOTO)
    expect(turn_points(page)).to_have_text("20")
    page.locator(".last").click()
    button(page, "This was the next player's throw").click()
    button(page, "Change it").click()
    expect(totals(page)).to_have_text(["10", "0"])

    hands.lose_one()
    expect(page.get_by_role("img", name="A replay")).to_have_js_property("naturalWidth", 320)
    button(page, "Enter it").click()
    page.keyboard.type("41")
    expect(turn_points(page)).to_have_text("15")
    hands.throw(PIG_OUT, ("the left pig may be side dot or side no dot",))
    expect(page.get_by_text("The left pig may be")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="A’s turn")).to_be_visible()

    hands.throw(Throw("trotter", "trotter"))
    button(page, "Menu").click()
    page.get_by_role("switch", name="Coach").check()
    page.get_by_label("Another player").fill("C")
    page.keyboard.press("Enter")
    expect(totals(page)).to_have_count(3)
    page.keyboard.press("Escape")
    for words in ("Bank", "21% Pig Out", "100% to win", "Kern"):
        expect(page.get_by_role("complementary", name="Coach")).to_contain_text(words)


def test_a_phone_joins_by_the_secret_and_is_led_to_https(no_network, server, open_page):
    link = server.start(shared=True).address.replace("127.0.0.1", NETWORK_NAME)
    phone = open_page(link.partition("?")[0], PHONE)
    expect(phone.get_by_text("Scan the game's QR code")).to_be_visible()
    phone.goto(link)
    expect(phone.get_by_role("img", name="QR code")).not_to_have_js_property("naturalWidth", 0)
    assert "key" not in phone.url
    # Plain HTTP has no wake lock either, so the first tap starts the silent video.
    with phone.expect_request("**/awake.mp4"):
        button(phone, "Use this device's camera").tap()
    phone.get_by_role("link", name="Open the secure page").tap()
    expect(phone.get_by_role("heading", name="Camera", exact=True)).to_be_visible()
    assert phone.evaluate("[location.protocol, isSecureContext]") == ["https:", True]


def test_setting_up_the_camera(server, open_page):
    live = server.start("browser").live
    server.film(stand_ins.jpeg())
    live.camera.watcher.view = events.View(events.Phase.READY, advice=(events.Advice.TOO_DARK,))
    page = open_page(server.address, script=STOPWATCH)
    expect(page.get_by_text("The picture is dark")).to_be_visible()
    expect(page.locator(".stage canvas")).to_have_attribute("width", "320")

    button(page, "Mark the pen").click()
    box = page.locator(".overlay").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(button(page, "Mark the pen")).to_have_attribute("aria-pressed", "true")
    assert live.camera.settings.pen is None, "a click without a drag marks nothing"
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 5, box["y"] + box["height"] + 5)
    page.mouse.up()
    expect(button(page, "Clear the pen")).to_be_visible()
    assert live.camera.settings.pen.box((100, 100)) == pytest.approx((50, 50, 100, 100), abs=1)
    button(page, "Mark the throwing area").click()
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    expect(button(page, "Clear the throwing area")).to_be_visible()
    assert live.camera.settings.area.left == 0.075
