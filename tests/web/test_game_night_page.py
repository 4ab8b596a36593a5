"""The rules card, the computer, sounds, sums, the story and the players, in Chromium."""

from PIL import Image

from scorer.live import commands
from scorer.rules import OINKER, Rules, Throw
from tests.live.stand_ins import PIG_OUT, SNOUTER, TROTTER, jpeg
from tests.web.axe import serious_faults
from tests.web.rig import NETWORK_NAME, expect, totals, turn_points
from tests.web.taps import STOPWATCH, button, catch_up
from vision.watching import events

SIXTY = Throw("leaning_jowler", "leaning_jowler")
SMALL_PHONE = {"viewport": {"width": 375, "height": 553}, "is_mobile": True, "has_touch": True}
# The clock of its sounds is the test's, so that none is left out for coming late.
LISTEN = """
window.spoken = [];
speechSynthesis.speak = (utterance) => utterance.text && spoken.push(utterance.text);
speechSynthesis.getVoices = () => [];
window.notes = [];
window.audioTime = 0;
Object.defineProperty(BaseAudioContext.prototype, "currentTime", { get: () => audioTime });
OscillatorNode.prototype.start = function (time) {
  notes.push([this.type, Math.round(this.frequency.value), time]);
};
OscillatorNode.prototype.stop = () => {};
"""
HEARD = """async () => {
  const { TUNES } = await import("/static/js/sounds.js");
  const [played, names] = [notes.splice(0), []];
  audioTime += 10;
  if (played.some(([, , time], n) => n && time <= played[n - 1][2])) return "overlapping";
  while (played.length) {
    const [name, tune] = Object.entries(TUNES).find(([, [type, ...own]]) =>
      own.every(([hertz], n) => played[n]?.[0] === type && played[n][1] === hertz));
    played.splice(0, tune.length - 1);
    names.push(name);
  }
  return names;
}"""


def heard(server, page):
    catch_up(page, server.live.publisher.latest()["table"]["serial"])
    return page.evaluate(HEARD)


def test_the_sounds_and_the_callers_words_come_in_the_order_of_play(server, open_page):
    live, hands = server.start().live, server.hands
    live.do(commands.NewGame(players=("Ann", "Bob"), rules=Rules(target=60)))
    page = open_page(server.address, script=LISTEN + STOPWATCH)
    button(page, "Turn the caller on").click()

    def throw(thrown, side, *doubts):
        hands.throw(thrown, doubts, direction=events.Direction(side, 0.95))

    def answer(thrown):
        live.do(commands.Answer(question=live.table.question.id, throw=thrown))

    for move, sounds, words in (
        (lambda: throw(SNOUTER, 180), ["throw"], "Snouter, 10. Ann has 10 this turn."),
        (
            lambda: throw(TROTTER, 0),
            ["bank", "throw"],
            "Ann banked 10. Bob is up. Trotter, 5. Bob has 5 this turn.",
        ),
        (lambda: throw(PIG_OUT, 0), ["pig_out"], "Pig Out! Ann to throw."),
        (lambda: throw(OINKER, 180), ["question"], "Oinker? Please check."),
        (lambda: answer(OINKER), ["oinker"], "Oinker! Bob to throw."),
        (lambda: throw(SIXTY, 0), ["rare"], "Double Leaning Jowler, 60. Bob has 60 this turn."),
        (lambda: live.do(commands.Bank()), ["win"], "Bob banks 60, making 60. Bob wins!"),
    ):
        move()
        assert heard(server, page) == sounds
        assert page.evaluate("spoken.splice(0).at(-1)") == words

    button(page, "Menu").click()
    page.get_by_role("switch", name="Sounds").uncheck()
    live.do(commands.Retrace(type="undo"))
    live.do(commands.Bank())
    assert heard(server, page) == []


def test_a_rare_throw_is_cheered_and_the_next_does_not_wait(server, open_page):
    live, hands = server.start("browser").live, server.hands
    server.film(jpeg())
    live.do(commands.NewGame(players=("Ann",), rules=Rules(target=500)))
    page = open_page(server.address)
    expect(page.locator(".stage:not(.dark)")).to_be_visible()
    for motion, picture in ("reduce", ".crop"), ("no-preference", ".replay"):
        page.emulate_media(reduced_motion=motion)
        hands.begin()
        hands.land(SIXTY, replay=lambda: events.Replay(((0.0, jpeg(0)), (0.1, jpeg(50)))))
        expect(page.locator(".cheer")).to_contain_text("1 in 6,000 throws")
        expect(page.locator(f".cheer {picture}").first).to_be_visible()
        if picture == ".replay":
            expect(page.locator(".cheer .replay")).to_have_js_property("naturalWidth", 320)
        hands.throw(TROTTER)
        expect(page.locator(".last .label")).to_have_text("Trotter")
        assert page.locator(".cheer").count() == 0


