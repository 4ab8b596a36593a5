"""The approximation for the final round: each player left throws until ahead of the leader."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from scorer.odds.dice import Dice, Table

SAFE_LEAD = 80
"""Nobody throws on this far past both the target and the other players."""

_FURTHEST = 1000


@cache
def _reach(dice: Dice) -> Table:
    """`[n]`: the chance of gathering at least n points in one turn."""
    reach = [1.0]
    for points in range(1, _FURTHEST + 1):
        outcomes = zip(dice.gains, dice.chances, strict=True)
        reach.append(sum(chance * reach[max(0, points - gain)] for gain, chance in outcomes))
    return np.array(reach)


def endings(
    dice: Dice, totals: NDArray[np.int64], others: Sequence[int], owed: Sequence[bool]
) -> Table:
    """`[n, player]`: all chances once my last turn ends with `totals[n]`.

    `owed` says which of the `others` still have a turn. A shared win is divided.
    """
    scores = np.column_stack([totals, np.tile(np.array(others, np.int64), (len(totals), 1))])
    finished = np.array([True, *(not waiting for waiting in owed)])
    lead = scores[:, finished].max(axis=1)
    leaders = finished & (scores == lead[:, None])
    chances: Table = leaders / leaders.sum(axis=1, keepdims=True)
    for player in np.flatnonzero(~finished):
        overtakes = _reach(dice)[np.clip(lead - scores[:, player] + 1, 0, _FURTHEST)]
        chances *= 1 - overtakes[:, None]
        chances[:, player] = overtakes
    return chances
