"""Keeps the throws that a person has corrected or confirmed, as examples to retrain on."""

from dataclasses import dataclass

from scorer.examples.store import ExampleOrigin, ExampleStore
from scorer.live.choices import poses_for
from scorer.rules import Throw, Thrown
from scorer.storage import GameStore, SavedGame
from vision.datasets import LabelledPig
from vision.pictures import Picture


@dataclass
class _Word:
    """What a person said that one picture shows."""

    picture: str
    throw: Throw
    origin: ExampleOrigin


class GameExamples:
    """An example lasts only while the scorepad agrees with it, so a slip that is undone is gone."""

    def __init__(self, examples: ExampleStore, store: GameStore) -> None:
        self._examples = examples
        self._pictures = store.pictures
        self._words: dict[tuple[int, int], list[_Word]] = {}
        self._kept: dict[tuple[int, int], _Word | None] = {}

    def vouch(self, game: SavedGame, number: int, right: bool) -> None:
        """A person stands by that move as it now is; `right` if the camera had it so."""
        move = game.step(number).move
        if isinstance(move, Thrown) and move.evidence.picture and len(move.evidence.pigs) == 2:
            origin = ExampleOrigin.CONFIRMATION if right else ExampleOrigin.CORRECTION
            word = _Word(move.evidence.picture, move.throw, origin)
            self._words.setdefault((game.id, number), []).append(word)

    def review(self, game: SavedGame) -> None:
        """Saves and deletes examples to match the scorepad. Raises `SwineherdError`."""
        standing = {
            step.id: step.move
            for step in game.steps
            if isinstance(step.move, Thrown) and not step.removed
        }
        for place, words in self._words.items():
            if place[0] != game.id:
                continue
            move = standing.get(place[1])
            word = next((w for w in reversed(words) if move and _agree(w, move)), None)
            kept = self._kept.get(place)
            if word is kept:
                continue
            self._kept[place] = word
            if kept:
                self._examples.delete(self._examples.id_for(kept.picture))
            if word and move:
                self._save(word, move, game.id)

    def _save(self, word: _Word, move: Thrown, game: int) -> None:
        jpeg = self._pictures.get(word.picture)
        if jpeg is None:
            return
        pigs = move.evidence.pigs
        poses = poses_for(word.throw, pigs)
        self._examples.save(
            Picture.from_bytes(jpeg),
            [LabelledPig(pose, pig.box) for pose, pig in zip(poses, pigs, strict=True)],
            word.throw.contact,
            word.origin,
            key=word.picture,
            note=f"{word.throw.label} in game {game}",
        )


def _agree(word: _Word, move: Thrown) -> bool:
    return (word.picture, word.throw) == (move.evidence.picture, move.throw)
