"""A tab in a browser that Playwright cannot drive, and a whole game to play in it."""

from tests.cameras.waiting import until
from tests.live.stand_ins import SNOUTER, TROTTER

PATIENCE = 120
_SPOT = """(selector, text) => {
  const all = [...document.querySelectorAll(selector)];
  const control = all.find((one) => one.textContent.includes(text) && one.checkVisibility());
  if (!control || control.matches(":disabled, [data-resting]")) return null;
  control.scrollIntoView({ block: "center" });
  // A script's scroll is announced a frame late, and a redraw until then takes it for a move.
  document.dispatchEvent(new Event("scroll"));
  const box = control.getBoundingClientRect();
  const spot = { x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) };
  return control.contains(document.elementFromPoint(spot.x, spot.y)) ? spot : null;
}"""


class Tab:
    """A driver adds `open`, `call` for a script's result, and `act` for WebDriver's actions."""

    def shows(self, selector, *texts):
        """Waits until the elements that match hold these texts."""
        read = "(selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent)"
        until(lambda: self.call(read, selector) == list(texts), PATIENCE)

    def click(self, selector, text=""):
        """With the mouse, once the control is enabled and nothing covers it."""
        spot = until(lambda: self.call(_SPOT, selector, text), PATIENCE)
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        actions = [{"type": "pointerMove", **spot}, *presses]
        self.act({"type": "pointer", "id": "mouse", "actions": actions})

    def type(self, text):
        actions = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self.act({"type": "key", "id": "keys", "actions": actions})


def fill_in_the_game(tab, *names):
    for number, name in enumerate(names, 1):
        tab.click(f"input[aria-label='Player {number}']")
        tab.type(name)
    tab.click("input[type=number]")
    tab.call("() => document.activeElement.select() ?? null")
    tab.type("15")


def play_to_the_winner(tab, hands, *names):
    tab.click("button", "Start the game")
    tab.shows(".player .name", *names)

    hands.throw(TROTTER)
    tab.shows("#turn-points", "5")
    tab.click("#bank")
    tab.shows(".player .total", "5", "0")

    hands.throw(SNOUTER)
    tab.shows("#turn-points", "10")
    tab.click(".last")
    tab.click("dialog .throw-card")
    tab.shows("#turn-points", "15")
    tab.click("#bank")
    until(lambda: f"{names[1]} wins" in tab.call("() => document.body.innerText"))
