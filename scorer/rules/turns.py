"""The scorepad, a turn to a row."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from scorer.rules.events import Banked, Skipped, Thrown
from scorer.rules.state import Turn
from scorer.rules.steps import Step


class Ending(StrEnum):
    OPEN = "open"
    BANKED = "banked"
    PIG_OUT = "pig_out"
    OINKER = "oinker"
    PIGGYBACK = "piggyback"
    SKIPPED = "skipped"
    LAPSED = "lapsed"
    """Never banked: the player left, a call ended the game, or the bank was removed."""


@dataclass(frozen=True)
class TurnRow:
    player: int
    steps: tuple[Step, ...]
    """Its throws, calls and bank, with those that no longer count."""
    ending: Ending
    points: int
    """Banked, or gathered so far in an open turn."""
    total: int
    """The player's total afterwards."""


def turns(steps: Iterable[Step]) -> list[TurnRow]:
    """Groups a game's steps by turn. Joining, leaving and the like belong to none."""
    groups: dict[Turn, list[Step]] = {}
    open_turn = None
    for step in steps:
        open_turn = None if step.after.over else step.after.turn
        skip = isinstance(step.move, Skipped) and step.counts
        if turn := step.before.turn if skip else step.turn:
            groups.setdefault(turn, []).append(step)
    return [
        _row(turn.player, group, turn == open_turn)
        for turn, group in groups.items()
        if turn.player < len(group[-1].after.players)
    ]


def _row(player: int, steps: list[Step], is_open: bool) -> TurnRow:
    last = next((step for step in reversed(steps) if step.counts), None)
    ending, points = Ending.LAPSED, 0
    if is_open:
        ending, points = Ending.OPEN, steps[-1].after.turn_points
    elif last:
        match last.move:
            case Banked():
                ending, points = Ending.BANKED, last.before.turn_points
            case Skipped():
                ending = Ending.SKIPPED
            case Thrown(throw) if throw.name.busts:
                ending = Ending(throw.name.value)
    return TurnRow(player, tuple(steps), ending, points, steps[-1].after.players[player].total)
