"""Games as JSON and CSV, for other programs."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any, TextIO

from scorer.rules import Called, Step, Thrown, turns
from scorer.storage.codec import EVENT
from scorer.storage.games import SavedGame
from scorer.text.csvsafe import Cell, write_csv

EXPORT_VERSION = 1
CSV_COLUMNS = (
    "game", "turn", "move", "time", "player", "action", "throw", "pose_1", "pose_2", "contact",
    "points", "turn_points", "total", "caller", "counts", "origin", "confidence", "file",
    "change", "called_by", "call", "call_points", "caller_change", "caller_total",
)  # fmt: skip


def game_summary(game: SavedGame) -> dict[str, Any]:
    """When it was played, by which rules, and how it stands."""
    return {
        "id": game.id,
        "started": game.started.isoformat(),
        "updated": game.updated.isoformat(),
        "rules": asdict(game.setup.rules),
        **game.state.as_json(),
        "throws": sum(isinstance(step.move, Thrown) and step.counts for step in game.steps),
    }


def game_json(game: SavedGame) -> dict[str, Any]:
    """The summary, the scorepad turn by turn, and the whole log with its undos and edits."""
    return {
        "version": EXPORT_VERSION,
        **game_summary(game),
        "turns": [
            {
                "player": game.state.name(row.player),
                "ending": row.ending.value,
                "points": row.points,
                "total": row.total,
                "moves": [_move(game, step) for step in row.steps],
            }
            for row in turns(game.steps)
        ],
        "setup": {
            "players": list(game.setup.players),
            "first": game.setup.first,
            "computer": game.setup.computer and game.setup.computer.player,
        },
        "log": [
            {"number": number, "time": time.isoformat(), **EVENT.dump_python(event, mode="json")}
            for number, (event, time) in enumerate(zip(game.log, game.times, strict=True), 1)
        ],
    }


def ledger(game: SavedGame) -> list[list[dict[str, Any]]]:
    """For each turn, every change to a banked total: whose, why, and to what."""
    return [[one for step in row.steps for one in _changes(step)] for row in turns(game.steps)]


def _changes(step: Step) -> Iterator[dict[str, Any]]:
    verdict, cause = step.verdict, "oinker"
    if verdict:
        cause = "right_call" if verdict.right else "wrong_call"
    elif not isinstance(step.move, Thrown):
        cause = "bank"
    for player in (step.player, verdict.caller) if verdict else (step.player,):
        if (points := _total_change(step, player)) or verdict:
            total = step.after.players[player].total
            yield {"player": player, "cause": cause, "points": points, "total": total}


def write_games_csv(stream: TextIO, games: Iterable[SavedGame], *, bom: bool = False) -> None:
    """One row for each throw, bank, call and skip on the scorepad."""
    write_csv(stream, CSV_COLUMNS, (row for game in games for row in _rows(game)), bom=bom)


def _rows(game: SavedGame) -> Iterator[list[Cell]]:
    for number, row in enumerate(turns(game.steps), 1):
        turn: dict[str, Any] = {"game": game.id, "turn": number}
        turn["player"] = game.state.name(row.player)
        for step in row.steps:
            cells = turn | _move(game, step) | {"counts": "yes" if step.counts else "no"}
            yield [cells.get(column) for column in CSV_COLUMNS]


def _move(game: SavedGame, step: Step) -> dict[str, Any]:
    move = step.move
    fields: dict[str, Any] = {
        "move": step.id,
        "time": step.id and game.times[step.id - 1].isoformat(),
        "action": move.kind,
        "counts": step.counts,
        "turn_points": step.after.turn_points,
        "total": step.after.players[step.player].total,
        "change": _total_change(step, step.player),
    }
    if isinstance(move, Thrown | Called):
        fields |= {"throw": move.throw.name.value}
    if isinstance(move, Called) and move.caller < len(game.state.players):
        fields |= {"caller": game.state.name(move.caller)}
    if isinstance(move, Thrown):
        throw, evidence = move.throw, move.evidence
        fields |= {
            "pose_1": throw.first and throw.first.value,
            "pose_2": throw.second and throw.second.value,
            "contact": throw.contact.value,
            "points": throw.points,
            "origin": evidence.origin.value,
            "confidence": evidence.confidence,
            "picture": evidence.picture,
            "file": evidence.file,
        }
    if verdict := step.verdict:
        fields |= {
            "called_by": game.state.name(verdict.caller),
            "call": "right" if verdict.right else "wrong",
            "call_points": verdict.points,
            "caller_change": _total_change(step, verdict.caller),
            "caller_total": step.after.players[verdict.caller].total,
        }
    return fields


def _total_change(step: Step, player: int) -> int:
    """What a move did to a player's banked total, which a call cannot take below 0."""
    if player >= len(step.before.players):
        return 0
    return step.after.players[player].total - step.before.players[player].total
