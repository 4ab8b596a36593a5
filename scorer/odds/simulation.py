"""Plays the coach against players who bank at a fixed number, by the real rules."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from scorer.odds.dice import PIGS
from scorer.odds.plan import Position, plan
from scorer.rules import OINKER, Banked, Rules, Setup, State, Throw, Thrown
from scorer.rules.play import play
from vision.common.intervals import wilson
from vision.reading import Pose

_COACH = 0


class Match(NamedTuple):
    games: int
    wins: float
    """A shared win is divided."""

    @property
    def share(self) -> float:
        return self.wins / self.games

    @property
    def margin(self) -> float:
        """Half the width of the 95% interval."""
        low, high = wilson(self.wins, self.games)
        return (high - low) / 2


def simulate(players: int, bank_at: int, games: int, rules: Rules, seed: int = 0) -> Match:
    """One seat follows the coach, and the seats take turns to start."""
    throws, names = _throws(random.Random(seed)), tuple(map(str, range(players)))
    wins = 0.0
    for game in range(games):
        state = State.opening(Setup(names, rules, first=game % players))
        while not state.over:
            banks = state.throws and _banks(state, bank_at)
            state = play(state, Banked() if banks else next(throws))
        wins += (_COACH in state.winners) / len(state.winners)
    return Match(games, wins)


def _banks(state: State, bank_at: int) -> bool:
    if state.current == _COACH:
        return plan(Position.of(state)).banks(state.turn_points)
    held = state.players[state.turn.player].total + state.turn_points
    if state.owed is not None:  # Nobody banks a losing score on their last turn.
        return held > max(player.total for player in state.players)
    return state.turn_points >= bank_at or held >= state.rules.target


def _throws(chance: random.Random) -> Iterator[Thrown]:
    worth = {throw.points: throw for throw in (Throw(a, b) for a in Pose for b in Pose)}
    moves = [Thrown(throw) for throw in (OINKER, worth[0], *(worth[n] for n in PIGS.gains))]
    while True:
        yield from chance.choices(moves, (PIGS.oinker, PIGS.pig_out, *PIGS.chances), k=1000)
