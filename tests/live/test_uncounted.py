"""Pigs that the camera took to have been set down can still be counted."""

import pytest

from scorer.live import commands
from scorer.rules import IllegalMoveError
from tests.live.stand_ins import SNOUTER, TROTTER, Hands, pixels, reading
from tests.rules.moves import standing
from vision.watching import events


def offer(live):
    return live.publisher.latest()["table"]["uncounted"]


def set_down(live, doubts=()):
    Hands(live.table).tell(events.Uncounted(0, reading(SNOUTER, doubts), pixels()))
    return commands.Count(uncounted=offer(live)["id"])


def test_it_counts_once_when_asked_to(live):
    count = set_down(live)
    assert (offer(live)["throw"], standing(live.table.game)) == ("Snouter", ([0, 0], "A", 0))
    live.do(count)
    assert (offer(live), standing(live.table.game)) == (None, ([0, 0], "A", 10))
    with pytest.raises(IllegalMoveError, match="moved on"):
        live.do(count)


def test_a_doubtful_reading_is_then_asked_about_once(live):
    count = set_down(live, ("it is dark",))
    live.do(count)
    assert (offer(live), live.table.question.doubts) == (None, ("it is dark",))


@pytest.mark.parametrize("then", ["throw", "entry", "bank", "new game"])
def test_it_holds_nothing_up_and_lapses_when_the_game_moves_on(live, hands, then):
    hands.throw(TROTTER)
    count = set_down(live)
    if then == "throw":
        hands.throw(TROTTER)
    else:
        moves = {"entry": commands.Enter(throw=TROTTER), "bank": commands.Bank()}
        live.do(moves.get(then, commands.NewGame(players=("A", "B"))))
    assert offer(live) is None
    assert not live.table.referee.queue.entries
    with pytest.raises(IllegalMoveError, match="moved on"):
        live.do(count)
