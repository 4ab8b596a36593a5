"""What the players are told about their seats, on the page and in a terminal alike."""

from scorer.rules import State
from scorer.seats.passing import next_player
from scorer.seats.seats import Attribution, SeatDoubt


def doubt_text(attribution: Attribution, state: State) -> str:
    """A sentence without its full stop, for an attribution that has a doubt."""
    up = state.name(state.turn.player)
    match attribution.doubt:
        case SeatDoubt.SAME_SEAT if state.ended:
            return f"That came from {state.name(state.ended.player)}'s side, but {up} is up"
        case SeatDoubt.OUT_OF_TURN:
            likeliest = max(attribution.chances, key=attribution.chances.__getitem__)
            return f"That came from {state.name(likeliest)}'s side, but {up} is up"
        case SeatDoubt.ALIKE:
            return alike_text(state)
    return "It is not clear whose side that came from"


def alike_text(state: State) -> str:
    up, following = state.name(state.turn.player), state.name(next_player(state))
    return f"The camera cannot tell {up}'s throws from {following}'s"
