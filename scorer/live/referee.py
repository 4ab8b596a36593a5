"""Puts what the camera sees and what people tap into the game, in the order that it happened.

Everything joins one line. A throw takes its place there when it begins, and holds up what follows
until it has landed and any question about it is answered. So it goes to whoever was up when it
began, a bank waits for it, and a throw made during a question is kept.
"""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from scorer.live.choices import alike
from scorer.live.sightings import Sighting
from scorer.rules import (
    Banked,
    Called,
    Change,
    Corrected,
    Event,
    Game,
    IllegalMoveError,
    Inserted,
    InvalidMoveError,
    Left,
    Removed,
    Reseated,
    Skipped,
    Step,
    Throw,
    Thrown,
    Undone,
)
from vision.reading import Contact

PATIENCE = 12.0
"""Seconds that a bank waits for pigs that never settle."""
LONGEST_LINE = 100

Move = Thrown | Banked | Called | Skipped | Left | Reseated
Held = Sighting | Move


@dataclass
class Rolling:
    """The place of a throw under way."""

    blocking_since: float | None = None


@dataclass
class Outcome:
    """What has come about since the referee was last asked."""

    changes: list[Change] = field(default_factory=list)
    vouched: list[tuple[int, bool]] = field(default_factory=list)
    """Throws that a person has judged, and whether the camera was right."""
    refusals: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.changes or self.vouched or self.refusals)


