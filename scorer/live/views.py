"""Games, throws and questions as the JSON that the page draws."""

from collections.abc import Sequence
from dataclasses import asdict

from scorer.live.choices import alternatives, every_throw, poses_for
from scorer.live.publisher import Json
from scorer.live.referee import Referee
from scorer.live.targets import stamp
from scorer.live.waiting import Waiting, WaitingThrow
from scorer.rules import (
    Banked,
    Called,
    Evidence,
    Game,
    Step,
    Throw,
    Thrown,
    pose_label,
    turns,
)
from scorer.storage import SavedGame
from vision.reading import Pose

LIVE_TURNS = 150
"""How much of the scorepad goes out with every change."""


def catalogue() -> Json:
    return {
        "poses": [{"name": pose.value, "label": pose_label(pose)} for pose in Pose],
        "throws": [throw_view(throw) for throw in every_throw()],
    }


def throw_view(throw: Throw) -> Json:
    return {
        "first": throw.first,
        "second": throw.second,
        "contact": throw.contact,
        "name": throw.name,
        "label": throw.label,
        "points": throw.points,
    }


def game_view(game: SavedGame, last_turns: int | None = None) -> Json:
    state, last = game.state, game.last_throw
    return {
        "id": game.id,
        "version": game.version,
        "started": game.started.isoformat(),
        "rules": asdict(state.rules),
        "players": [player._asdict() for player in state.players],
        "seating": state.seating,
        "current": state.current,
        "turn": state.turn.number,
        "turn_points": state.turn_points,
        "throws": state.throws,
        "call": state.call and {"caller": state.call.caller, "throw": throw_view(state.call.throw)},
        "callers": state.callers,
        "late_callers": last.before.callers if last else (),
        "final_round": state.owed is not None,
        "over": state.over,
        "winners": state.winners,
        "can_undo": game.can_undo,
        "can_redo": game.can_redo,
        "last_throw": last and _seen_move(last),
        "turns": _scorepad(game, last_turns),
    }


def move_view(game: Game, number: int) -> Json:
    """One move with what else it might have been. Raises `InvalidMoveError`."""
    step = game.step(number)
    view = _seen_move(step)
    if isinstance(step.move, Thrown):
        view["alternatives"] = _alternatives(step.move.evidence, step.move.throw)
    return view


def table_view(game: SavedGame | None, referee: Referee | None, replays: Sequence[str]) -> Json:
    """The game, its open question, and whatever else is waiting its turn."""
    if game is None or referee is None:
        nothing: Json = {"game": None, "question": None, "waiting": [], "photos": []}
        return nothing | {"rolling": False, "queued": 0, "latest_throw": "", "arrivals": 0}
    question, holders = referee.question, referee.placeholders
    return {
        "game": game_view(game, LIVE_TURNS) | {"can_redo": referee.can_redo},
        "question": question and _question(question, game, question.id in replays),
        "waiting": [_waiting(entry) for entry in referee.waiting if entry is not question],
        "rolling": bool(holders),
        "photos": [holder.photo for holder in holders if holder.photo],
        "queued": len(referee.waiting),
        "latest_throw": referee.latest_throw,
        "arrivals": referee.arrivals,
    }


def _scorepad(game: Game, last_turns: int | None) -> list[Json]:
    rows = turns(game.steps)
    return [
        {
            "player": row.player,
            "ending": row.ending,
            "points": row.points,
            "total": row.total,
            "moves": [_move(step) for step in row.steps],
        }
        for row in (rows[-last_turns:] if last_turns else rows)
    ]


def _move(step: Step) -> Json:
    move = step.move
    return {
        "move": step.id,
        "kind": move.kind,
        "player": step.player,
        "text": step.text,
        "counts": step.counts,
        "stamp": stamp(step),
        "throw": throw_view(move.throw) if isinstance(move, Thrown | Called) else None,
    }


def _seen_move(step: Step) -> Json:
    if not isinstance(step.move, Thrown):
        return _move(step)
    verdict = step.verdict and step.verdict._asdict()
    return _move(step) | _evidence(step.move.evidence, step.move.throw) | {"verdict": verdict}


def _evidence(evidence: Evidence, throw: Throw | None) -> Json:
    pigs = evidence.pigs if len(evidence.pigs) == 2 else ()
    poses = poses_for(throw, pigs) if throw and pigs else (None, None)
    return {
        "origin": evidence.origin,
        "confidence": evidence.confidence,
        "picture": evidence.picture and f"/api/pictures/{evidence.picture}",
        "pigs": [{"pose": pose, "box": pig.box} for pig, pose in zip(pigs, poses, strict=False)],
    }


def _alternatives(evidence: Evidence, read: Throw | None) -> list[Json]:
    return [throw_view(throw) for throw in alternatives(evidence.pigs, read)]


def _question(asked: WaitingThrow, game: Game, has_replay: bool) -> Json:
    throw, amends = asked.throw, asked.amends
    if throw is None:
        kind = "unread"
    elif asked.doubts:
        kind = "unsure"
    else:
        kind = "confirm" if amends is None else "toppled"
    return {
        "id": asked.id,
        "kind": kind,
        "player": game.state.turn.player if amends is None else game.step(amends).player,
        "throw": throw and throw_view(throw),
        "doubts": asked.doubts,
        "amends": amends,
        "gap_at": asked.gap_at,
        "replay": f"/api/replays/{asked.id}" if has_replay else None,
        "alternatives": _alternatives(asked.evidence, throw),
        **_evidence(asked.evidence, throw),
    }


def _waiting(entry: Waiting) -> Json:
    if isinstance(entry, WaitingThrow):
        return {"kind": "thrown", "text": entry.throw.label if entry.throw else "An unread throw"}
    if isinstance(entry, Called):
        return {"kind": entry.kind, "text": f"A call of {entry.throw.label}"}
    text = "Bank" if isinstance(entry, Banked) else "A change of players"
    return {"kind": entry.kind, "text": text}
