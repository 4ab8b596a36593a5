"""Moves to write games with."""

from scorer.rules import OINKER, PIGGYBACK, Banked, Game, Rules, Setup, Throw, Thrown

T1 = Thrown(Throw("side_dot", "side_dot"))
T5 = Thrown(Throw("trotter", "side_dot"))
T10 = Thrown(Throw("snouter", "side_dot"))
T15 = Thrown(Throw("trotter", "snouter"))
T20 = Thrown(Throw("trotter", "trotter"))
T40 = Thrown(Throw("snouter", "snouter"))
T60 = Thrown(Throw("leaning_jowler", "leaning_jowler"))
OUT = Thrown(Throw("side_dot", "side_no_dot"))
OINK = Thrown(OINKER)
PIGGY = Thrown(PIGGYBACK)
BANK = Banked()


def game(*events, players="AB", first=0, **rules):
    return Game(Setup(tuple(players), Rules(**rules), first), events)


def standing(played):
    """The totals, who is up, and the turn's points."""
    state = played.state
    up = None if state.over else state.name(state.current)
    return [player.total for player in state.players], up, state.turn_points


def winners(played):
    return "".join(map(played.state.name, played.state.winners))
