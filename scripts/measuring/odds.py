"""How long the coach takes, and how well it plays."""

import random
import statistics

from measuring.common import heading, milliseconds, row
from scorer.odds import advise_scores
from scorer.odds.cache import solved
from scorer.odds.plan import plan
from scorer.odds.simulation import simulate
from scorer.rules import Rules

_TABLES = ((2, False), (3, False), (4, False), (2, True), (4, True))
"""How many play, and whether there is a final round."""


def odds(positions: int = 300) -> None:
    """The time to solve the game, and to give a piece of advice."""
    chance = random.Random(0)
    heading("players", "first solve ms", "from the disk's cache ms", "advice ms, median", "slowest")
    for players in 2, 4:
        first = _advice_time([0] * players)
        solved.cache_clear()
        cached = _advice_time([0] * players)
        later = [
            _advice_time(chance.choices(range(100), k=players), chance.randrange(40))
            for _ in range(positions)
        ]
        row(players, *(f"{ms:.2f}" for ms in (first, cached, statistics.median(later), max(later))))


def _advice_time(scores: list[int], turn: int = 0) -> float:
    plan.cache_clear()
    return milliseconds(advise_scores, scores, turn)


def coach(games: int = 2000) -> None:
    """The coach's share of games against players who bank at 20, and at 23."""
    heading("players", "final round", "fair share", "against banking at 20", "at 23")
    for players, final_round in _TABLES:
        rules = Rules(final_round=final_round)
        results = (simulate(players, bank_at, games, rules, seed=bank_at) for bank_at in (20, 23))
        shares = (f"{match.share:.1%} ± {100 * match.margin:.1f}" for match in results)
        row(players, "yes" if final_round else "no", f"{1 / players:.1%}", *shares)
