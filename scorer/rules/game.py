"""A game: a log that only grows, and the state that follows from it."""

from collections.abc import Iterable, Sequence

from scorer.rules.change import Change
from scorer.rules.edits import locate, rewrite
from scorer.rules.errors import IllegalMoveError
from scorer.rules.events import (
    Banked,
    Corrected,
    Edit,
    Event,
    Inserted,
    Move,
    Origin,
    Redone,
    Thrown,
    TurnMove,
    Undone,
)
from scorer.rules.play import play, require_up
from scorer.rules.setup import Setup
from scorer.rules.state import State
from scorer.rules.steps import Step


class Game:
    """One game of Pass the Pigs.

    >>> from scorer.rules import Throw
    >>> game = Game(Setup(("A", "B")), [Thrown(Throw("trotter", "snouter")), Banked()])
    >>> game.state.players[0].total
    15
    """

    def __init__(self, setup: Setup, log: Iterable[Event] = ()) -> None:
        self.setup = setup
        self._opening = State.opening(setup)
        self._log: list[Event] = []
        self._steps: list[Step] = []
        self._undoable: list[Change] = []
        self._redoable: list[Change] = []
        for event in log:
            self._accept(self.preview(event))

    @property
    def state(self) -> State:
        return self._steps[-1].after if self._steps else self._opening

    @property
    def log(self) -> Sequence[Event]:
        """Every accepted event, undos and edits included."""
        return self._log

    @property
    def steps(self) -> Sequence[Step]:
        """The scorepad: moves in the order of play, as they now stand."""
        return self._steps

    @property
    def version(self) -> int:
        return len(self._log)

    @property
    def can_undo(self) -> bool:
        return bool(self._undoable)

    @property
    def can_redo(self) -> bool:
        return bool(self._redoable)

    @property
    def last_throw(self) -> Step | None:
        """The latest throw that counts."""
        throws = (step for step in reversed(self._steps) if isinstance(step.move, Thrown))
        return next((step for step in throws if step.counts), None)

    def step(self, number: int) -> Step:
        """Raises `InvalidMoveError` if that move is not on the scorepad."""
        return self._steps[locate(self._steps, number)]

    def apply(self, event: Event, expect: int | None = None) -> Change:
        """Raises `IllegalMoveError` or `InvalidMoveError`, and then nothing has changed.

        With `expect`, it is refused unless the game is still at that `version`.
        """
        change = self.preview(event, expect)
        self._accept(change)
        return change

    def preview(self, event: Event, expect: int | None = None) -> Change:
        """What `apply` would do."""
        if expect not in (None, self.version):
            raise IllegalMoveError("the game has moved on meanwhile; look again")
        start, new = self._plan(event)
        after = new[-1].after if new else self._steps[start - 1].after if start else self._opening
        old = tuple(self._steps[start:])
        return Change(self.version + 1, event, start, old, tuple(new), self.state, after)

    def _plan(self, event: Event) -> tuple[int, Sequence[Step]]:
        if isinstance(event, Undone):
            if not self._undoable:
                raise IllegalMoveError("there is nothing to undo")
            return self._undoable[-1].start, self._undoable[-1].old
        if isinstance(event, Redone):
            if not self._redoable:
                raise IllegalMoveError("there is nothing to redo")
            return self._redoable[-1].start, self._redoable[-1].new
        number = self.version + 1
        if isinstance(event, Thrown) and (bank := self._bank_during(event)):
            event = Inserted(bank, event)
        if isinstance(event, Edit):
            return rewrite(self._steps, self._opening, event, number)
        return len(self._steps), [self._next_step(event, number)]

    def _next_step(self, move: Move, number: int) -> Step:
        state = self.state
        if isinstance(move, Thrown | Banked) and move.player is not None:
            require_up(state, move.player)
        turn = state.turn if isinstance(move, TurnMove) else None
        return Step(number, move, turn, state, play(state, move))

    def _bank_during(self, thrown: Thrown) -> int | None:
        """The thrower's bank, if it was recorded while these pigs were still rolling."""
        if thrown.player in (None, self.state.current):
            return None
        for step in reversed(self._steps):
            if step.counts and isinstance(step.move, Thrown | Banked):
                theirs = isinstance(step.move, Banked) and step.player == thrown.player
                return step.id if theirs else None
        return None

    def _accept(self, change: Change) -> None:
        event = change.event
        if isinstance(event, Undone):
            self._redoable.append(self._undoable.pop())
        elif isinstance(event, Redone):
            self._undoable.append(self._redoable.pop())
        else:
            self._redoable.clear()
            if self._is_a_sequel(change):
                # What the computer did before anybody else had moved cannot be undone.
                self._undoable[-1:] = [self._joined(last, change) for last in self._undoable[-1:]]
            else:
                self._undoable.append(change)
        self._steps[change.start :] = change.new
        self._log.append(event)

    def _is_a_sequel(self, change: Change) -> bool:
        """Undo takes back a throw with its amendment, and a move with the computer's reply."""
        match change.event:
            case Corrected(target, amends=True):
                return self._undoable[-1].id == target
            case Thrown(evidence=evidence):
                return evidence.origin is Origin.COMPUTER
            case Banked(because=reason):
                return reason is not None
        return False

    def _joined(self, first: Change, change: Change) -> Change:
        start = min(first.start, change.start)
        old = (*self._steps[start : first.start], *first.old)
        new = (*self._steps[start : change.start], *change.new)
        return Change(first.id, first.event, start, old, new, first.before, change.after)
