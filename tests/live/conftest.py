import pytest

from scorer.live import commands
from scorer.live.game import LiveGame
from scorer.rules import Rules
from tests.live import stand_ins


@pytest.fixture
def start(home):
    """Starts the program on one home folder; or stops it and starts it again."""
    started = []

    def start(source="none", **more):
        if started:
            started[-1].close()
        started.append(LiveGame(stand_ins.eyes(), home, source, **more))
        return started[-1]

    yield start
    for live in started:
        live.close()


@pytest.fixture
def live(start):
    live = start()
    live.do(commands.NewGame(players=("A", "B"), rules=Rules(hog_call=True)))
    return live


@pytest.fixture
def hands(live):
    return stand_ins.Hands(live.table)