class Referee:
    """Not thread-safe. Call `advance` after anything else, to play what no longer has to wait."""

    def __init__(
        self,
        game: Game,
        held: Iterable[Held] = (),
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.game = game
        self.confirm_contact = True
        self._line: list[Held | Rolling] = list(held)
        self._clock = clock
        self._outcome = Outcome()
        self._amendable: Sighting | int | None = None
        self._last_bank = -1, 0.0
        self._as_read: dict[str, Throw | None] = {}

    @property
    def held(self) -> list[Held]:
        return [entry for entry in self._line if not isinstance(entry, Rolling)]

    @property
    def rolling(self) -> bool:
        return any(isinstance(entry, Rolling) for entry in self._line)

    @property
    def question(self) -> Sighting | None:
        first = self._line[0] if self._line else None
        return first if isinstance(first, Sighting) and self._must_ask(first) else None

    def began(self, ago: float = 0.0) -> None:
        """A bank made in the last `ago` seconds is taken back, to wait for this throw."""
        self.dropped()
        self._amendable = None
        if self.game.state.over:
            return
        self._line.append(Rolling())
        version, banked_at = self._last_bank
        if (
            len(self._line) == 1
            and version == self.game.version
            and self._clock() - banked_at < ago
        ):
            self.game.apply(Undone(), version)
            self._line.append(Banked())

    def dropped(self) -> None:
        self._line = list(self.held)

    def landed(self, sighting: Sighting) -> None:
        """The throw under way has settled, or could not be read."""
        place = self._rolling_place()
        self.dropped()
        if not self.game.state.over:
            self._require_room()
            self._line.insert(place, sighting)
            self._amendable = sighting

    def amended(self, sighting: Sighting) -> None:
        """The camera's latest throw reads differently now. A person's word on it stands."""
        earlier = self._amendable
        if isinstance(earlier, Sighting) and earlier in self._line:
            self._amendable = replace(sighting, amends=earlier.amends)
            self._line[self._line.index(earlier)] = self._amendable
        elif isinstance(earlier, int) and self._standing(earlier):
            self._amendable = replace(sighting, amends=earlier)
            self._line.insert(0, self._amendable)

    def answer(self, question: str, throw: Throw | None) -> None:
        """None means that it was no throw. Raises `IllegalMoveError` if it is no longer asked."""
        asked = self.question
        if asked is None or asked.id != question:
            raise IllegalMoveError("that question has been settled already")
        if self._amendable is asked:
            self._amendable = None
        if throw is not None:
            self._as_read[asked.id] = asked.throw
            self._line[0] = replace(asked, throw=throw, answered=True)
            return
        if asked.amends is not None and self._standing(asked.amends):
            self._apply(Removed(asked.amends))
        del self._line[0]

    def bank(self, turn: int | None = None) -> None:
        """Taps that name the same `turn` bank once."""
        if turn not in (None, self.game.state.turn.number):
            return
        if not (self._line and isinstance(self._line[-1], Banked)):
            self.move(Banked())
            if not self._line:
                self._last_bank = self.game.version, self._clock()

    def move(self, move: Held) -> None:
        """Raises `IllegalMoveError` or `InvalidMoveError` if it can be seen now not to fit."""
        if self.game.state.over:
            raise IllegalMoveError("the game is over")
        if self._line or isinstance(move, Sighting):
            self._require_room()
            self._line.append(move)
        else:
            self._apply(move)

    def call(self, call: Called, late: bool = False) -> None:
        """A Hog Call on the throw to come or under way, or if `late` on the one just made."""
        throws = [n for n, entry in enumerate(self._line) if _is_new_throw(entry)]
        if late and not throws:
            last = self.game.last_throw
            if last is None or last.id is None:
                raise IllegalMoveError("nobody has thrown yet")
            self._apply(Inserted(last.id, call))
        elif place := throws[-1] if late else self._rolling_place():
            self._require_room()
            self._line.insert(place, call)
        else:
            self._apply(call)

    def edit(self, event: Event, expect: int | None = None) -> None:
        """Changes the scorepad at once, whatever is waiting."""
        change = self._apply(event, expect)
        if isinstance(event, Corrected | Removed):
            self._drop_amendments(event.target)
        if isinstance(event, Corrected):
            was = next(step.move for step in change.old if step.id == event.target)
            right = isinstance(was, Thrown) and alike(was.throw, event.throw)
            self._outcome.vouched.append((event.target, right))

    def undo(self, expect: int | None = None) -> None:
        """Takes back the latest thing, which may still be waiting."""
        places = [n for n, entry in enumerate(self._line) if not isinstance(entry, Rolling)]
        if places:
            del self._line[places[-1]]
        else:
            self._apply(Undone(), expect)

    def advance(self) -> None:
        """If the game cannot be stored, that error passes through and the line stays as it was."""
        while self._line and not self._holds_up(first := self._line[0]):
            try:
                if isinstance(first, Sighting):
                    self._record(first)
                elif not isinstance(first, Rolling):
                    self._apply(first)
            except (IllegalMoveError, InvalidMoveError) as why:
                # A bank that waited for a Pig Out has simply nothing left to do.
                if not isinstance(first, Banked) and not self.game.state.over:
                    self._outcome.refusals.append(str(why))
            del self._line[0]

    def take_outcome(self) -> Outcome:
        outcome, self._outcome = self._outcome, Outcome()
        return outcome

    def _holds_up(self, entry: Held | Rolling) -> bool:
        if isinstance(entry, Sighting):
            return self._must_ask(entry)
        if not isinstance(entry, Rolling):
            return False
        if len(self._line) == 1:
            entry.blocking_since = None
            return True
        if entry.blocking_since is None:
            entry.blocking_since = self._clock()
        return self._clock() - entry.blocking_since < PATIENCE

    def _must_ask(self, sighting: Sighting) -> bool:
        if sighting.amends is None:
            moot = self.game.state.over
        else:
            moot = self._standing(sighting.amends) is None
        if sighting.answered or moot:
            return False
        if sighting.throw is None or sighting.doubts:
            return True
        if self.confirm_contact and sighting.throw.contact is not Contact.APART:
            return True
        return (
            sighting.amends is not None
            and self.game.preview(Corrected(sighting.amends, sighting.throw)).conflicts
        )

    def _record(self, sighting: Sighting) -> None:
        throw, number = sighting.throw, sighting.amends
        if throw is None:
            return
        if number is None:
            number = self._apply(Thrown(throw, sighting.evidence)).id
        elif self._standing(number):
            self._apply(Corrected(number, throw, sighting.evidence, amends=True))
        if self._amendable is sighting:
            self._amendable = number
        if (read := self._as_read.pop(sighting.id, None)) is not None:
            self._outcome.vouched.append((number, alike(read, throw)))

    def _apply(self, event: Event, expect: int | None = None) -> Change:
        change = self.game.apply(event, expect)
        self._outcome.changes.append(change)
        return change

    def _standing(self, number: int) -> Step | None:
        try:
            step = self.game.step(number)
        except InvalidMoveError:
            return None
        return step if step.counts else None

    def _drop_amendments(self, number: int) -> None:
        if self._amendable == number:
            self._amendable = None
        self._line = [e for e in self._line if not (isinstance(e, Sighting) and e.amends == number)]

    def _rolling_place(self) -> int:
        places = (n for n, entry in enumerate(self._line) if isinstance(entry, Rolling))
        return next(places, len(self._line))

    def _require_room(self) -> None:
        if len(self._line) >= LONGEST_LINE:
            raise IllegalMoveError("too much is waiting; answer the open question first")


def _is_new_throw(entry: Held | Rolling) -> bool:
    return isinstance(entry, Thrown) or (isinstance(entry, Sighting) and entry.amends is None)
