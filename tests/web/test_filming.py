"""A browser as the camera, on Wi-Fi that passes its frames on in bursts."""

import pytest

from scorer.storage import GameStore
from tests.cameras.waiting import until
from tests.web.program import THROWS, expect_the_first_throw, filming_chromium, playing
from tests.web.rig import devices, expect

BURSTS = """
const direct = window.fetch;
window.fetch = async (address, options) => {
  const phase = performance.now() % 1500;
  if (address.includes("camera/frame") && phase > 700)
    await new Promise((resolve) => setTimeout(resolve, 1500 - phase));
  return direct(address, options);
};
"""
"""Nothing gets through for 0.8 s in every 1.5."""
GAME = "--source", "none", "--players", "A", "--target", "1000", "--port", "0"


def film(open_page, address):
    page = open_page(f"{address}#/camera", script=BURSTS)
    page.get_by_role("button", name="Use this device's camera").click()
    expect(page.locator(".stage canvas")).to_be_visible()
    page.get_by_role("link", name="Back to the game").click()
    return page


def test_a_throw_is_scored_and_filming_outlives_a_reload(tmp_path):
    with (
        playing(*GAME) as (_, address),
        filming_chromium(tmp_path) as browser,
        devices(browser) as open_page,
    ):
        page = film(open_page, address)
        expect_the_first_throw(page)
        page.reload()
        expect(page.get_by_text("Filming")).to_be_visible()


@pytest.mark.real_time
def test_the_whole_demo_is_scored(tmp_path):
    with (
        playing(*GAME) as (_, address),
        filming_chromium(tmp_path, len(THROWS)) as browser,
        devices(browser) as open_page,
        GameStore.open() as store,
    ):
        page, [game] = film(open_page, address), store.games()

        def all_counted():
            page.wait_for_timeout(300)
            game.refresh()
            return len(game.steps) >= len(THROWS)

        until(all_counted, 90)
        assert [step.move.throw.name for step in game.steps] == [throw.name for throw in THROWS]
