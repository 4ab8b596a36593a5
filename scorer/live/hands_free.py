"""Seats in the live game: the referee's judge of who threw, and what the page shows of it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from scorer.live.callouts import Callout
from scorer.live.publisher import Json
from scorer.live.waiting import Waiting, WaitingThrow
from scorer.rules import Banked, Game, Origin, Skipped, State, Step, Thrown
from scorer.rules.play import play
from scorer.seats import (
    Attribution,
    Pin,
    SeatDoubt,
    Seats,
    Sequel,
    bank_ends_game,
    next_player,
    pass_pigs,
)
from scorer.seats.explanations import alike_text, doubt_text
from scorer.seats.passing import Passing
from scorer.storage import Note, SavedGame, StorageError

_OFFERED_FOR = 2
"""Throws of the new turn during which a bank can be taken back with one tap."""


@dataclass(frozen=True)
class SeatNotes:
    pins: tuple[Pin, ...] = ()
    said_alike: bool = False


SEATS = Note("seats", SeatNotes, SeatNotes())


class HandsFree:
    """For one game. Not thread-safe: the table calls it under its lock."""

    def __init__(self, game: SavedGame) -> None:
        self.switched_on = True
        self.recorded = False
        """Whether the throws come from a recording, whose players cannot reach the button."""
        self._game = game
        self._learnt: tuple[object, Seats] | None = None
        self._asked: str | None = None
        self._sequels: dict[str, Sequel] = {}

    @property
    def on(self) -> bool:
        return self.switched_on or self.recorded

    def hear_of(self, waiting: Sequence[Waiting]) -> None:
        self._sequels = {
            one.id: Sequel(one.throw, following.evidence)
            for one, following in pairwise(waiting[:2])
            if isinstance(one, WaitingThrow) and isinstance(following, WaitingThrow)
            if one.throw and following.throw and not following.doubts
        }

    def must_ask(self, game: Game, throw: WaitingThrow) -> bool:
        attribution = self._attribute(throw)
        if attribution is None:
            return False
        if attribution.doubt is SeatDoubt.ALIKE:
            return self.recorded
        return attribution.doubt is not None or _wins(attribution, game.state)

    def moves_before(self, game: Game, throw: WaitingThrow) -> list[Passing]:
        thrower = self.thrower(throw)
        return [] if thrower is None else pass_pigs(game.state, thrower)

    def thrower(self, throw: WaitingThrow) -> int | None:
        """Who was named, or else the likeliest. None leaves it to whoever is up."""
        attribution = self._attribute(throw)
        return throw.thrower if attribution is None else attribution.player

    def place(self, player: int, angle: float) -> None:
        """Raises `InvalidMoveError` if there is no such player, or `StorageError`."""
        self._game.state.name(player)
        notes = self._notes()
        others = (pin for pin in notes.pins if pin.player != player)
        pin = Pin(player, angle % 360, self._game.version)
        self._game.write(SEATS, replace(notes, pins=(*others, pin)))

    def callouts(self, unseated: WaitingThrow | None) -> list[Callout]:
        """What has to be said since the last call."""
        said = []
        if unseated and unseated.id != self._asked:
            said.append(Callout("Who threw that?", "ask"))
        self._asked = unseated.id if unseated else None
        if (text := self._alike_notice()) and not (notes := self._notes()).said_alike:
            with suppress(StorageError):
                self._game.write(SEATS, replace(notes, said_alike=True))
            said.append(Callout(text))
        return said

    def view(self, unseated: WaitingThrow | None) -> Json:
        state = self._game.state
        learnt = self._seats()
        seats = {player: learnt.seat(player) for player in state.playing if self.on}
        return {
            "on": self.on,
            "places": [
                {"player": player, "angle": seat and seat.angle} for player, seat in seats.items()
            ],
            "question": unseated and self._question(unseated),
            "passed": self._passed(),
            "winning_bank": self._last_was_filmed() and bank_ends_game(state),
            "notice": self._alike_notice() or self._unseen_notice(),
        }

    def _notes(self) -> SeatNotes:
        try:
            return self._game.read(SEATS)
        except StorageError:
            return SEATS.default  # Seats are learnt without them.

    def _seats(self) -> Seats:
        # The last step is in the key, since a version that was rolled back can come again.
        pins = self._notes().pins
        key = self._game.version, tuple(self._game.steps[-1:]), pins
        if self._learnt is None or self._learnt[0] != key:
            self._learnt = key, Seats.of(self._game, pins)
        return self._learnt[1]

    def _attribute(self, throw: WaitingThrow) -> Attribution | None:
        """None if seats have no say in it."""
        if not self.on or throw.thrower is not None or self._game.state.over:
            return None
        return self._seats().attribute(throw.evidence, self._sequels.get(throw.id))

    def _question(self, throw: WaitingThrow) -> Json | None:
        state, attribution = self._game.state, self._attribute(throw)
        if attribution is None:
            return None
        why = f"That came from {state.name(attribution.player)}'s side, so the game may be over"
        up = state.turn.player
        return {
            "id": throw.id,
            "why": doubt_text(attribution, state) if attribution.doubt else why,
            "throw": throw.throw and throw.throw.label,
            "likeliest": attribution.player,
            "choices": [
                {"player": player, "means": _meaning(state, player)}
                for player in (up, *state.following(up)[:-1])
                if player in state.playing
            ],
        }

    def _passed(self) -> Json | None:
        """The bank that a seat has just revealed."""
        throws: list[Step] = []
        for step in reversed(self._game.steps):
            if not step.counts:
                continue
            if isinstance(step.move, Banked):
                if not step.move.by_seat or len({throw.turn for throw in throws}) != 1:
                    return None
                name, points = step.before.name(step.player), step.before.turn_points
                text = f"{name} banked {points}. {step.after.name(throws[0].player)} is up"
                return {"move": step.id, "player": step.player, "text": text}
            if isinstance(step.move, Thrown):
                throws.append(step)
            if len(throws) > _OFFERED_FOR:
                break
        return None

    def _rival(self) -> int | None:
        """The next player, while a throw of theirs would have to reveal a bank."""
        state = self._game.state
        if self.recorded or not (self.on and state.throws and len(state.playing) > 1):
            return None
        return next_player(state) if self._last_was_filmed() else None

    def _last_was_filmed(self) -> bool:
        last = self._game.last_throw
        move = last and last.move
        return isinstance(move, Thrown) and move.evidence.origin is Origin.CAMERA

    def _alike_notice(self) -> str | None:
        state, rival = self._game.state, self._rival()
        if rival is None or not self._seats().alike(state.turn.player, rival):
            return None
        return f"{alike_text(state)}. Bank with the button or the pen."

    def _unseen_notice(self) -> str | None:
        """Someone in the next chair looks like the same player throwing on."""
        state, rival = self._game.state, self._rival()
        if rival is None or self._seats().seat(rival):
            return None
        return f"Pass the pigs to bank. If {state.name(rival)} throws from the same side, tap Bank."


def _wins(attribution: Attribution, state: State) -> bool:
    """A game is not ended on the strength of a side alone."""
    return attribution.player != state.turn.player and bank_ends_game(state)


def _meaning(state: State, player: int) -> str:
    """What naming this player as the thrower would record."""
    after, said, skipped = state, [], []
    for move in pass_pigs(state, player):
        name = after.name(after.turn.player)
        if isinstance(move, Banked):
            said.append(f"{name} banked {after.turn_points}")
        elif isinstance(move, Skipped):
            skipped.append(name)
        after = play(after, move)
    if skipped:
        said.append(f"{len(skipped)} are skipped" if skipped[1:] else f"{skipped[0]} is skipped")
    if after.over:
        said.append("the game ends")
    return ", ".join(said) or ("The turn goes on" if state.throws else "A new turn")
