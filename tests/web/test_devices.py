"""Network cameras on the page, and stand-ins for an iPhone and an old TV."""

import pytest

from scorer.live.sources import KNOWN_SOURCES
from scorer.rules import Setup
from scorer.web import lan
from tests.cameras.servers import MULTIPART, mjpeg, serving
from tests.cameras.waiting import until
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
SAFARIS_VOICES = """
speechSynthesis.getVoices = () => [
  ["speech.synthesis.voice", "Albert", "en-US"],
  ["speech.synthesis.voice", "Bells", "en-US"],
  ["eloquence.en-US", "Grandpa", "en-US"],
  ["voice.compact.de-DE", "Anna", "de-DE"],
  ["voice.compact.en-US", "Samantha", "en-US"],
].map(([family, name, lang]) => (
  { voiceURI: `com.apple.${family}.${name}`, name, lang, default: true, localService: true }
));
window.SpeechSynthesisUtterance = class {};
speechSynthesis.speak = ({ voice }) => (window.voice = voice?.name);
"""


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


def test_a_wrong_path_is_named_told_apart_and_mended_without_its_password(server, open_page):
    pictures = [stand_ins.jpeg(seed) for seed in range(2)] * 2000

    def reply(path):
        return (MULTIPART, mjpeg(pictures)) if path.endswith("right") else ("text/html", [b"<p>"])

    with serving(reply) as address:
        secret, camera = address.replace("//", "//me:secret@") + "/", server.start().live.camera
        for path in "one", "two":
            camera.add_stream(secret + path)
        page = open_page(server.address)
        expect(page.locator(".status")).to_contain_text("check the path")
        page.get_by_role("button", name="Network camera").click()
        rows = page.locator("dialog .row:has(code)")
        expect(rows).to_contain_text(["one", "twoIn use: no picture"])
        rows.last.get_by_role("button", name="Edit").click()
        field = page.get_by_role("textbox", name="The stream's address")
        assert "secret" not in page.content() + field.input_value()
        field.fill(field.input_value().replace("two", "right"))
        button(page, "Save and use it").click()
        expect(page.locator(".stage canvas")).to_have_attribute("width", "320")
        kept = server.live.table.store.read(KNOWN_SOURCES).streams
        assert list(kept.values()) == [f"{secret}one", f"{secret}right"]
        assert not any("address" in one for one in camera.sources())


def test_a_cameras_own_certificate_is_accepted_once_on_the_page(server, open_page, tmp_path):
    pictures = [stand_ins.jpeg(seed) for seed in range(2)] * 2000
    certificate = lan.certificate(tmp_path, [])
    with serving(lambda path: (MULTIPART, mjpeg(pictures)), certificate) as address:
        server.start().live.camera.add_stream(address)
        page = open_page(server.address)
        expect(page.locator(".stage .status")).to_contain_text("certificate is not trusted")
        page.get_by_role("button", name="Accept its certificate").click()
        button(page, "Accept").click()
        expect(page.locator(".stage canvas")).to_have_attribute("width", "320")
        page.close()
        server.close()

        camera = server.start(None).live.camera
        until(lambda: camera.frame)
        assert [one["kind"] for one in camera.sources()].count("stream") == 1


def test_safari_gets_an_ordinary_voice_though_it_calls_them_all_the_default(server, open_page):
    page = open_page(server.start().address, script=SAFARIS_VOICES)
    button(page, "Turn the caller on").click()
    assert page.evaluate("voice") == "Samantha"


def test_an_iphone_speaks_again_after_a_reload(server, open_page):
    server.start().live.seat(Setup(("A", "B")))
    phone = open_page(server.address, PHONE, IOS_SPEECH)
    phone.evaluate("import('/static/js/caller.js').then(({ caller }) => caller.toggle())")
    phone.reload()
    turn_points(phone).tap()
    server.hands.throw(SNOUTER)
    expect(turn_points(phone)).to_have_text("10")
    assert "Snouter" in phone.evaluate("spoken.join()")


@pytest.mark.parametrize("lack", ["delete window.structuredClone", "CSS.supports = () => false"])
def test_an_old_tv_gets_a_notice_instead_of_a_blank_page(server, browser, lack):
    with browser.new_context() as context:
        context.route("**/main.js", lambda route: route.abort())  # It could not parse the modules.
        context.add_init_script(lack)
        page = context.new_page()
        page.goto(server.start().address)
        expect(page.get_by_role("alert")).to_contain_text("This browser is too old")
