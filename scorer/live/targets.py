"""Refuses a command whose target has gone: the game, turn, throw or move that the person saw."""

from scorer.live import commands
from scorer.referee import Referee
from scorer.rules import IllegalMoveError, InvalidMoveError, Step, Thrown
from scorer.storage import SavedGame


class StaleError(IllegalMoveError):
    """What a command was aimed at is no longer there."""


def stamp(step: Step) -> str:
    """Changes whenever a move is corrected, struck out or given to another player."""
    throw = step.move.throw if isinstance(step.move, Thrown) else None
    poses = f"/{throw.first}/{throw.second}/{throw.contact}" if throw else ""
    return f"{step.player}/{int(step.counts)}{poses}"


def require_target(aim: commands.Aimed, referee: Referee | None) -> None:
    """Raises `StaleError`."""
    if referee is None:
        if aim.game is not None:
            raise StaleError("that game is no longer being played")
        return
    game, state, queued = referee.game, referee.game.state, len(referee.queue.waiting)
    if aim.game not in (None, game.id):
        raise StaleError("that was meant for the game before; another has been started since")
    # A late bank without an id is ignored, as version 1 of the API promises.
    forgiven = isinstance(aim, commands.Bank) and aim.id is None
    if aim.turn not in (None, state.turn.number) and not forgiven:
        now = "the game is over" if state.over else f"{state.name(state.turn.player)} is up now"
        raise StaleError(f"that turn had ended, so nothing was changed: {now}")
    if aim.latest_throw not in (None, referee.latest_throw):
        raise StaleError("a throw was made or taken back meanwhile, so nothing was changed")
    if aim.version not in (None, game.version) or aim.queued not in (None, queued):
        raise StaleError("the game has moved on meanwhile, so nothing was changed; look again")
    if isinstance(aim, commands.Edit) and aim.stamp is not None:
        _require_move(game, aim.move, aim.stamp)


def _require_move(game: SavedGame, number: int, seen: str) -> None:
    try:
        step = game.step(number)
    except InvalidMoveError:
        raise StaleError("that move has been undone meanwhile") from None
    if stamp(step) != seen:
        now = step.text if step.counts else "it no longer counts"
        raise StaleError(f"somebody has changed that move meanwhile: {now}")
