"""Keeps the throws that a person has corrected or confirmed, as examples to retrain on."""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from scorer.photos.examples import ExampleError, ExampleOrigin, ExampleStore, Labels
from scorer.rules import Evidence, Origin, Throw, Thrown
from scorer.storage import GameStore, Note, SavedGame
from scorer.teaching.examples.intake import Intake
from vision.datasets import LabelledPig
from vision.pictures import Picture
from vision.pictures.batch import Reader
from vision.reading import Contact, Pig, Pose, Reading
from vision.watching.settings import Region

_DECISIVE = 20
"""How many times likelier one way of matching poses to pigs must be, for nobody to be asked."""
_LEAST_CHANCE = 0.001

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Vouch:
    """What a person said that the picture of one move shows."""

    move: int
    picture: str
    throw: Throw
    confirmed: bool
    """Whether the camera had read it so."""
    saved: bool = False
    """Whether it was made into an example, which the user may have deleted since."""
    settled: Labels | None = None
    """What the user has said of that example since, kept from Undo until Redo."""


VOUCHES = Note("vouches", tuple[Vouch, ...], ())


class GameExamples:
    """An example lasts only while the scorepad agrees with it, so a slip that is undone is gone."""

    def __init__(
        self,
        examples: ExampleStore,
        store: GameStore,
        reader: Callable[[], Reader],
        area: Callable[[], Region | None],
    ) -> None:
        self._examples, self._reader, self._area = examples, reader, area
        self._pictures = store.pictures
        self._adopted: set[int] = set()

    def vouch(self, game: SavedGame, number: int, right: bool) -> None:
        """A person stands by that move as it now is; `right` if the camera had it so."""
        move = game.step(number).move
        if isinstance(move, Thrown) and move.evidence.picture and len(move.evidence.pigs) == 2:
            vouch = Vouch(number, move.evidence.picture, move.throw, right)
            game.write(VOUCHES, (*game.read(VOUCHES), vouch))

    def review(self, game: SavedGame) -> None:
        """Saves and deletes examples to match the scorepad. Raises `SwineherdError`."""
        standing = {
            step.id: step.move
            for step in game.steps
            if step.id and isinstance(step.move, Thrown) and not step.removed
        }
        stored = vouches = game.read(VOUCHES)
        if game.id not in self._adopted:
            self._adopted.add(game.id)
            vouches += tuple(self._unrecorded(game.id, standing, vouches))
        latest = {v.move: v for v in vouches if v.move in standing and _agree(v, standing[v.move])}
        wanted = [latest.get(vouch.move) is vouch for vouch in vouches]
        vouches = tuple(
            replace(vouch, saved=True) if keep else self._withdrawn(vouch)
            for vouch, keep in zip(vouches, wanted, strict=True)
        )
        for vouch in latest.values():
            if not vouch.saved:
                self._save(vouch, standing[vouch.move].evidence, game.id)
        if vouches != stored:
            game.write(VOUCHES, vouches)

    def _unrecorded(
        self, game: int, standing: dict[int, Thrown], vouches: Sequence[Vouch]
    ) -> Iterator[Vouch]:
        """For the examples that were saved before games recorded them."""
        recorded = {vouch.picture for vouch in vouches}
        for number, move in standing.items():
            if (picture := move.evidence.picture) and picture not in recorded:
                with suppress(ExampleError):
                    kept = self._examples.get(self._examples.id_for(picture))
                    if kept.note == _note(move.throw, game):
                        confirmed = kept.origin is ExampleOrigin.CONFIRMATION
                        yield Vouch(number, picture, move.throw, confirmed, saved=True)
                    else:
                        self._examples.discard(kept.id)

    def _withdrawn(self, vouch: Vouch) -> Vouch:
        if not vouch.saved:
            return vouch
        _log.info("Move %d is no longer a %s: its example goes", vouch.move, vouch.throw.label)
        example_id, settled = self._examples.id_for(vouch.picture), None
        with suppress(ExampleError):
            if (kept := self._examples.get(example_id)).checked:
                settled = Labels(pigs=kept.pigs, contact=kept.contact, checked=True)
        self._examples.delete(example_id)
        return replace(vouch, saved=False, settled=settled)

    def _save(self, vouch: Vouch, evidence: Evidence, game: int) -> None:
        if not (jpeg := self._pictures.get(vouch.picture)):
            return
        picture, pigs = Picture.from_bytes(jpeg), evidence.pigs
        if evidence.mirrored:  # Back to what the camera gave, where the area was marked.
            picture = Picture.from_pixels(picture.pixels()[:, ::-1].copy())
            pigs = tuple(replace(pig, box=pig.box.mirrored(picture.size[0])) for pig in pigs)
        is_filmed = evidence.origin is Origin.CAMERA
        area = self._area() if is_filmed else None
        is_in_area = area and all(area.holds(pig.box, picture.size) for pig in pigs)
        Intake(self._examples, self._reader()).keep(
            picture,
            vouch.settled or _labels(vouch.throw, pigs),
            ExampleOrigin.CONFIRMATION if vouch.confirmed else ExampleOrigin.CORRECTION,
            area=area.box(picture.size) if area and is_in_area else None,
            shown=Reading(pigs, mirrored=evidence.mirrored),
            # Many throws have shown whether a camera mirrors, so one correction does not undo it.
            mirrored=evidence.mirrored if is_filmed else None,
            key=vouch.picture,
            note=_note(vouch.throw, game),
        )


def _agree(vouch: Vouch, move: Thrown) -> bool:
    return (vouch.picture, vouch.throw) == (move.evidence.picture, move.throw)


def _note(throw: Throw, game: int) -> str:
    return f"{throw.label} in game {game}"


def _labels(throw: Throw, pigs: Sequence[Pig]) -> Labels:
    poses: Sequence[Pose | None] = None, None
    pair = None
    if throw.contact is Contact.APART and throw.first and throw.second:
        if matched := _matched((throw.first, throw.second), pigs):
            poses = matched
        else:
            pair = throw.first, throw.second
    labelled = tuple(LabelledPig(pose, pig.box) for pose, pig in zip(poses, pigs, strict=True))
    return Labels(pigs=labelled, contact=throw.contact, pair=pair)


def _matched(pair: tuple[Pose, Pose], pigs: Sequence[Pig]) -> tuple[Pose, Pose] | None:
    """Players name only the pair. This is it in the pigs' order, or None if that is in doubt."""

    def chance(order: tuple[Pose, Pose]) -> float:
        return math.prod(
            max(pig.chances.get(pose, pig.confidence if pose is pig.pose else 0), _LEAST_CHANCE)
            for pig, pose in zip(pigs, order, strict=True)
        )

    other, best = sorted([pair, (pair[1], pair[0])], key=chance)
    as_read = tuple(pig.pose for pig in pigs)
    if best in (other, as_read) or chance(best) > _DECISIVE * chance(other):
        return best
    return None
