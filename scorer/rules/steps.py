"""The moves that stand after undoing and editing, each with what it did."""

from typing import NamedTuple

from scorer.rules.events import (
    Banked,
    Called,
    Joined,
    Left,
    Move,
    Origin,
    Renamed,
    Reseated,
    Skipped,
    Thrown,
)
from scorer.rules.play import Verdict, judge
from scorer.rules.state import State, Turn


class Step(NamedTuple):
    id: int | None
    """The number of the event that made it; None for a bank that a correction implies."""
    move: Move
    turn: Turn | None
    """The turn that a throw, bank or call belongs to."""
    before: State
    after: State
    void: str | None = None
    """Why the move no longer counts, after an edit to an earlier one."""
    removed: bool = False

    @property
    def counts(self) -> bool:
        return self.void is None and not self.removed

    @property
    def player(self) -> int:
        """Whose turn it was."""
        return (self.turn or self.before.turn).player

    @property
    def is_computers_throw(self) -> bool:
        return isinstance(self.move, Thrown) and self.move.evidence.origin is Origin.COMPUTER

    @property
    def verdict(self) -> Verdict | None:
        """How the Hog Call on this throw came out."""
        if isinstance(self.move, Thrown) and self.counts:
            return judge(self.before.call, self.move.throw)
        return None

    @property
    def callers_points(self) -> int:
        """What the caller won or lost by the `verdict`. Nobody loses more than they have."""
        if (verdict := self.verdict) is None:
            return 0
        return abs(
            self.after.players[verdict.caller].total - self.before.players[verdict.caller].total
        )

    @property
    def text(self) -> str:
        """The move in a few words: "A throws Trotter (5)"."""
        name = self._name
        match self.move:
            case Thrown(throw):
                points = f" ({throw.points})" if throw.points else ""
                return f"{name(self.player)} throws {throw.label}{points}{self._verdict_text()}"
            case Banked():
                points = f" {self.before.turn_points}" if self.counts else ""
                return f"{name(self.player)} banks{points}"
            case Called(caller, throw):
                return f"{name(caller)} calls {throw.label}"
            case Skipped(player):
                return f"{name(player)} is skipped"
            case Joined(newcomer):
                return f"{newcomer} joins"
            case Left(player):
                return f"{name(player)} leaves"
            case Renamed(player, new_name):
                return f"{name(player)} is now {new_name}"
            case Reseated(order):
                return f"The order is now {', '.join(map(name, order))}"

    def _name(self, player: int) -> str:
        # A correction can end the game before a player joined it.
        players = self.before.players
        return players[player].name if player < len(players) else "A later player"

    def _verdict_text(self) -> str:
        if (verdict := self.verdict) is None:
            return ""
        outcome = "right and wins" if verdict.right else "wrong and gives up"
        return f"; {self._name(verdict.caller)} was {outcome} {self.callers_points}"
