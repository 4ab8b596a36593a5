"""Puts what the camera sees and what people tap into the game, in the order that it happened.

Everything joins one queue. A throw takes its place there when it begins, and holds up what follows
until it has landed and any question about it is answered. So it goes to whoever was up when it
began, a bank waits for it, and a throw made during a question is kept.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from scorer.live.choices import alike
from scorer.live.waiting import Queue, Waiting, WaitingMove, WaitingThrow, Withdrawn
from scorer.rules import (
    Banked,
    Called,
    Change,
    Corrected,
    Event,
    Evidence,
    Game,
    IllegalMoveError,
    Inserted,
    InvalidMoveError,
    Redone,
    Removed,
    Step,
    Throw,
    Thrown,
    Undone,
)
from scorer.rules.events import Move
from vision.reading import Contact

PATIENCE = 12.0
"""Seconds that a bank waits for pigs that never settle."""
PHOTO_PATIENCE = 60.0
"""Seconds that it waits for a photo to arrive and be read."""
LONGEST_QUEUE = 100


class SeatJudge(Protocol):
    """Knows whose throw it is, from where it came."""

    def hear_of(self, waiting: Sequence[Waiting]) -> None:
        """A later throw may settle whose an earlier one was."""

    def must_ask(self, game: Game, throw: WaitingThrow) -> bool: ...

    def moves_before(self, game: Game, throw: WaitingThrow) -> Sequence[Move]:
        """What passes the pigs to the thrower."""


@dataclass(eq=False)
class Placeholder:
    """The place of a throw that is under way, or of a photo that is being read."""

    began: float
    photo: str | None = None
    blocking_since: float | None = None


@dataclass(frozen=True)
class RefereeReport:
    """What has come about since the referee was last asked."""

    changes: tuple[Change, ...] = ()
    vouched: tuple[tuple[int, bool], ...] = ()
    """Throws that a person has judged, and whether the camera was right."""
    refusals: tuple[str, ...] = ()


class Referee:
    """Not thread-safe. Call `advance` after anything else, to play what no longer has to wait.

    What the camera reports only joins the queue, so it is kept even while nothing can be stored.
    """

    def __init__(
        self,
        game: Game,
        queue: Queue | None = None,
        clock: Callable[[], float] = time.monotonic,
        seats: SeatJudge | None = None,
    ) -> None:
        queue = queue or Queue()
        self.game = game
        self.seats = seats
        self.confirm_contact = True
        self.arrivals = 0
        """How many new throws have come, not counting those that Redo brought back."""
        self._queue: list[Waiting | Placeholder] = list(queue.waiting)
        self._undone, self._undone_at = queue.undone, queue.undone_at
        self._clock = clock
        self._report = RefereeReport()
        self._amendable: str | int | None = None
        """The camera's latest throw: its id while it waits, and then its move's number."""
        self._last_bank = -1, 0.0

    @property
    def waiting(self) -> list[Waiting]:
        return [entry for entry in self._queue if not isinstance(entry, Placeholder)]

    @property
    def placeholders(self) -> list[Placeholder]:
        return [entry for entry in self._queue if isinstance(entry, Placeholder)]

    @property
    def queue(self) -> Queue:
        """All that another referee needs to carry on."""
        waiting, undone = tuple(self.waiting), self._redoable()
        if not (waiting or any(undone)):
            return Queue()
        return Queue(waiting, self.game.state.turn.number, undone, self._undone_at)

    @property
    def question(self) -> WaitingThrow | None:
        """The throw whose poses a person must settle."""
        first = self._first_throw()
        return first if first and self._must_ask(first) else None

    @property
    def unseated(self) -> WaitingThrow | None:
        """The throw whose thrower a person must name."""
        first = self._first_throw()
        return first if first and not self._must_ask(first) and self._must_name(first) else None

    @property
    def latest_throw(self) -> str:
        """A name for the latest throw that stays the same when it reaches the scorepad, or ""."""
        if waiting := self._new_throws():
            return waiting[-1].id
        last = self.game.last_throw
        if last and isinstance(last.move, Thrown):
            return last.move.evidence.id or str(last.id)
        return ""

    @property
    def can_redo(self) -> bool:
        undone = self._redoable()
        return bool(undone and undone[-1]) or (self.game.can_redo and not self.waiting)

    def checkpoint(self) -> Callable[[], None]:
        """Returns the way back to this moment, for when what follows cannot be stored."""
        saved = vars(self) | {"_queue": self._queue.copy()}
        return lambda: vars(self).update(saved)

    def began(self, ago: float = 0.0) -> None:
        """A bank made in the last `ago` seconds will be taken back, to wait for this throw."""
        self.look_away()
        if not self.game.state.over:
            self._queue.append(Placeholder(self._clock() - ago))

    def dropped(self) -> None:
        if rolling := self._rolling():
            self._queue.remove(rolling)

    def look_away(self) -> None:
        """Whatever the camera reports next is not about a throw that it has reported."""
        self.dropped()
        self._amendable = None

    def landed(self, throw: WaitingThrow) -> None:
        """The throw under way has settled, or could not be read."""
        place = self._place_of(self._rolling())
        self.dropped()
        if not self.game.state.over:
            self._enqueue(throw, place)
            self._amendable = throw.id

    def amended(self, throw: WaitingThrow) -> None:
        """The camera's latest throw reads differently now. A person's word on it stands."""
        latest = self._amendable
        if isinstance(latest, int) and self._standing(latest):
            self._queue.insert(0, replace(throw, amends=latest))
            self._amendable = throw.id
        for place, was in enumerate(self._queue):
            if isinstance(was, WaitingThrow) and was.id == latest:
                self._queue[place] = replace(throw, amends=was.amends, thrower=was.thrower)
                self._amendable = throw.id

    def penned(self) -> None:
        """Banks, unless the pigs were only put away, as after a Pig Out."""
        if (self.game.state.throws or self._queue) and not self._is_banking():
            self._enqueue(Banked())

    def expect_photo(self, name: str) -> Placeholder:
        """Holds a place for it. A photo that is sent again takes over the place that it had."""
        self._require_unfinished()
        holder = Placeholder(self._clock(), name)
        earlier = next((one for one in self.placeholders if one.photo == name), None)
        self._queue.insert(self._place_of(earlier), holder)
        self.release(earlier)
        return holder

    def release(self, holder: Placeholder | None) -> None:
        self._queue = [entry for entry in self._queue if entry is not holder]

    def photographed(self, throw: WaitingThrow, holder: Placeholder) -> None:
        self._require_unfinished()
        self._enqueue(throw, self._place_of(holder))
        self.release(holder)

    def enter(self, throw: Throw, ask: bool = False) -> None:
        """A throw by hand. With `ask`, an Oinker or Piggyback is confirmed as the camera's is."""
        self._require_unfinished()
        if self._queue or (ask and throw.contact is not Contact.APART):
            self._enqueue(WaitingThrow(throw, Evidence(), answered=not ask))
        else:
            self._apply(Thrown(throw))
            self.arrivals += 1

    def answer(self, question: str, throw: Throw | None) -> None:
        """None means that it was no throw. Raises `IllegalMoveError` if it is no longer asked."""
        asked = self._still_asked(self.question, question)
        if self._amendable == asked.id:
            self._amendable = None
        if throw is not None:
            self._queue[0] = replace(asked, throw=throw, answered=True, read_as=asked.throw)
        elif asked.amends is not None:
            self._apply(Removed(asked.amends))
            del self._queue[0]
        else:
            self._withdraw(0)

    def name_thrower(self, question: str, player: int | None) -> None:
        """None means that it does not count. Raises as `answer` does."""
        asked = self._still_asked(self.unseated, question)
        if player is None:
            self._withdraw(0)
        else:
            self.game.state.name(player)
            self._queue[0] = replace(asked, thrower=player)

    def bank(self, turn: int | None = None) -> None:
        """Taps that name the same `turn` bank once."""
        state = self.game.state
        if turn not in (None, state.turn.number) or self._is_banking():
            return
        self.move(Banked(state.current if self._queue else None))
        if not self._queue:
            self._last_bank = self.game.version, self._clock()

    def move(self, move: WaitingMove) -> None:
        """Raises `IllegalMoveError` or `InvalidMoveError` if it can be seen now not to fit."""
        self._require_unfinished()
        if self._queue:
            self._enqueue(move)
        else:
            self._apply(move)

    def call(self, call: Called, late: bool = False) -> None:
        """A Hog Call on the throw to come or under way, or if `late` on the one just made."""
        if late and (edit := self.late_call(call)):
            self._apply(edit)
            return
        under_way = next(iter(self.placeholders), None)
        if place := self._place_of(self._new_throws()[-1] if late else under_way):
            self._enqueue(call, place)
        else:
            self._apply(call)

    def late_call(self, call: Called) -> Inserted | None:
        """The edit that puts a call before the latest throw, unless that is still waiting."""
        if self._new_throws():
            return None
        last = self.game.last_throw
        if last is None or last.id is None:
            raise IllegalMoveError("nobody has thrown yet")
        return Inserted(last.id, call)

    def edit(self, event: Event) -> None:
        """Changes the scorepad at once, whatever is waiting."""
        change = self._apply(event)
        if isinstance(event, Corrected | Removed):
            self._drop_amendments(event.target)
        if isinstance(event, Corrected):
            was = next(step.move for step in change.old if step.id == event.target)
            self._vouch(event.target, isinstance(was, Thrown) and alike(was.throw, event.throw))

    def undo(self) -> None:
        """Takes back the latest thing, which may still be waiting."""
        places = [n for n, entry in enumerate(self._queue) if not isinstance(entry, Placeholder)]
        if places:
            self._withdraw(places[-1])
        else:
            undone = self._redoable()
            self._apply(Undone())
            self._remember((*undone, None))

    def redo(self) -> None:
        if not self.can_redo:
            raise IllegalMoveError("there is nothing to redo")
        undone = self._redoable()
        if undone and (withdrawn := undone[-1]):
            self._queue.insert(withdrawn.place, withdrawn.move)
        else:
            self._apply(Redone())
        self._remember(undone[:-1])

    def advance(self) -> None:
        """If the game cannot be stored, that error passes through."""
        self._take_back_early_bank()
        while self._queue and not self._holds_up(first := self._queue[0]):
            try:
                if isinstance(first, WaitingThrow):
                    self._record(first)
                elif isinstance(first, Banked):
                    self._play_bank(first)
                elif not isinstance(first, Placeholder):
                    self._apply(first)
            except (IllegalMoveError, InvalidMoveError) as why:
                # A bank that waited for a Pig Out has simply nothing left to do.
                if not isinstance(first, Banked) and not self.game.state.over:
                    refusals = (*self._report.refusals, str(why))
                    self._report = replace(self._report, refusals=refusals)
            del self._queue[0]

    def take_report(self) -> RefereeReport:
        report, self._report = self._report, RefereeReport()
        return report

    def _take_back_early_bank(self) -> None:
        """The camera notices a throw a moment late, and a bank may have slipped in before."""
        version, banked_at = self._last_bank
        rolling = self._rolling()
        if rolling is None or self._queue != [rolling] or version != self.game.version:
            return
        if rolling.began < banked_at:
            self.game.apply(Undone())
            self._queue.append(Banked(self.game.state.current))

    def _holds_up(self, entry: Waiting | Placeholder) -> bool:
        if isinstance(entry, WaitingThrow):
            return self._must_ask(entry) or self._must_name(entry)
        if not isinstance(entry, Placeholder):
            return False
        if len(self._queue) == 1:
            entry.blocking_since = None
            return True
        if entry.blocking_since is None:
            entry.blocking_since = self._clock()
        patience = PATIENCE if entry.photo is None else PHOTO_PATIENCE
        return self._clock() - entry.blocking_since < patience

    def _must_ask(self, waiting: WaitingThrow) -> bool:
        if waiting.amends is None:
            moot = self.game.state.over
        else:
            moot = self._standing(waiting.amends) is None
        if waiting.answered or moot:
            return False
        if waiting.throw is None or waiting.doubts:
            return True
        if self.confirm_contact and waiting.throw.contact is not Contact.APART:
            return True
        return (
            waiting.amends is not None
            and self.game.preview(Corrected(waiting.amends, waiting.throw)).conflicts
        )

    def _must_name(self, waiting: WaitingThrow) -> bool:
        if self.seats is None or waiting.amends is not None or self.game.state.over:
            return False
        self.seats.hear_of(self.waiting)
        return self.seats.must_ask(self.game, waiting)

    def _play_bank(self, bank: Banked) -> None:
        """Banks for whoever is up by now, unless a throw from the next seat has made this bank."""
        if bank.player not in (None, self.game.state.current):
            theirs = (step for step in reversed(self.game.steps) if step.player == bank.player)
            last = next((step.move for step in theirs if step.counts and step.turn), None)
            if isinstance(last, Banked) and last.by_seat:
                return
        self._apply(Banked())

    def _record(self, waiting: WaitingThrow) -> None:
        throw, number = waiting.throw, waiting.amends
        if throw is None:
            return
        if number is None:
            for move in self.seats.moves_before(self.game, waiting) if self.seats else ():
                self._apply(move)
            number = self._apply(Thrown(throw, replace(waiting.evidence, id=waiting.id))).id
        elif (step := self._standing(number)) and isinstance(step.move, Thrown):
            evidence = replace(waiting.evidence, id=step.move.evidence.id)
            self._apply(Corrected(number, throw, evidence, amends=True))
        else:
            return
        if self._amendable == waiting.id:
            self._amendable = number
        if waiting.read_as is not None:
            self._vouch(number, alike(waiting.read_as, throw))

    def _apply(self, event: Event) -> Change:
        change = self.game.apply(event)
        self._report = replace(self._report, changes=(*self._report.changes, change))
        return change

    def _vouch(self, number: int, right: bool) -> None:
        self._report = replace(self._report, vouched=(*self._report.vouched, (number, right)))

    def _enqueue(self, move: Waiting, place: int | None = None) -> None:
        if len(self._queue) >= LONGEST_QUEUE:
            raise IllegalMoveError("too much is waiting; answer the open question first")
        self._queue.insert(len(self._queue) if place is None else place, move)
        if isinstance(move, WaitingThrow):
            self.arrivals += 1
        self._remember(())

    def _withdraw(self, place: int) -> None:
        move = self._queue.pop(place)
        assert not isinstance(move, Placeholder)
        self._remember((*self._redoable(), Withdrawn(move, place)))

    def _remember(self, undone: tuple[Withdrawn | None, ...]) -> None:
        self._undone, self._undone_at = undone, self.game.version

    def _redoable(self) -> tuple[Withdrawn | None, ...]:
        return self._undone if self._undone_at == self.game.version else ()

    def _standing(self, number: int) -> Step | None:
        try:
            step = self.game.step(number)
        except InvalidMoveError:
            return None
        return step if step.counts else None

    def _drop_amendments(self, number: int) -> None:
        if self._amendable == number:
            self._amendable = None
        self._queue = [
            entry
            for entry in self._queue
            if not (isinstance(entry, WaitingThrow) and entry.amends == number)
        ]

    def _first_throw(self) -> WaitingThrow | None:
        first = self._queue[0] if self._queue else None
        return first if isinstance(first, WaitingThrow) else None

    def _new_throws(self) -> list[WaitingThrow]:
        return [one for one in self._queue if isinstance(one, WaitingThrow) and one.amends is None]

    def _rolling(self) -> Placeholder | None:
        return next((one for one in self.placeholders if one.photo is None), None)

    def _place_of(self, held: Waiting | Placeholder | None) -> int:
        """The end of the queue, for one that is not in it."""
        return next((n for n, entry in enumerate(self._queue) if entry is held), len(self._queue))

    def _is_banking(self) -> bool:
        return bool(self._queue) and isinstance(self._queue[-1], Banked)

    def _require_unfinished(self) -> None:
        if self.game.state.over:
            raise IllegalMoveError("the game is over")

    @staticmethod
    def _still_asked(asked: WaitingThrow | None, question: str) -> WaitingThrow:
        if asked is None or asked.id != question:
            raise IllegalMoveError("that question has been settled already")
        return asked
