"""Games, throws and questions as the JSON that the page draws."""

from collections.abc import Collection
from dataclasses import asdict

from scorer.live.callouts import sentence
from scorer.live.publisher import Json
from scorer.live.sums import Sum
from scorer.live.targets import stamp
from scorer.referee import Question, Referee, Sighting, Waiting
from scorer.referee.choices import alternatives, every_throw, poses_for
from scorer.rules import (
    Banked,
    Called,
    Evidence,
    Game,
    State,
    Step,
    Throw,
    Thrown,
    pose_label,
    turns,
)
from scorer.rules.throws import POSE_POINTS
from scorer.stats import published
from scorer.storage import SavedGame
from scorer.storage.roster import Roster
from vision.reading import Pose

LIVE_TURNS = 150
"""How much of the scorepad goes out with every change."""


def catalogue() -> Json:
    return {
        "poses": [
            {
                "name": pose.value,
                "label": pose_label(pose),
                "points": POSE_POINTS[pose],
                "chance": published.POSES[pose] / sum(published.POSES.values()),
            }
            for pose in Pose
        ],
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
        "chance": round(published.chance_of(throw), 9),
        "rare": published.is_rare(throw),
    }


def sum_view(asked: Sum) -> Json:
    terms = {"before": asked.before, "poses": asked.poses, "bonus": asked.bonus}
    return {"move": asked.move, "player": asked.player, "throw": throw_view(asked.throw), **terms}


def players_view(state: State, roster: Roster) -> list[Json]:
    pairs = zip(state.players, roster.at_a_table(state.players), strict=True)
    return [player._asdict() | asdict(profile) for player, profile in pairs]


def game_view(game: SavedGame, roster: Roster, last_turns: int | None = None) -> Json:
    state, last = game.state, game.last_throw
    return {
        "id": game.id,
        "version": game.version,
        "started": game.started.isoformat(),
        "rules": asdict(state.rules),
        "players": players_view(state, roster),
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
        "last_throw": last and seen_move(last),
        "turns": _scorepad(game, last_turns),
    }


def move_view(game: Game, number: int) -> Json:
    """One move with what else it might have been. Raises `InvalidMoveError`."""
    step = game.step(number)
    view = seen_move(step)
    if isinstance(step.move, Thrown):
        view["alternatives"] = _alternatives(step.move.evidence, step.move.throw)
    return view


def table_view(
    referee: Referee | None, replays: Collection[str], hands_free: bool, roster: Roster
) -> Json:
    """The game, its open question, and whatever else is waiting its turn."""
    if referee is None:
        nothing: Json = dict.fromkeys(("game", "question", "seats", "uncounted", "replay"))
        nothing |= {"waiting": [], "photos": [], "latest_throw": ""}
        return nothing | {"rolling": False, "queued": 0, "arrivals": 0}
    question, queue, uncounted = referee.question, referee.queue, referee.uncounted
    asked = question if question and not question.throwers else None
    latest = referee.latest_throw
    return {
        "game": game_view(referee.game, roster, LIVE_TURNS) | {"can_redo": referee.can_redo},
        "replay": f"/api/replays/{latest}" if latest in replays else None,
        "passing_caller": referee.passing_caller if hands_free else None,
        "question": asked and _question(asked, asked.id in replays),
        "seats": _seats(referee, None if asked else question, hands_free),
        "uncounted": uncounted and {"id": uncounted.id, "throw": _waiting(uncounted)["text"]},
        "waiting": [_waiting(entry) for entry in queue.waiting[bool(asked) :]],
        "rolling": bool(queue.placeholders),
        "photos": [holder.photo for holder in queue.placeholders if holder.photo],
        "queued": len(queue.waiting),
        "latest_throw": latest,
        "arrivals": referee.arrivals,
    }


def _seats(referee: Referee, asked: Question | None, on: bool) -> Json:
    seating, passed = referee.seating, None
    if latest := seating.latest_pass:
        bank, name = latest.bank, latest.bank.after.name
        text = f"{name(bank.player)} banked {bank.before.turn_points}. {name(latest.to)} is up"
        passed = {"move": bank.id, "player": bank.player, "text": text}
    angles, advice = (seating.angles(), seating.advice()) if on else ({}, None)
    return {
        "on": on,
        "places": [{"player": player, "angle": angle} for player, angle in angles.items()],
        "question": asked and _thrower_question(asked),
        "passed": passed,
        "winning_bank": seating.last_filmed is not None and seating.bank_would_win,
        "notice": advice and sentence(advice),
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


def seen_move(step: Step) -> Json:
    if not isinstance(step.move, Thrown):
        return _move(step)
    verdict = step.verdict and step.verdict._asdict() | {"caller_points": step.callers_points}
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


def _question(asked: Question, has_replay: bool) -> Json:
    throw, sighting = asked.throw, asked.sighting
    return {
        "id": asked.id,
        "kind": asked.kind,
        "player": asked.player,
        "throw": throw and throw_view(throw),
        "doubts": asked.doubts,
        "stakes": asked.stakes,
        "amends": sighting.amends,
        "gap_at": sighting.gap_at,
        "replay": f"/api/replays/{asked.id}" if has_replay else None,
        "alternatives": _alternatives(sighting.evidence, throw),
        **_evidence(sighting.evidence, throw),
    }


def _thrower_question(asked: Question) -> Json:
    return {
        "id": asked.id,
        "why": asked.doubts[0],
        "throw": asked.throw and asked.throw.label,
        "likeliest": asked.player,
        "choices": [{"player": one, "means": means} for one, means in asked.throwers.items()],
    }


def _waiting(entry: Waiting) -> Json:
    if isinstance(entry, Sighting):
        return {"kind": "thrown", "text": entry.throw.label if entry.throw else "An unread throw"}
    if isinstance(entry, Called):
        return {"kind": entry.kind, "text": f"A call of {entry.throw.label}"}
    text = "Bank" if isinstance(entry, Banked) else "A change of players"
    return {"kind": entry.kind, "text": text}
