"""The page's main path in Safari's engine. The model and the camera are stand-ins."""

from tests.cameras.waiting import until
from tests.live import stand_ins
from tests.web.tab import fill_in_the_game, play_to_the_winner
from tests.web.webkit import webkit


def test_a_game_from_the_names_to_the_winner(server, tmp_path):
    hands = server.start("browser").hands
    server.film(stand_ins.jpeg())
    with webkit(tmp_path) as tab:
        tab.open(server.address)
        tab.click("button", "Skip")
        until(lambda: tab.call("() => document.querySelector('.stage canvas').width") == 320)
        fill_in_the_game(tab, "Ann", "Bo")
        play_to_the_winner(tab, hands, "Ann", "Bo")
        assert tab.errors == []
