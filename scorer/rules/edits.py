"""Changes an earlier move, and plays the later ones again around it."""

from collections.abc import Sequence
from dataclasses import replace

from scorer.rules.errors import IllegalMoveError, InvalidMoveError
from scorer.rules.events import (
    Banked,
    Called,
    Corrected,
    Edit,
    HandedOver,
    Inserted,
    Move,
    Removed,
    Skipped,
    Thrown,
    TurnMove,
)
from scorer.rules.play import play, require_playing
from scorer.rules.state import State, Turn
from scorer.rules.steps import Step


def locate(steps: Sequence[Step], number: int) -> int:
    """The position of a move. Raises `InvalidMoveError` if it is not on the scorepad."""
    for position in range(len(steps) - 1, -1, -1):
        if steps[position].id == number:
            return position
    raise InvalidMoveError(f"there is no move {number} on the scorepad")


def rewrite(
    steps: Sequence[Step], opening: State, edit: Edit, number: int
) -> tuple[int, list[Step]]:
    """The position from which the steps differ after event `number`, and the new steps."""
    position = locate(steps, edit.before if isinstance(edit, Inserted) else edit.target)
    target = steps[position]
    if isinstance(edit, HandedOver) and target.before.call and position:
        # The call goes with the throw that it was made on.
        position -= isinstance(steps[position - 1].move, Called)
    # How the open turn ends depends on all that followed its last throw.
    start = position
    while start and not (steps[start - 1].counts and isinstance(steps[start - 1].move, Thrown)):
        start -= 1
    replay = _Replay(steps[start - 1].after if start else opening)
    for step in steps[start:position]:
        replay.again(step)

    later = position + 1
    match edit:
        case Corrected():
            if not isinstance(target.move, Thrown):
                raise IllegalMoveError(f"move {target.id} is not a throw")
            evidence = edit.evidence or target.move.evidence
            move = replace(target.move, throw=edit.throw, evidence=evidence)
            replay.again(target._replace(move=move, removed=False))
        case Removed():
            if target.removed:
                raise IllegalMoveError(f"move {target.id} is already removed")
            if not isinstance(target.move, TurnMove | Skipped):
                raise IllegalMoveError("only a throw, bank, call or skip can be removed")
            replay.again(target._replace(removed=True))
            if edit.give_back:
                return start, replay.give_back(target, steps[later:])
        case Inserted():
            # A bank closes the turn that is open; a throw or call joins the turn of its target.
            replay.insert(number, edit.move, None if isinstance(edit.move, Banked) else target.turn)
            later = position
        case HandedOver():
            if not isinstance(target.move, Thrown) or target.removed:
                raise IllegalMoveError(f"move {target.id} is not a throw")
            replay.hand_over(number, target)
            if edit.late_bank:
                return start, replay.move_bank(target, steps[position:])
            later = position

    replay.reassigning = isinstance(edit, HandedOver) or edit.reassign
    for position in range(later, len(steps)):
        step = steps[position]
        replay.again(step)
        if not replay.reassigning and _settled(step, replay.steps):
            return start, [*replay.steps, *steps[position + 1 :]]
    return start, replay.steps


def _settled(was: Step, replayed: Sequence[Step]) -> bool:
    """Whether the edit has stopped mattering, as after a Pig Out, so that the rest stands."""
    if not (was.counts and isinstance(was.move, Thrown)):
        return False
    return replayed[-1].counts and replayed[-1].after == was.after


class _Replay:
    """Plays recorded moves in their recorded turns, setting aside those that no longer fit."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.steps: list[Step] = []
        self.reassigning = False
        self._dealt: tuple[Turn, Turn] | None = None
        self._bank_removed = False

    def again(self, step: Step) -> None:
        if step.id is None:
            return  # Implied afresh, if it is still needed.
        turn = self._deal(step.turn) if step.turn and self.reassigning else step.turn
        if step.removed:
            self._bank_removed |= isinstance(step.move, Banked)
            self.steps.append(Step(step.id, step.move, turn, self.state, self.state, removed=True))
            return
        try:
            self._play(step.id, step.move, turn)
        except (IllegalMoveError, InvalidMoveError) as why:
            self.steps.append(Step(step.id, step.move, turn, self.state, self.state, str(why)))

    def insert(self, number: int, move: Move, turn: Turn | None) -> None:
        self._play(number, move, (turn or self.state.turn) if isinstance(move, TurnMove) else None)

    def hand_over(self, number: int, throw: Step) -> None:
        if throw.turn == self.state.ended:
            return  # The pigs have passed already.
        if throw.turn and throw.turn != self.state.turn:
            self._enter(throw.turn)
        self.insert(
            number, Banked() if self.state.throws else Skipped(self.state.turn.player), None
        )

    def move_bank(self, throw: Step, later: Sequence[Step]) -> list[Step]:
        """The bank has just been made in its true place, and what it passed joins the next turn."""
        own = [step for step in later if step.turn == throw.turn]
        if not any(isinstance(step.move, Banked) and step.counts for step in own):
            raise IllegalMoveError("that turn did not end in a bank")
        turn = self.state.turn
        for step in later:
            if step.turn != throw.turn:
                self.again(step)
            elif not isinstance(step.move, Banked):
                self.again(step._replace(turn=turn))
        return self.steps

    def give_back(self, bank: Step, later: Sequence[Step]) -> list[Step]:
        if not (isinstance(bank.move, Banked) and bank.counts and bank.turn):
            raise IllegalMoveError("only striking out a bank can give a turn back")
        turns = (step.turn for step in later if step.counts and step.turn)
        following = next(turns, bank.turn)
        self.reassigning, self._dealt = True, (bank.turn, bank.turn)
        for step in later:
            self.again(step._replace(turn=bank.turn) if step.turn == following else step)
        return self.steps

    def _play(self, number: int | None, move: Move, turn: Turn | None) -> None:
        if turn and turn != self.state.turn:
            self._enter(turn)
        after = play(self.state, move)
        self.steps.append(Step(number, move, turn, self.state, after))
        self.state = after
        self._bank_removed &= isinstance(move, Called) or not turn

    def _deal(self, recorded: Turn) -> Turn:
        """Each recorded turn stays whole, and goes to whoever is up when it comes."""
        if self._dealt is None or self._dealt[0] != recorded:
            if self._dealt:
                self._close()
            self._dealt = recorded, self.state.turn
        return self._dealt[1]

    def _close(self) -> None:
        """The pigs passed on, so the thrower banked, unless that very bank was removed."""
        if self.state.throws and not self._bank_removed:
            self._play(None, Banked(), self.state.turn)
        elif self.state.throws:
            unthrown = self.state._replace(throws=0)
            self.state = play(unthrown, Skipped(unthrown.turn.player))

    def _enter(self, turn: Turn) -> None:
        if not self.state.over and turn == self.state.ended:
            raise IllegalMoveError("that turn had already ended")
        self._close()
        state = self.state
        if state.over:
            raise IllegalMoveError("the game is over")
        require_playing(state, turn.player)
        if state.owed is not None and turn.player not in state.owed:
            raise IllegalMoveError(f"{state.name(turn.player)} has no turn left in the final round")
        self.state = state._replace(turn=turn, call=None)
