"""The rules proper: one state and one move give the next state."""

from typing import NamedTuple

from scorer.rules.errors import IllegalMoveError, InvalidMoveError
from scorer.rules.events import (
    Banked,
    Called,
    Joined,
    Left,
    Move,
    Renamed,
    Reseated,
    Skipped,
    Thrown,
)
from scorer.rules.names import clean_name
from scorer.rules.state import CALLING_TOTAL, Player, State, Turn
from scorer.rules.throws import Throw, ThrowName


class Verdict(NamedTuple):
    """How a Hog Call came out, and how many points change hands."""

    caller: int
    right: bool
    points: int


def play(state: State, move: Move) -> State:
    """Raises `IllegalMoveError` or `InvalidMoveError` if the move cannot be made."""
    if state.over and not isinstance(move, Renamed):
        raise IllegalMoveError("the game is over")
    match move:
        case Thrown(throw):
            return _throw(state, throw)
        case Banked():
            return _bank(state)
        case Called():
            return _call(state, move)
        case Skipped(player):
            return _skip(state, player)
        case Joined(name):
            return _join(state, clean_name(name))
        case Left(player):
            return _leave(state, player)
        case Renamed(player, name):
            return _rename(state, player, clean_name(name))
        case Reseated(order):
            return _reseat(state, order)


def judge(call: Called | None, throw: Throw) -> Verdict | None:
    """None when there is no call, or it lapses."""
    if call is None or throw.name.busts:
        return None
    right = call.throw.name is throw.name
    if throw.name is ThrowName.MIXED_COMBO:
        right = set(call.throw.poses) == set(throw.poses)
    return Verdict(call.caller, right, 2 * throw.points)


def require_up(state: State, player: int) -> None:
    """Raises `IllegalMoveError` if it is somebody else's turn."""
    if not state.over and player != state.current:
        raise IllegalMoveError(f"{state.name(state.turn.player)} is up, not {state.name(player)}")


def require_playing(state: State, player: int) -> None:
    """Raises `IllegalMoveError` if the player is out or has left."""
    name = state.name(player)
    if not state.players[player].playing:
        raise IllegalMoveError(f"{name} is out of the game")


def _throw(state: State, throw: Throw) -> State:
    thrower, name = state.turn.player, throw.name
    if name is ThrowName.PIGGYBACK and not state.rules.soft_piggyback:
        state = _seat(state, thrower, state.players[thrower]._replace(out=True))
        return _finish(state, state.playing) if len(state.playing) < 2 else _pass_pigs(state)
    if name is ThrowName.PIG_OUT:
        return _pass_pigs(state)
    if name.busts:
        return _pass_pigs(_add(state, thrower, -state.players[thrower].total))

    verdict = judge(state.call, throw)
    state = state._replace(
        turn_points=state.turn_points + throw.points, throws=state.throws + 1, call=None
    )
    if verdict is None:
        return state
    gainer, loser = (verdict.caller, thrower) if verdict.right else (thrower, verdict.caller)
    state = _add(_add(state, loser, -verdict.points), gainer, verdict.points)
    return _check_target(state, gainer)


def _bank(state: State) -> State:
    thrower = state.turn.player
    if not state.throws:
        raise IllegalMoveError(f"{state.name(thrower)} has not thrown yet, so cannot bank")
    state = _check_target(_add(state, thrower, state.turn_points), thrower)
    return state if state.over else _pass_pigs(state)


def _call(state: State, call: Called) -> State:
    name = state.name(call.caller)
    if not state.rules.hog_call:
        raise IllegalMoveError("Hog Call is off in this game")
    if call.throw.name.busts:
        raise InvalidMoveError(f"{call.throw.label} cannot be called")
    require_playing(state, call.caller)
    if state.players[call.caller].computer:
        raise IllegalMoveError(f"{name} makes no calls")
    if call.caller == state.current:
        raise IllegalMoveError(f"{name} is throwing, so cannot call")
    if (total := state.players[call.caller].total) < CALLING_TOTAL:
        raise IllegalMoveError(f"a call needs {CALLING_TOTAL} banked points; {name} has {total}")
    if state.call:
        raise IllegalMoveError(f"{state.name(state.call.caller)} has already called this throw")
    return state._replace(call=call)


def _skip(state: State, player: int) -> State:
    require_up(state, player)
    if state.throws:
        raise IllegalMoveError(f"{state.name(player)} has already thrown, so should bank instead")
    return _pass_pigs(state)


def _join(state: State, name: str) -> State:
    player = state.find(name)
    if player is not None:
        known = state.players[player]
        if not known.left:
            raise IllegalMoveError(f"there is already a player called {known.name}")
        # No final turn is owed, or leaving and coming back would buy a second one.
        return _seat(state, player, known._replace(left=False))
    player = len(state.players)
    return state._replace(
        players=(*state.players, Player(name)),
        seating=(*state.seating, player),
        owed=None if state.owed is None else state.owed | {player},
    )


def _leave(state: State, player: int) -> State:
    require_playing(state, player)
    if (player,) in (state.playing, state.at_the_table.playing):
        raise IllegalMoveError(f"{state.name(player)} is the last player, so cannot leave")
    state = _seat(state, player, state.players[player]._replace(left=True))
    if state.call and state.call.caller == player:
        state = state._replace(call=None)
    return _pass_pigs(state) if player == state.current else state


def _rename(state: State, player: int, name: str) -> State:
    state.name(player)
    if state.find(name) not in (None, player):
        raise IllegalMoveError(f"there is already a player called {name}")
    return _seat(state, player, state.players[player]._replace(name=name))


def _reseat(state: State, order: tuple[int, ...]) -> State:
    if len({state.name(player) for player in order}) < len(order):
        raise InvalidMoveError("a player can have only one seat")
    unseated = tuple(player for player in state.seating if player not in order)
    for player in unseated:
        if state.players[player].playing:
            raise IllegalMoveError(f"{state.name(player)} needs a seat too")
    return state._replace(seating=(*order, *unseated))


def _seat(state: State, number: int, player: Player) -> State:
    return state._replace(players=(*state.players[:number], player, *state.players[number + 1 :]))


def _add(state: State, number: int, points: int) -> State:
    player = state.players[number]
    return _seat(state, number, player._replace(total=max(0, player.total + points)))


def _check_target(state: State, player: int) -> State:
    if state.players[player].total < state.rules.target or state.owed is not None:
        return state
    if state.rules.final_round:
        return state._replace(owed=frozenset(state.playing) - {player})
    return _finish(state, (player,))


def _pass_pigs(state: State) -> State:
    thrower = state.turn.player
    owed = None if state.owed is None else state.owed - {thrower}
    for player in state.following(thrower):
        if state.players[player].playing and (owed is None or player in owed):
            turn = Turn(state.turn.number + 1, player)
            return State(
                state.rules, state.players, state.seating, turn, owed=owed, ended=state.turn
            )
    best = max(state.players[player].total for player in state.playing)
    return _finish(state, tuple(p for p in state.playing if state.players[p].total == best))


def _finish(state: State, winners: tuple[int, ...]) -> State:
    return state._replace(
        turn_points=0, throws=0, call=None, owed=None, ended=state.turn, winners=winners, over=True
    )
