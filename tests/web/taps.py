"""Fingers that are quicker than the page, however busy the machine that runs the test."""

from contextlib import contextmanager

from tests.web.rig import expect

SIZES = {
    "phone": (390, 844),
    "phone on its side": (844, 390),
    "tablet": (768, 1024),
    "laptop": (1280, 720),
    "TV": (1920, 1080),
}
STOPWATCH = """
window.unhurried = window.setTimeout;
window.frozen = null;
window.setTimeout = (action, delay) =>
  unhurried(() => (frozen ? frozen.push(action) : action()), delay <= 500 ? 0 : delay);
"""
"""Runs the page's short timers at once, unless `instant` is holding them."""


def touch_screen(size):
    width, height = SIZES[size]
    return {"viewport": {"width": width, "height": height}, "is_mobile": True, "has_touch": True}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


@contextmanager
def instant(page):
    """No time passes for a page that was opened with `STOPWATCH`."""
    page.evaluate("frozen = []")
    yield
    page.evaluate("for (const action of frozen.splice(0)) action(); frozen = null")


def middle(control):
    """Once it can be tapped."""
    control.click(trial=True)
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def double_tap(control, between=None):
    """Two taps on one spot. The second waits for `between` to show, as after a quick server."""
    page, spot = control.page, middle(control)
    with instant(page):
        page.mouse.click(*spot)
        if between:
            expect(between).to_be_visible()
        page.mouse.click(*spot)


def settle(page):
    """Waits until every command that the page has sent is answered."""
    page.evaluate("""async () => {
      const { unanswered } = await import("/static/js/api.js");
      while (unanswered.length) await new Promise(requestAnimationFrame);
    }""")


def catch_up(page, serial):
    """Waits until the page shows the table of that serial number, or a later one."""
    page.evaluate(
        """async (serial) => {
          const { state } = await import("/static/js/state.js");
          while (!(state.table?.serial >= serial)) await new Promise(requestAnimationFrame);
        }""",
        serial,
    )
