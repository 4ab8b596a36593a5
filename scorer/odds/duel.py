"""The two-player game, solved exactly by value iteration."""

import numpy as np

from scorer.odds.dice import Dice, Table

_TOLERANCE = 1e-10


def solve(dice: Dice, target: int) -> Table:
    """`table[mine, theirs]`: the chance of winning for the player about to begin a turn.

    Within a turn points only rise, so one pass from the target downwards settles every turn at
    once, given the table. Only the table has to be iterated, and only it has to be kept.
    """
    table = np.full((target, target), 0.5)
    # value[held, mine, theirs], where held is my total plus the turn's points.
    value = np.ones((target + max(dice.gains), target, target))
    while True:
        before = table.copy()
        busted = dice.pig_out * (1 - table.T) + dice.oinker * (1 - table[:, 0])
        for held in reversed(range(target)):
            throw = busted[: held + 1].copy()
            for gain, chance in zip(dice.gains, dice.chances, strict=True):
                throw += chance * value[held + gain, : held + 1]
            table[held] = throw[held]  # With no turn points yet, there is no choice.
            np.maximum(throw, 1 - table[:, held], out=value[held, : held + 1])
        if np.abs(table - before).max() < _TOLERANCE:
            return table


def endings(table: Table, theirs: int) -> Table:
    """`[total, player]`: both chances once my turn ends with that total, short of the target."""
    return np.stack([1 - table[theirs], table[theirs]], axis=1)
