"""How each player has done, over any number of games."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from scorer.rules import Ending, Game, Thrown, TurnRow, turns
from scorer.rules.names import name_key

_UNPLAYED = (Ending.OPEN, Ending.SKIPPED, Ending.LAPSED)


@dataclass
class PlayerRecord:
    """Only turns that ended in a bank or a bust count as turns."""

    name: str
    games: int = 0
    wins: int = 0
    turns: int = 0
    throws: int = 0
    banked: int = 0
    best_turn: int = 0
    pig_outs: int = 0

    @property
    def points_per_turn(self) -> float | None:
        return self.banked / self.turns if self.turns else None

    @property
    def pig_out_rate(self) -> float | None:
        """Pig Outs per throw."""
        return self.pig_outs / self.throws if self.throws else None

    def add(self, turn: TurnRow) -> None:
        self.throws += sum(step.counts and isinstance(step.move, Thrown) for step in turn.steps)
        if turn.ending not in _UNPLAYED:
            self.turns += 1
            self.banked += turn.points
            self.best_turn = max(self.best_turn, turn.points)
            self.pig_outs += turn.ending is Ending.PIG_OUT

    def as_json(self) -> dict[str, Any]:
        per_turn, rate = self.points_per_turn, self.pig_out_rate
        return vars(self) | {
            "points_per_turn": per_turn and round(per_turn, 4),
            "pig_out_rate": rate and round(rate, 6),
        }


def player_records(
    games: Iterable[Game], person: Callable[[str], str] = str
) -> dict[str, PlayerRecord]:
    """By the `name_key` of the `person` that each name stands for. The computer has none.

    A game without a throw has not been played.
    """
    records: dict[str, PlayerRecord] = {}
    for game in games:
        names = {n: person(p.name) for n, p in enumerate(game.state.players) if not p.computer}
        seats = {n: records.setdefault(name_key(v), PlayerRecord(v)) for n, v in names.items()}
        if not any(step.counts and isinstance(step.move, Thrown) for step in game.steps):
            continue
        for player, record in seats.items():
            record.games += 1
            record.wins += player in game.state.winners
        for turn in turns(game.steps):
            if turn.player in seats:
                seats[turn.player].add(turn)
    return records
