"""The game fits the five sizes and passes axe-core. History and Teach have their own tests."""

from pprint import pformat

import pytest

from scorer.live import commands
from scorer.rules import OINKER, PIGGYBACK, Rules, Throw
from tests.live.stand_ins import PIG_OUT, SNOUTER, TROTTER
from tests.web.axe import serious_faults
from tests.web.rig import expect
from tests.web.taps import SIZES, STOPWATCH, button

NAMES = "Great-Aunt Wilhelmina Featherstonehaugh the Second", "B", "W" * 30, "D", "E", "F"
SIXTY = Throw("leaning_jowler", "leaning_jowler")
TOTALS = ".player .total, #bank, .tools button"

# The elements that are cut off by the screen or by an ancestor, or lie under something else.
OBSCURED = """(selector) => [...document.querySelectorAll(selector)].filter((element) => {
  const { left, right, top, bottom, width, height } = element.getBoundingClientRect();
  const [x, y] = [left + width / 2, top + height / 2];
  const edges = [[left + 2, y], [right - 2, y], [x, top + 2], [x, bottom - 2]];
  return width && !edges.every((point) => element.contains(document.elementFromPoint(...point)));
}).map((element) => element.textContent || element.className)"""


def at_every_size(page):
    for name, (width, height) in SIZES.items():
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("new Promise(requestAnimationFrame)")
        expect(page.locator("[data-resting]")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        yield name


def play_a_round(server, names):
    live, hands = server.start().live, server.hands
    live.do(commands.NewGame(players=names, rules=Rules(target=200, hog_call=True)))
    live.do(commands.SetOptions(coach=True, hands_free=False))
    for throw in SIXTY, SIXTY:
        hands.throw(throw)
    live.do(commands.Bank())
    for _ in names[1:]:
        hands.throw(PIG_OUT)
    hands.throw(SIXTY)


@pytest.mark.parametrize("players", [2, 6])
def test_all_that_matters_is_in_view_and_the_buttons_hold_still(server, open_page, players):
    play_a_round(server, NAMES[:players])
    live, hands = server.live, server.hands
    page = open_page(server.address, script=STOPWATCH)
    expect(page.locator(".tag")).to_have_text("+60")
    places = {}

    def check(selector):
        for size in at_every_size(page):
            assert page.evaluate(OBSCURED, f"{TOTALS}, {selector}") == [], size
            place = button(page, "Undo").bounding_box()
            assert places.setdefault(size, place) == pytest.approx(place, abs=1), size
            yield size

    for size in check(".tag, .turn h1 span, .last, .coach, .pad .keys button"):
        cards = [card.bounding_box() for card in page.locator(".player").all()]
        rows = [sum(card["y"] == y for card in cards) for y in {card["y"] for card in cards}]
        assert len(set(rows)) == 1, size
        total, tag = (page.locator(f".up .{part}").bounding_box() for part in ("total", "tag"))
        assert total["x"] + total["width"] < tag["x"], size
        assert total["width"] > total["height"], size

    hands.throw(OINKER, ("the pigs seem to touch",))
    hands.throw(SNOUTER)
    expect(page.get_by_text("Up next: Snouter")).to_be_visible()
    assert list(check(".question button, .zoom .crop, .zoom figcaption, .ticker span"))

    live.do(commands.Answer(question=live.table.question.id, throw=SIXTY))
    live.do(commands.Bank())
    expect(page.locator(".chances polyline")).to_have_count(players)
    expect(page.locator(".turn .points b")).to_have_text("130")  # 60, 60 and the Snouter
    for size in check(".winner .answers > *, .headline span"):
        assert page.locator(".winner .plot").bounding_box()["height"] > 90, size


def test_axe_finds_no_serious_fault_on_any_screen(server, open_page):
    play_a_round(server, NAMES)
    live, hands = server.live, server.hands
    hands.throw(TROTTER)
    live.do(commands.Mend(type="remove", move=live.table.game.version))
    live.do(commands.Enter(throw=PIGGYBACK))
    hands.throw(SNOUTER)
    live.do(commands.Bank())
    hands.throw(SIXTY)
    live.do(commands.Bank())
    hands.throw(SNOUTER)
    page = open_page(server.address, script=STOPWATCH)
    faults = {}

    def examine(screen, ready):
        expect(page.locator(ready).first).to_be_visible()
        faults[screen] = serious_faults(page)
        page.keyboard.press("Escape")

    examine("game", ".player.out")
    for name in "By hand", "Sooee!", "Menu", "Add a phone":
        button(page, name).click()
        examine(name, "dialog")
    page.locator(".last").click()
    examine("correction", "dialog")
    button(page, "B banks 10").click()
    button(page, "Strike it out").click()
    examine("consequences", "dialog .bullets")

    page.set_viewport_size(dict(zip(("width", "height"), SIZES["phone"], strict=True)))
    hands.lose_one()
    examine("unread throw", ".replay")
    live.do(commands.Retrace(type="undo"))
    hands.throw(OINKER)
    examine("question", ".zoom")
    live.do(commands.Answer(question=live.table.question.id, throw=SIXTY))
    for throw in SIXTY, SIXTY, SIXTY:
        hands.throw(throw)
    live.do(commands.Bank())
    examine("winner", ".winner .plot")

    for address, ready in {
        "new": ".lobby",
        "camera": ".camera-panel",
        "place": ".placings img",
        "place/lid": ".practice-throws",
        "stats": ".figures",
    }.items():
        page.goto(f"{server.address}#/{address}")
        examine(address, ready)
    assert not any(faults.values()), pformat(faults)
