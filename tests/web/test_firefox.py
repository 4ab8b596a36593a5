"""The page's main path in Firefox. The model is a stand-in, and the camera is Firefox's own."""

from tests.cameras.waiting import until
from tests.web.firefox import firefox
from tests.web.tab import fill_in_the_game, play_to_the_winner


def test_a_game_from_the_names_to_the_winner(server, tmp_path):
    hands = server.start().hands
    with firefox(tmp_path) as tab:
        tab.open(server.address)
        fill_in_the_game(tab, "Åsa", "Bo")
        tab.click("button", "Use this device's camera")
        until(lambda: server.live.camera.frame)
        play_to_the_winner(tab, hands, "Åsa", "Bo")
        assert tab.errors == []
