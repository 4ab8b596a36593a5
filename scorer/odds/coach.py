"""Throw or bank?"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from scorer.odds.dice import PIGS
from scorer.odds.plan import Position, plan
from scorer.rules import Rules, State
from scorer.rules.setup import LARGEST_COACHED_TARGET
from scorer.stats.published import CREDIT
from vision.common.errors import SwineherdError

LARGEST_TARGET = LARGEST_COACHED_TARGET
MOST_PLAYERS = 200
_LARGEST_SCORE = 1_000_000


class OddsError(SwineherdError, ValueError):
    """A position that cannot arise, or that is too large to work out."""


@dataclass(frozen=True)
class Recommendation:
    """The chances of winning are None for a player alone, and `if_bank` before the first throw."""

    action: Literal["throw", "bank"]
    win_probability: float | None
    if_throw: float | None
    if_bank: float | None
    pig_out_probability: float
    oinker_probability: float
    exact: bool
    text: str
    basis: str
    """Whether it is exact, and whose frequencies it assumes."""

    def as_json(self) -> dict[str, Any]:
        return {
            name: round(value, 6) if isinstance(value, float) else value
            for name, value in asdict(self).items()
        }


def advise(state: State) -> Recommendation | None:
    """For whoever is up. None if the game is over, or too large to work out."""
    if state.over or not workable(state):
        return None
    return _advice(Position.of(state), state.turn_points)


def advise_scores(scores: Sequence[int], turn: int, rules: Rules | None = None) -> Recommendation:
    """`scores` are the banked totals in order of play, the thrower's first. Raises `OddsError`.

    >>> advise_scores([90, 95], turn=10).action
    'bank'
    """
    rules = rules or Rules()
    if rules.target > LARGEST_TARGET:
        raise OddsError(f"the coach works with targets up to {LARGEST_TARGET}")
    if not 0 < len(scores) <= MOST_PLAYERS:
        raise OddsError(f"the coach works with 1 to {MOST_PLAYERS} players")
    if not all(0 <= points <= _LARGEST_SCORE for points in (*scores, turn)):
        raise OddsError(f"scores and turn points run from 0 to {_LARGEST_SCORE:,}")
    there = [seat for seat, total in enumerate(scores) if total >= rules.target]
    if there and not (rules.final_round and there[0]):
        raise OddsError(
            f"a total of {scores[there[0]]} has reached the target of {rules.target}, "
            "so there is nothing left to decide"
        )
    # The final round lasts until the pigs come back to whoever began it.
    owed = tuple(seat < there[0] for seat in range(1, len(scores))) if there else None
    return _advice(Position(rules, tuple(scores), owed), turn)


def workable(state: State) -> bool:
    return state.rules.target <= LARGEST_TARGET and len(state.players) <= MOST_PLAYERS


def basis(rules: Rules, exact: bool) -> str:
    method = "Exact, with perfect play on both sides." if exact else "An approximation."
    if rules.hog_call:
        method = "An approximation that leaves out Hog Calls."
    return f"{method} Assumes the frequencies of {CREDIT}, with no Piggybacks."


def _advice(position: Position, points: int) -> Recommendation:
    turn, alone = plan(position), len(position.totals) == 1
    banks = turn.banks(points)
    if_throw = None if alone else float(turn.if_throw(points)[0])
    if_bank = None if alone or not points else float(turn.if_bank(points)[0])
    return Recommendation(
        action="bank" if banks else "throw",
        win_probability=if_bank if banks else if_throw,
        if_throw=if_throw,
        if_bank=if_bank,
        pig_out_probability=PIGS.pig_out,
        oinker_probability=PIGS.oinker,
        exact=position.exact,
        text=f"Bank {points}." if banks else "Throw again." if points else "Throw.",
        basis=basis(position.rules, position.exact),
    )
