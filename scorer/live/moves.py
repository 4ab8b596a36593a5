"""Carries out the commands that play or mend a game."""

from scorer.live import commands
from scorer.live.referee import Referee
from scorer.rules import (
    Called,
    Corrected,
    HandedOver,
    Joined,
    Left,
    Redone,
    Removed,
    Renamed,
    Reseated,
    Skipped,
    Thrown,
)
from vision.errors import SwineherdError


class ConflictError(SwineherdError):
    """An edit would upset later moves. It is made once it is sent again as `confirmed`."""

    def __init__(self, version: int, kept: tuple[str, ...], reassigned: tuple[str, ...]) -> None:
        super().__init__("this changes what followed")
        self.version = version
        self.consequences = kept
        self.if_reassigned = () if reassigned == kept else reassigned


def play(referee: Referee, command: commands.Play) -> None:
    match command:
        case commands.Enter():
            referee.move(Thrown(command.throw))
        case commands.Bank():
            referee.bank(command.turn)
        case commands.Call():
            referee.call(Called(command.caller, command.throw), command.late)
        case commands.Answer():
            referee.answer(command.question, command.throw)
        case commands.Retrace(type="undo"):
            referee.undo(command.version)
        case commands.Retrace():
            referee.edit(Redone(), command.version)
        case commands.Correct() | commands.Mend():
            _edit(referee, command)
        case commands.Join():
            referee.edit(Joined(command.name))
        case commands.Rename():
            referee.edit(Renamed(command.player, command.name))
        case commands.StandUp():
            referee.move((Left if command.type == "leave" else Skipped)(command.player))
        case commands.Reseat():
            referee.move(Reseated(command.order))


def _edit(referee: Referee, command: commands.Correct | commands.Mend) -> None:
    def event(reassign: bool) -> Corrected | Removed | HandedOver:
        if isinstance(command, commands.Correct):
            return Corrected(command.move, command.throw, reassign=reassign)
        if command.type == "remove":
            return Removed(command.move, reassign)
        return HandedOver(command.move)

    game = referee.game
    change = game.preview(event(command.reassign), command.version)
    if change.conflicts and not command.confirmed:
        reassigned = game.preview(event(reassign=True))
        raise ConflictError(game.version, change.consequences, reassigned.consequences)
    referee.edit(change.event)
