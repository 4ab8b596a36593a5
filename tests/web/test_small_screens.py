"""Phones lose height to their browser's bars. In every state, every control can still be hit."""

import pytest

from scorer.live import commands
from scorer.rules import OINKER, Rules, Throw
from tests.live.stand_ins import SNOUTER, TROTTER, jpeg
from tests.web.rig import expect
from tests.web.taps import STOPWATCH
from vision.watching import events

VIEWPORTS = (802, 293), (667, 331), (390, 664), (360, 640), (375, 553)
NAMES = "Wilhelmina", "Bo", "Christopher", "Di", "Ed"
SIXTY = Throw("leaning_jowler", "leaning_jowler")
ALWAYS = ".player .total, #bank, .tools button, #nav button"

# Each control whose middle is on the screen but hits something else, and each that must be there.
FAULTS = """async (needed) => {
  do await new Promise(requestAnimationFrame);
  while (document.querySelector("[data-resting]"));
  const faults = [];
  for (const control of document.querySelectorAll(`button, a[href], label, ${needed}`)) {
    const { left, top, width, height, bottom } = control.getBoundingClientRect();
    const hit = document.elementFromPoint(left + width / 2, top + height / 2);
    const isNeeded = control.matches(needed);
    if (!width || control.closest(".scorepad")) continue;  // That scrolls sideways.
    const isCut = isNeeded && (top < -1 || bottom > innerHeight + 1);
    if (isCut || ((hit || isNeeded) && !control.contains(hit)))
      faults.push(`${control.textContent || control.className} under ${hit?.className}`);
  }
  return faults;
}"""


@pytest.fixture(params=[2, 6], ids="{} players".format)
def table(request, server, open_page, monkeypatch):
    monkeypatch.setattr("scorer.live.preferences.COMPUTER_PACE", 1e9)
    live = server.start("browser").live
    rules = Rules(target=150, hog_call=True)
    live.do(commands.NewGame(players=NAMES[: request.param - 1], rules=rules, computer="bold"))
    live.do(commands.SetOptions(coach=True))
    phone = {"viewport": {"width": 390, "height": 664}, "is_mobile": True, "has_touch": True}
    page, faults = open_page(server.address, phone, STOPWATCH), {}

    def check(state, needed):
        expect(page.locator(needed.split(",")[0]).first).to_be_visible()
        for width, height in VIEWPORTS:
            page.set_viewport_size({"width": width, "height": height})
            if found := page.evaluate(FAULTS, f"{ALWAYS}, {needed}"):
                faults[state, width, height] = found
            assert page.evaluate("document.documentElement.scrollWidth") <= width

    yield server, page, check
    assert not faults


def test_every_state_of_the_game(table):
    server, _, check = table
    live, hands = server.live, server.hands
    check("pad", ".pad .keys button, .last.empty button")
    server.film(jpeg())
    hands.throw(TROTTER, direction=events.Direction(180, 1))
    check("camera", ".stage:not(.dark) canvas ~ .overlay, .last, .coach, .seat-switch")

    doubts = ("the pigs seem to touch, but one view cannot settle it",)
    hands.throw(OINKER, doubts, direction=events.Direction(180, 1))
    check("question", ".question .zoom .crop, .question button, .question h2, .question .why")
    live.do(commands.Answer(question=live.table.question.id, throw=SIXTY))
    hands.lose_one()
    check("unread", ".question .replay, .question button, .question h2")
    live.do(commands.Answer(question=live.table.question.id, throw=None))

    live.do(commands.SetProfile(name=NAMES[0], adds_up=True))
    hands.throw(SIXTY, direction=events.Direction(180, 1))
    check("sum", ".digits button, .terms b, .terms output")
    live.do(commands.SetProfile(name=NAMES[0], adds_up=False))
    live.do(commands.Bank())

    if len(live.table.game.state.players) > 2:
        hands.throw(SNOUTER, direction=events.Direction(270, 1))
        hands.throw(SIXTY, direction=events.Direction(0, 1))
        if question := live.table.question:
            live.do(commands.NameThrower(question=question.id, player=2))
        check("passed", ".seat-news button")
        hands.throw(TROTTER, direction=events.Direction(180, 1))
        check("thrower", ".throwers button, .question h2, .question .answers button")
        live.do(commands.NameThrower(question=live.table.question.id, player=None))
        live.do(commands.Bank())
        for player in 3, 4:
            live.do(commands.StandUp(type="skip", player=player))
    check("computer", ".computer h2")

    live.do(commands.StandUp(type="skip", player=live.table.game.state.current))
    hands.throw(SIXTY, direction=events.Direction(180, 1))
    check("winning", ".seat-news .primary")
    live.do(commands.Bank())
    expect(table[1].locator(".story .lines li").first).to_be_visible()
    check("winner", ".winner .answers > *, .headline span")
