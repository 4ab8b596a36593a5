"""Network cameras on the page, and stand-ins for an iPhone and an old TV."""

from scorer.rules import Setup
from tests.cameras.servers import MULTIPART, mjpeg, serving
from tests.live import stand_ins
from tests.live.stand_ins import SNOUTER
from tests.web.rig import PHONE, expect, turn_points
from tests.web.taps import button

IOS_SPEECH = """
window.spoken = [];
let unlocked = false;
speechSynthesis.getVoices = () => [];
speechSynthesis.speak = ({ text }) => {
  unlocked ||= ["click", "keydown"].includes(window.event?.type);
  if (unlocked && text) spoken.push(text);
};
"""
"""WebKit on iOS drops speech until some has been started inside a gesture."""


def test_a_stream_is_added_on_the_page_and_remembered(server, open_page):
    pictures = [stand_ins.jpeg(seed) for seed in range(2)] * 2000
    with serving(lambda path: (MULTIPART, mjpeg(pictures))) as address:
        page = open_page(server.start().address)
        page.get_by_role("button", name="Network camera").click()
        field = page.get_by_role("textbox", name="The stream's address")
        field.fill("pigs.mp4")
        button(page, "Add the stream").click()
        expect(page.locator("dialog").get_by_role("alert")).to_contain_text("needs a host")
        field.fill(address.replace("//", "//me:secret@"))
        button(page, "Add the stream").click()
        expect(page.locator(".stage canvas")).to_have_attribute("width", "320")
        page.close()
        server.close()

        page = open_page(server.start(None).address)
        expect(page.locator(".stage canvas")).to_have_attribute("width", "320")
        page.get_by_role("button", name="Network camera").click()
        assert "secret" not in page.content()
        page.get_by_role("button", name="Remove: The stream at 127.0.0.1").click()
        expect(page.get_by_role("combobox", name="Camera")).to_have_value("none")


def test_an_iphone_speaks_again_after_a_reload(server, open_page):
    server.start().live.seat(Setup(("A", "B")))
    phone = open_page(server.address, PHONE, IOS_SPEECH)
    phone.evaluate("import('/static/js/caller.js').then(({ caller }) => caller.toggle())")
    phone.reload()
    turn_points(phone).tap()
    server.hands.throw(SNOUTER)
    expect(turn_points(phone)).to_have_text("10")
    assert "Snouter" in phone.evaluate("spoken.join()")


def test_an_old_tv_gets_a_notice_instead_of_a_blank_page(server, browser):
    with browser.new_context() as context:
        context.route("**/main.js", lambda route: route.abort())  # It could not parse the modules.
        context.add_init_script("delete window.structuredClone")
        page = context.new_page()
        page.goto(server.start().address)
        expect(page.get_by_role("alert")).to_contain_text("This browser is too old")
