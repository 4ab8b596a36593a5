"""Carries out the commands that play or mend a game."""

from dataclasses import dataclass

from scorer.live import commands
from scorer.referee import Referee
from scorer.referee.computer import require_fair
from scorer.rules import (
    Banked,
    Called,
    Corrected,
    HandedOver,
    IllegalMoveError,
    Joined,
    Left,
    Redone,
    Removed,
    Renamed,
    Reseated,
    Skipped,
    Undone,
)
from vision.common.errors import SwineherdError


@dataclass(frozen=True)
class Conflict:
    """What an edit would do, and what its other forms would, where they differ."""

    version: int
    consequences: tuple[str, ...]
    if_reassigned: tuple[str, ...] = ()
    if_given_back: tuple[str, ...] = ()
    if_banked_late: tuple[str, ...] = ()


class ConflictError(SwineherdError):
    """An edit would upset later moves. It is made once it is sent again as `confirmed`."""

    def __init__(self, conflict: Conflict) -> None:
        super().__init__("this changes what followed")
        self.conflict = conflict


def play(referee: Referee, command: commands.Play) -> None:
    match command:
        case commands.Enter():
            referee.enter(command.throw, command.ask)
        case commands.Bank():
            if command.turn in (None, referee.game.state.turn.number):
                referee.play(Banked())
        case commands.Call():
            _call(referee, command)
        case commands.Answer():
            referee.answer(command.question, command.throw)
        case commands.NameThrower():
            referee.name_thrower(command.question, command.player)
        case commands.Count():
            referee.count(command.uncounted)
        case commands.PlaceSeat():
            referee.seating.place(command.player, command.angle)
        case commands.Retrace():
            referee.play(Undone() if command.type == "undo" else Redone())
        case commands.Correct() | commands.Mend():
            _edit(referee, command)
        case commands.Join():
            referee.play(Joined(command.name))
        case commands.Rename():
            referee.play(Renamed(command.player, command.name))
        case commands.StandUp():
            referee.play((Left if command.type == "leave" else Skipped)(command.player))
        case commands.Reseat():
            referee.play(Reseated(command.order))


def _call(referee: Referee, command: commands.Call) -> None:
    call, game = Called(command.caller, command.throw), referee.game
    if command.late and command.ask and (edit := referee.late_call(call)):
        change = game.preview(edit)
        if change.conflicts or game.state.over:
            raise ConflictError(Conflict(game.version, change.explain(numbered=False)))
    referee.call(call, command.late, command.passed)


def _edit(referee: Referee, command: commands.Correct | commands.Mend) -> None:
    def event(reassign: bool) -> Corrected | Removed | HandedOver:
        if isinstance(command, commands.Correct):
            return Corrected(command.move, command.throw, reassign=reassign)
        if command.type == "remove":
            return Removed(command.move, reassign, give_back=command.give_back)
        return HandedOver(command.move, late_bank=command.late_bank)

    game = referee.game
    change = game.preview(event(command.reassign))
    try:
        require_fair(game, change.event)
    except IllegalMoveError as unfair:
        if not isinstance(change.event, HandedOver) or change.event.late_bank:
            raise
        try:  # Later turns cannot move on past the computer, but a late bank moves none.
            return _edit(referee, command.model_copy(update={"late_bank": True}))
        except IllegalMoveError:
            raise unfair from None
    for step in change.new if isinstance(command, commands.Correct) else ():
        if step.id == command.move and step.void:
            raise IllegalMoveError(f"that throw cannot count, because {step.void}")
    if command.confirmed or not change.conflicts:
        referee.play(change.event)
        return None
    consequences = change.explain(numbered=False)

    def otherwise(edit: Corrected | Removed | HandedOver) -> tuple[str, ...]:
        try:
            require_fair(game, edit)
            other = game.preview(edit).explain(numbered=False)
        except IllegalMoveError:
            return ()
        return () if other == consequences else other

    step = game.step(command.move)
    is_bank = command.type == "remove" and isinstance(step.move, Banked) and step.counts
    given_back = otherwise(Removed(command.move, give_back=True)) if is_bank else ()
    late = (
        otherwise(HandedOver(command.move, late_bank=True)) if command.type == "hand_over" else ()
    )
    raise ConflictError(
        Conflict(game.version, consequences, otherwise(event(reassign=True)), given_back, late)
    )
