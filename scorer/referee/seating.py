"""Asks the seats whose throw it is, so that passing the pigs banks."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from scorer.referee.questions import Question, QuestionKind, about_thrower
from scorer.referee.queue import Waiting
from scorer.referee.sighting import Sighting
from scorer.rules import Banked, Evidence, Origin, Step, Thrown
from scorer.seats import Attribution, Pin, SeatDoubt, Seats, Sequel, bank_ends_game, next_player
from scorer.seats.explanations import alike_text, doubt_text
from scorer.storage import Note, SavedGame, StorageError

_OFFERED_FOR = 2
"""Throws of the new turn during which a bank can be taken back with one tap."""


@dataclass(frozen=True)
class SeatNotes:
    pins: tuple[Pin, ...] = ()
    said_alike: bool = False


SEATS = Note("seats", SeatNotes, SeatNotes())


class Pass(NamedTuple):
    """A bank that nobody made, and the player whose throw revealed it."""

    bank: Step
    to: int


class Seating:
    """For one game. Each `waiting` begins with the sighting in question."""

    def __init__(self, game: SavedGame) -> None:
        self._game = game
        self._learnt: tuple[object, Seats] | None = None

    def thrower(self, waiting: Sequence[Waiting]) -> int:
        """Who was named, or else the likeliest."""
        if attribution := self._attribute(waiting):
            return attribution.player
        named = waiting[0].thrower if isinstance(waiting[0], Sighting) else None
        return self._game.state.turn.player if named is None else named

    def question(self, waiting: Sequence[Waiting]) -> Question | None:
        sighting, state, attribution = waiting[0], self._game.state, self._attribute(waiting)
        if attribution is None or not isinstance(sighting, Sighting):
            return None
        player, kind = attribution.player, QuestionKind.THROWER
        if attribution.doubt is SeatDoubt.ALIKE:
            if not sighting.is_recorded:
                return None  # Those two have been told to use the button.
            kind = QuestionKind.ALIKE
        if attribution.doubt:
            return about_thrower(sighting, kind, player, doubt_text(attribution, state), state)
        # While the players are there to ask, a game is not ended on the strength of a side.
        if player != state.turn.player and bank_ends_game(state) and not sighting.is_recorded:
            doubt = f"That came from {state.name(player)}'s side, so the game may be over"
            return about_thrower(sighting, kind, player, doubt, state)
        return None

    def place(self, player: int, angle: float) -> None:
        """Raises `InvalidMoveError` if there is no such player, or `StorageError`."""
        self._game.state.name(player)
        notes = self._notes()
        others = (pin for pin in notes.pins if pin.player != player)
        pin = Pin(player, angle % 360, self._game.version)
        self._game.write(SEATS, replace(notes, pins=(*others, pin)))

    def angles(self) -> dict[int, float | None]:
        """Where each player sits, in degrees clockwise from the top, if that is known."""
        learnt = self._seats()
        seats = {player: learnt.seat(player) for player in self._game.state.at_the_table.playing}
        return {player: seat.angle if seat else None for player, seat in seats.items()}

    @property
    def bank_would_win(self) -> bool:
        """Whether the bank ends the game, so that no later throw can reveal it."""
        return bank_ends_game(self._game.state)

    @property
    def last_filmed(self) -> Evidence | None:
        """Of the latest throw, if a camera saw it."""
        last = self._game.last_throw
        if last and isinstance(last.move, Thrown) and last.move.evidence.origin is Origin.CAMERA:
            return last.move.evidence
        return None

    @property
    def latest_pass(self) -> Pass | None:
        """The bank that a seat has just revealed."""
        throws: list[Step] = []
        for step in (step for step in reversed(self._game.steps) if step.counts):
            if isinstance(step.move, Banked):
                is_fresh = step.move.by_seat and len({throw.turn for throw in throws}) == 1
                return Pass(step, throws[0].player) if is_fresh else None
            if step.is_computers_throw:
                return None
            if isinstance(step.move, Thrown):
                throws.append(step)
            if len(throws) > _OFFERED_FOR:
                break
        return None

    def advice(self) -> str | None:
        """For when the next player's throw would not reveal a bank."""
        rival = self._rival()
        if rival is None or (self._seats().seat(rival) and not self._alike()):
            return None
        name = self._game.state.name(rival)
        unseen = f"Pass the pigs to bank. If {name} throws from the same side, tap Bank"
        return self._alike() or unseen

    def first_warning(self) -> str | None:
        """That two seats are alike, which is said aloud once in a game."""
        if (text := self._alike()) is None or (notes := self._notes()).said_alike:
            return None
        with suppress(StorageError):
            self._game.write(SEATS, replace(notes, said_alike=True))
        return text

    def _attribute(self, waiting: Sequence[Waiting]) -> Attribution | None:
        """None if seats have no say. The following throw may settle a doubt."""
        sighting, following = (*waiting, None)[:2]
        if not isinstance(sighting, Sighting) or sighting.evidence.origin is not Origin.CAMERA:
            return None
        if not sighting.by_seat or sighting.thrower is not None or self._game.state.over:
            return None
        sequel = None
        if sighting.throw and isinstance(following, Sighting) and not following.doubts:
            sequel = Sequel(sighting.throw, following.evidence)
        return self._seats().attribute(sighting.evidence, sequel)

    def _rival(self) -> int | None:
        """The next player, while a throw of theirs would have to reveal a bank."""
        state, filmed = self._game.state, self.last_filmed
        is_live = filmed is not None and filmed.time_s is None
        return (
            next_player(state)
            if is_live and state.throws and len(state.at_the_table.playing) > 1
            else None
        )

    def _alike(self) -> str | None:
        state, rival = self._game.state, self._rival()
        if rival is None or not self._seats().alike(state.turn.player, rival):
            return None
        return f"{alike_text(state)}. Bank with the button or the pen"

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