def test_a_child_alone_on_a_phone(no_network, server, open_page, monkeypatch, tmp_path):
    monkeypatch.setattr("scorer.live.preferences.COMPUTER_PACE", 1e9)
    monkeypatch.setattr("secrets.randbits", lambda _: 1)
    link = server.start(shared=True).address.replace("127.0.0.1", NETWORK_NAME)
    page = open_page(link, SMALL_PHONE, STOPWATCH + "Math.random = () => 0;")
    page.get_by_label("Player 1", exact=True).fill("Ann")
    page.get_by_label("Computer opponent").select_option("careful")
    page.get_by_label("Play to").fill("40")
    page.get_by_label("Gentle Piggyback").check()
    button(page, "Draw who starts").tap()
    expect(page.get_by_text("Ann starts!")).to_be_visible()
    button(page, "Start the game").tap()
    expect(page.locator(".player .name")).to_have_text(["Ann", "Careful Computer"])

    button(page, "New to the game? See the rules").tap()
    for words in "bank 40 points", "It counts as an Oinker", "15 points", "3 in 100 pigs":
        expect(page.get_by_role("dialog")).to_contain_text(words)
    expect(page.get_by_role("dialog")).not_to_contain_text("Sooee")
    assert not serious_faults(page)
    button(page, "Close").tap()
    expect(page.get_by_text("Throw both pigs!")).to_be_visible()

    button(page, "Menu").tap()
    button(page, "1+2: Ann adds it up").tap()
    button(page, "Close").tap()
    for pose in "Trotter", "Snouter":
        button(page, pose).tap()
    expect(page.locator(".terms")).to_have_text("5+10=?")
    assert "15" not in page.locator(".game").inner_text()
    assert not serious_faults(page)
    for key in "1", "4", "Done":
        button(page, key).tap()
    expect(page.locator(".toast")).to_have_text("Nearly! 5 and 10 make 15.")
    expect(turn_points(page)).to_have_text("15")

    page.locator("#bank").tap()
    expect(page.get_by_role("heading", name="Careful Computer is throwing")).to_be_visible()
    expect(page.locator("#bank")).to_be_disabled()
    monkeypatch.setattr("scorer.live.preferences.COMPUTER_PACE", 0.5)
    expect(page.locator(".computer .pose")).to_have_count(2)
    expect(page.locator(".toast").last).to_contain_text("because a careful player stops at 15")
    server.hands.throw(SIXTY)
    page.locator("#bank").tap()
    expect(totals(page).first).to_have_text("75")

    for title in "Turning point", "Luckiest", "Wisest banker":
        expect(page.locator(".story")).to_contain_text(title)
    expect(page.locator(".story .best li")).to_have_count(2)
    with page.expect_download() as saving:
        button(page, "Save as a picture").tap()
    saving.value.save_as(tmp_path / "story.png")
    with Image.open(tmp_path / "story.png") as poster:
        colours = {colour for _, colour in poster.convert("RGB").getcolors(2**24)}
    assert any(red > 240 and green + blue < 30 for red, green, blue in colours), "the throw's photo"


def test_players_are_remembered_dressed_and_merged(server, open_page):
    live, hands = server.start().live, server.hands
    for name in "Ann", "Anne":
        live.do(commands.NewGame(players=(name, "Bob"), rules=Rules(target=20)))
        hands.throw(SIXTY)
        live.do(commands.Bank())
    page = open_page(f"{server.address}#/players", script=STOPWATCH)
    button(page, "Change Anne").click()
    page.get_by_label("The same player as").select_option("Ann")
    button(page, "Merge").click()
    ann = page.locator(".record", has_text="Also written Anne")
    for words in "2 wins in 2 games", "Against Bob: won 2, lost 0", "Double Leaning Jowler":
        expect(ann).to_contain_text(words)
    expect(ann.locator(".crop")).to_have_count(2)
    assert not serious_faults(page)
    button(page, "Change Ann").click()
    button(page, "green").click()
    assert not serious_faults(page)
    page.goto(f"{server.address}#/")
    expect(page.locator(".player").first).to_have_css("background-color", "rgb(155, 229, 139)")
    page.goto(f"{server.address}#/new")
    button(page, "Remove player 2").click()
    button(page, "Add Bob").click()
    expect(page.get_by_label("Player 2", exact=True)).to_have_value("Bob")
