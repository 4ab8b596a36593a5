"""The approximation for any number of players: each races to the target, heedless of the rest."""

from collections.abc import Sequence

import numpy as np

from scorer.odds.dice import Dice, Table

_LONGEST_TURN = 100
"""In points. A lone player banks well before that."""
_NEGLIGIBLE = 1e-9
_MOST_IMPROVEMENTS = 50


def solve(dice: Dice, target: int) -> Table:
    """`table[total, n]`: the chance of still being short of the target after n more turns.

    The player takes as few turns as possible on average, which policy iteration finds.
    """
    turns: Table = np.arange(target, 0, -1) / 8
    for _ in range(_MOST_IMPROVEMENTS):
        moves = _best_turns(dice, turns)
        before = turns
        turns = np.linalg.solve(np.eye(target) - moves, np.ones(target)).astype(np.float64)
        if np.abs(turns - before).max() < _NEGLIGIBLE:
            break
    short = [np.ones(target)]
    while short[-1].max() > _NEGLIGIBLE:
        short.append(moves @ short[-1])
    return np.stack(short, axis=1)


def _best_turns(dice: Dice, turns: Table) -> Table:
    """`[total, next total]`: how likely each is, playing a turn to leave the fewest `turns`."""
    target, depth = len(turns), _LONGEST_TURN + max(dice.gains)
    totals, gains, chances = np.arange(target), np.array(dice.gains), np.array(dice.chances)
    held = np.arange(depth)[:, None] + totals
    left = np.concatenate([turns, np.zeros(depth)])[held]
    throws = np.zeros((depth, target), bool)
    busted = dice.pig_out * turns + dice.oinker * turns[0]
    for points in reversed(range(_LONGEST_TURN)):
        throw = busted + chances @ left[points + gains]
        throws[points] = (throw < left[points]) | (points == 0)
        left[points] = np.minimum(throw, left[points])

    reached = np.zeros((depth, target))
    reached[0] = 1
    for points in range(_LONGEST_TURN):
        reached[points + gains] += np.outer(chances, reached[points] * throws[points])
    moves = np.zeros((target, target + depth))
    moves[totals, held] = reached * ~throws
    thrown = (reached * throws).sum(axis=0)
    moves[totals, totals] += dice.pig_out * thrown
    moves[:, 0] += dice.oinker * thrown
    return moves[:, :target]


def endings(table: Table, others: Sequence[int]) -> Table:
    """`[total, player]`: all chances once my turn ends with that total, short of the target.

    `others` are the totals of those who play after me, in order.
    """
    short = table[list(others)]
    before, after = short[:, :-1], short[:, 1:]
    nobody = np.ones((1, before.shape[1]))
    # To win in a round: those ahead must miss in it, and those behind must have missed until it.
    ahead = np.cumprod(np.vstack([nobody, after]), axis=0)
    behind = np.cumprod(np.vstack([nobody, before[::-1]]), axis=0)[-2::-1]
    theirs = table[:, :-1] @ ((before - after) * ahead[:-1] * behind).T
    return np.column_stack([np.maximum(0, 1 - theirs.sum(axis=1)), theirs])
