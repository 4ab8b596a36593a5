"""Moves `play.json`, where the first release kept the page's state, into the database."""

import json
from contextlib import suppress
from pathlib import Path

from pydantic import AwareDatetime

from scorer.live.preferences import PREFERENCES, Preferences
from scorer.referee import Sighting, Waiting
from scorer.referee.queue import QUEUE, StoredQueue
from scorer.rules import Thrown
from scorer.storage import DamagedError, GameStore, NoSuchGameError, StorageError

VERSION = 1


class _PlayFile(Preferences):
    game_started: AwareDatetime | None = None
    """Tells that game from a later one with the same number."""
    held_at: int = 0
    """The version of the game that `held` follows."""
    held: tuple[Waiting | Thrown, ...] = ()


def migrate_play_file(file: Path, store: GameStore) -> None:
    """Keeps the file as `play.json.old`. Raises `StorageError`, leaving it as it is."""
    old = _load(file)
    if old is None:
        return
    with store.transaction():
        current = None
        with suppress(NoSuchGameError, DamagedError):
            game = store.load(old.game or 0)
            if game.started == old.game_started:
                current = game.id
                if game.version == old.held_at:
                    waiting = tuple(map(_upgraded, old.held))
                    game.write(QUEUE, StoredQueue(waiting, game.state.turn.number))
        kept = Preferences(options=old.options, camera=old.camera, marks=old.marks, game=current)
        store.write(PREFERENCES, kept)
    try:
        file.replace(file.with_name(f"{file.name}.old"))
    except OSError as error:
        raise StorageError(f"cannot rename {file}: {error.strerror}") from error


def _upgraded(move: Waiting | Thrown) -> Waiting:
    if isinstance(move, Thrown):
        return Sighting(move.throw, move.evidence, answered=True)
    return move


def _load(file: Path) -> _PlayFile | None:
    try:
        content = file.read_text("utf-8-sig")
        if json.loads(content)["version"] > VERSION:
            raise StorageError(f"{file} was written by a newer Swineherd; upgrade to use it")
        return _PlayFile.model_validate_json(content)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise StorageError(f"cannot read {file}: {error.strerror}") from error
    except (ValueError, LookupError, TypeError) as error:
        raise StorageError(
            f"{file} is damaged; delete it to reset the page's settings (no game is lost)"
        ) from error
