"""The best way to play one turn, given how everyone stands after each way it can end."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from scorer.odds import duel, final_round, race
from scorer.odds.cache import solved
from scorer.odds.dice import PIGS, Table
from scorer.rules import Rules, State

LARGEST_EXACT_TARGET = 150
"""The solver's work grows with the fourth power of the target."""

_FINAL_ROUND_STRETCH = 30
"""A final round makes the race about this many points longer: the best fit with two players."""
_LONGEST_TURN = 2000


class Position(NamedTuple):
    """The start of a turn. `totals` are in order of play, the thrower's first."""

    rules: Rules
    totals: tuple[int, ...]
    owed: tuple[bool, ...] | None = None
    """In the final round: which of the other players still have a turn."""

    @classmethod
    def of(cls, state: State) -> Self:
        order, owed = order_of_play(state), state.owed
        return cls(
            state.rules,
            tuple(state.players[player].total for player in order),
            None if owed is None else tuple(player in owed for player in order[1:]),
        )

    @property
    def is_duel(self) -> bool:
        return len(self.totals) == 2 and self.rules.target <= LARGEST_EXACT_TARGET

    @property
    def exact(self) -> bool:
        return self.is_duel and not (self.rules.final_round or self.rules.hog_call)


def order_of_play(state: State) -> tuple[int, ...]:
    """Those still in the game, the thrower first."""
    *others, thrower = state.following(state.turn.player)
    return (thrower, *(player for player in others if state.players[player].playing))


@dataclass(frozen=True)
class Plan:
    """Everyone's chances after banking and after throwing, as `[turn points, player]`.

    For a player alone the one column is the number of turns still needed, negated.
    """

    _bank: Table
    _throw: Table

    def if_bank(self, points: int) -> Table:
        return np.asarray(self._bank[min(points, len(self._bank) - 1)])

    def if_throw(self, points: int) -> Table:
        return np.asarray(self._throw[min(points, len(self._throw) - 1)])

    def banks(self, points: int) -> bool:
        return points > 0 and bool(self.if_bank(points)[0] >= self.if_throw(points)[0])

    def chances(self, points: int) -> Table:
        return self.if_bank(points) if self.banks(points) else self.if_throw(points)


@lru_cache(maxsize=256)
def plan(position: Position) -> Plan:
    """Works backwards from the largest turn worth playing for."""
    wiped, bank = _endings(position)
    gains, chances = np.array(PIGS.gains), np.array(PIGS.chances)
    busted = PIGS.pig_out * bank[0] + PIGS.oinker * wiped
    best = np.vstack([bank, np.tile(bank[-1], (gains.max(), 1))])
    throw = np.empty_like(bank)
    for points in reversed(range(len(bank))):
        throw[points] = busted + chances @ best[points + gains]
        if throw[points, 0] > bank[points, 0]:
            best[points] = throw[points]
    return Plan(bank, throw)


def _endings(position: Position) -> tuple[Table, Table]:
    """The chances after an Oinker, and after ending the turn with 0, 1, 2... more points."""
    rules, (mine, *others), owed = position
    highest = max(rules.target, mine)
    if rules.final_round and others:
        highest = min(max(highest, *others) + final_round.SAFE_LEAD, mine + _LONGEST_TURN)
    totals = np.concatenate([[0], np.arange(mine, highest + 1)])
    short = totals < (rules.target if owed is None else 0)

    chances = np.zeros((len(totals), len(position.totals)))
    if short.any():
        chances[short] = _short_of_target(position)[totals[short]]
    if rules.final_round and others:
        chances[~short] = final_round.endings(
            PIGS, totals[~short], others, owed or [True] * len(others)
        )
    elif others:
        chances[~short, 0] = 1
    return chances[0], chances[1:]


def _short_of_target(position: Position) -> Table:
    rules, others = position.rules, position.totals[1:]
    if position.is_duel:
        solver = duel.solve_with_final_round if rules.final_round else duel.solve
        return duel.endings(solved(solver, PIGS, rules.target), others[0])
    stretch = _FINAL_ROUND_STRETCH if rules.final_round and others else 0
    table = solved(race.solve, PIGS, rules.target + stretch)
    return race.endings(table, others) if others else -table.sum(axis=1, keepdims=True)
