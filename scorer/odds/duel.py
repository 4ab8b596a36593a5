"""The two-player game, solved exactly by value iteration."""

import numpy as np

from scorer.odds import final_round
from scorer.odds.dice import Dice, Table

_TOLERANCE = 1e-10


def solve(dice: Dice, target: int) -> Table:
    """`table[mine, theirs]`: the chance of winning for the player about to begin a turn."""
    return _iterate(dice, np.ones((1, target)))


def solve_with_final_round(dice: Dice, target: int) -> Table:
    """As `solve`, where passing the target leaves the other player one turn to catch up."""
    totals = np.arange(target, target + final_round.SAFE_LEAD)
    finish = [final_round.endings(dice, totals, [theirs], [True])[:, 0] for theirs in range(target)]
    return _iterate(dice, np.stack(finish, axis=1))


def _iterate(dice: Dice, finish: Table) -> Table:
    """`finish[n, theirs]` is what banking n points past the target is worth.

    Within a turn points only rise, so one pass from the top downwards settles every turn at
    once, given the table. Only the table has to be iterated, and only it has to be kept.
    """
    beyond, target = finish.shape
    top = target + beyond - 1
    table = np.full((target, target), 0.5)
    # value[held, mine, theirs], where held is my total plus the turn's points.
    value = np.tile(finish[-1], (top + max(dice.gains), target, 1))
    while True:
        before = table.copy()
        busted = dice.pig_out * (1 - table.T) + dice.oinker * (1 - table[:, 0])
        for held in reversed(range(top)):
            throw = busted[: held + 1].copy()
            for gain, chance in zip(dice.gains, dice.chances, strict=True):
                throw += chance * value[held + gain, : held + 1]
            if held < target:
                table[held] = throw[held]  # With no turn points yet, there is no choice.
            bank = 1 - table[:, held] if held < target else finish[held - target]
            np.maximum(throw, bank, out=value[held, : held + 1])
        if np.abs(table - before).max() < _TOLERANCE:
            return table


def endings(table: Table, theirs: int) -> Table:
    """`[total, player]`: both chances once my turn ends with that total, short of the target."""
    return np.stack([1 - table[theirs], table[theirs]], axis=1)
