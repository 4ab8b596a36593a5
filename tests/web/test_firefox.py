"""The page's main path in Firefox. The model is a stand-in, and the camera is Firefox's own."""

from tests.cameras.waiting import until
from tests.live.stand_ins import SNOUTER, TROTTER
from tests.web.firefox import firefox


def test_a_game_from_the_names_to_the_winner(server, tmp_path):
    hands = server.start().hands
    with firefox(tmp_path) as tab:
        tab.open(server.address)
        for number, name in enumerate(["Åsa", "Bo"], 1):
            tab.click(f"input[aria-label='Player {number}']")
            tab.type(name)
        tab.click("input[type=number]")
        tab.call("() => document.activeElement.select() ?? null")
        tab.type("15")
        tab.click("button", "Use this device's camera")
        until(lambda: server.live.camera.frame)
        tab.click("button", "Start the game")
        tab.shows(".player .name", "Åsa", "Bo")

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
        until(lambda: "Bo wins" in tab.call("() => document.body.innerText"))
        assert tab.errors == []
