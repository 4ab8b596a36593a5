"""Puts what is seen and what people tap into the game, once, in the order that it happened.

Everything joins one queue. A throw takes its place there when it begins, and holds up what follows
until it has landed and any question about it is answered. So it goes to whoever was up when it
began, a bank waits for it, and a throw made during a question is kept.
"""

import math
from collections.abc import Callable, Collection
from copy import copy
from dataclasses import replace
from functools import reduce

from scorer.referee import computer, merging
from scorer.referee.choices import alike
from scorer.referee.merging import Span
from scorer.referee.news import Level, News, Notice
from scorer.referee.questions import Question, about_poses, doubt_about, standing
from scorer.referee.queue import Placeholder, Queue, Waiting, WaitingMove
from scorer.referee.seating import Seating
from scorer.referee.sighting import Sighting
from scorer.rules import (
    Banked,
    Called,
    Change,
    Corrected,
    Event,
    Evidence,
    IllegalMoveError,
    Inserted,
    InvalidMoveError,
    Origin,
    Redone,
    Removed,
    Throw,
    Thrown,
    Undone,
)
from scorer.rules.play import play, require_playing
from scorer.seats import pass_pigs
from scorer.storage import SavedGame

PATIENCE = 12.0
"""Seconds that a bank waits for pigs that never settle."""
PHOTO_PATIENCE = 60.0
"""Seconds that it waits for a photo to arrive and be read."""


class Referee:
    """Of one game. Change it only through its `Table`, which then plays and stores the result.

    Times are those of `clock`. Every change may raise `IllegalMoveError` or `InvalidMoveError`.
    """

    def __init__(self, game: SavedGame, clock: Callable[[], float]) -> None:
        self.game, self.queue, self.seating = game, Queue(game), Seating(game)
        self.news = News()
        self.arrivals = 0
        """How many new throws have come, not counting those that Redo brought back."""
        self._clock = clock
        self._amendable: str | int | None = None
        """The camera's latest throw: its id while it waits, and then its move's number."""
        self._lying: str | None = None
        """The same throw's id, while the camera sees its pigs lie there."""
        self._banked_at, self._banked_version = -math.inf, -1
        self._offer: tuple[Sighting, float, tuple[int, int]] | None = None
        self._moved_at = clock()

    # How things stand.

    @property
    def question(self) -> Question | None:
        """What holds up the queue. The poses are settled before the thrower."""
        first = self.queue.entries[0] if self.queue.entries else None
        if not isinstance(first, Sighting) or self._waits_for_computer(first):
            return None
        kind, waiting, state = doubt_about(first, self.game), self.queue.waiting, self.game.state
        if first.amends is not None:
            step = standing(self.game, first.amends)
            return about_poses(first, kind, step.player, step.before) if kind and step else None
        if kind is None:
            return self.seating.question(waiting)
        thrower = self.seating.thrower(waiting)
        state = state.at_the_table
        return about_poses(first, kind, thrower, reduce(play, pass_pigs(state, thrower), state))

    @property
    def latest_throw(self) -> str:
        """A name for the latest throw that stays the same when it reaches the scorepad, or ""."""
        if waiting := self.queue.new_throws:
            return waiting[-1].id
        last = self.game.last_throw
        if last and isinstance(last.move, Thrown):
            return last.move.evidence.id or str(last.id)
        return ""

    @property
    def uncounted(self) -> Sighting | None:
        """Pigs that seemed set down, which can be counted until anything else happens."""
        stands = self._offer and self._offer[2] == (self.game.version, self.arrivals)
        return self._offer[0] if self._offer and stands else None

    @property
    def passing_caller(self) -> int | None:
        """The thrower, if passing the pigs on would let them make a Hog Call."""
        state = self.game.state
        if not state.throws or state.call or self.queue.waiting:
            return None
        return state.current if state.current in play(state, Banked()).callers else None

    @property
    def can_redo(self) -> bool:
        undone = self.queue.undone
        return bool(undone and undone[-1]) or (self.game.can_redo and not self.queue.waiting)

    # What a camera or a video reports.

    def began(self, when: float) -> None:
        """The camera notices a throw late, so a bank that has slipped in waits for it after all."""
        self.look_away()
        is_overtaken = when < self._banked_at and self._banked_version == self.game.version
        if is_overtaken and not self.queue.entries:
            self.game.apply(Undone())
            self.queue.entries += [Placeholder(when), Banked(self.game.state.current)]
        elif not self.game.state.over:
            self.queue.entries.append(Placeholder(when))

    def landed(self, sighting: Sighting, since: float = math.inf, again: str | None = None) -> None:
        """It was thrown after `since`. It may be the sighting named `again`, which was cut off."""
        place = self.queue.place_of(self._rolling())
        self.look_away()
        now = self._clock()
        span = Span(0, 0) if sighting.is_recorded else Span(min(since, now), now)
        if not self.game.state.over:
            self._amendable = name = self._report(sighting, place, span, {again})
            self._lying = name if sighting.throw and not sighting.is_recorded else None

    def amended(self, sighting: Sighting) -> None:
        """The camera's latest throw reads differently now. A person's word on it stands."""
        latest = self._amendable
        if isinstance(latest, int) and standing(self.game, latest):
            self.queue.entries.insert(0, replace(sighting, amends=latest))
            self._amendable = sighting.id
        elif isinstance(latest, str) and (was := self.queue.find(latest)):
            now = replace(sighting, id=was.id, amends=was.amends, thrower=was.thrower)
            self.queue.swap(was, replace(now, may_repeat=was.may_repeat))

    def offer(self, sighting: Sighting, since: float) -> None:
        """The pigs seem to have been set down. If they were thrown, this is the throw."""
        self._offer = sighting, since, (self.game.version, self.arrivals)

    def taken(self) -> None:
        """The camera no longer sees its latest throw lie there."""
        self._lying = None

    def look_away(self) -> None:
        """Whatever the camera reports next is not about a throw that it has reported."""
        self.queue.remove(self._rolling())
        self._amendable = self._lying = None

    def penned(self, when: float = math.inf) -> None:
        """Banks, unless a person has since, or the pigs were only put away after a Pig Out."""
        state = self.game.state
        has_points = (state.throws and not state.computer_is_up) or self.queue.entries
        if has_points and when >= self._banked_at and not self._is_banking():
            self.queue.add(Banked())

    # Photos.

    def expect_photo(
        self, name: str, latest_throw: str | None = None, question: str | None = None
    ) -> Placeholder:
        """Holds its place. The rest are the latest throw and the question when it was picked."""
        self._require_unfinished()
        now, others = self._clock(), [one for one in self.queue.placeholders if one.photo]
        since = min((math.nextafter(other.since, 0) for other in others), default=now)
        landed = next((one.until for one in self.queue.reports if one.sighting == latest_throw), 0)
        if latest_throw not in (None, self.latest_throw):
            since = min(since, landed)
        retaken = question if question == latest_throw else None
        if self.queue.is_followed_by_a_move(retaken):
            # The pigs have been passed on, so the photo may as well show the next player's throw.
            since, retaken = min(since, math.nextafter(landed, 0)), None
        suspects = self._on_the_table() | {retaken}
        earlier = next((other for other in others if other.photo == name), None)
        holder = replace(earlier) if earlier else Placeholder(since, name, now, suspects)
        # It takes over from itself, if it is being sent again, or else from the camera.
        taken_over = earlier or self._rolling()
        self.queue.entries.insert(self.queue.place_of(taken_over), holder)
        self.queue.remove(taken_over)
        return holder

    def photographed(self, sighting: Sighting, holder: Placeholder | None = None) -> None:
        """A photo with no `holder` is a file, which says nothing of what is on the table now."""
        self._require_unfinished()
        if holder is None:
            self._report(sighting, len(self.queue.entries), Span(0, 0))
            return
        place = self.queue.place_of(holder)
        self.queue.remove(holder)
        unread = (one for one in self.queue.new_throws if one.throw is None)
        retaken = [one.id for one in unread if one.evidence.origin is Origin.PHOTO]
        self._report(sighting, place, Span(holder.since, holder.sent), [*retaken, *holder.suspects])

    def photo_failed(self, holder: Placeholder, why: str | None) -> None:
        """Moves that waited for it are not played without asking, unless no throw was lost."""
        place = self.queue.place_of(holder)
        is_awaited = any(not isinstance(e, Placeholder) for e in self.queue.entries[place:])
        self.queue.remove(holder)
        if why and is_awaited:
            unread = Sighting(None, Evidence(Origin.PHOTO), (why,))
            self._report(unread, place, Span(holder.since, holder.sent))

    # What people do.

    def play(self, event: Event) -> None:
        """A move joins the queue. An edit changes the scorepad at once, whatever is waiting."""
        match event:
            case Thrown(throw):
                self.enter(throw)
            case Called():
                self.call(event)
            case Undone():
                self._undo()
            case Redone():
                self._redo()
            case Banked():
                self._bank()
            case _ if isinstance(event, WaitingMove):
                self._move(event)
            case _:
                self._edit(event)

    def enter(self, throw: Throw, confirm: bool = False) -> None:
        """A throw by hand. It stands for the one that the camera is waiting to see land."""
        self._require_unfinished()
        sighting = Sighting(throw, Evidence(), confirm=confirm)
        place, now = self.queue.place_of(self._rolling()), self._clock()
        if self._report(sighting, place, Span(now, now), self._on_the_table()):
            self.queue.remove(self._rolling())

    def count(self, uncounted: str) -> None:
        """The pigs that seemed set down were thrown."""
        if not (self._offer and self.uncounted and self.uncounted.id == uncounted):
            raise IllegalMoveError("the game has moved on since; enter that throw by hand")
        (sighting, since, _), self._offer = self._offer, None
        self.landed(sighting, since)

    def answer(self, question: str, throw: Throw | None) -> None:
        """What the pigs showed. None means that it was no throw, or no new one."""
        asked = self._still_asked(question, about_thrower=False)
        if throw is not None:
            self._settle(asked, throw)
        elif asked.amends is not None:
            self._edit(Removed(asked.amends))
        else:
            self.queue.withdraw(asked)

    def name_thrower(self, question: str, player: int | None) -> None:
        """None means that it does not count."""
        asked = self._still_asked(question, about_thrower=True)
        if player is None:
            self.queue.withdraw(asked)
        else:
            require_playing(self.game.state.at_the_table, player)
            self.queue.swap(asked, replace(asked, thrower=player))

    def guess(self, question: Question) -> None:
        """Takes the likeliest answer."""
        if question.throwers:
            self.name_thrower(question.id, question.player)
        else:
            self.answer(question.id, question.guess)

    def call(self, call: Called, late: bool = False, passed: bool = False) -> None:
        """A Hog Call on the throw to come or under way, or if `late` on the one just made.

        With `passed`, the caller is the thrower, who has handed the pigs on and so has banked.
        """
        if passed:
            if call.caller != self.passing_caller:
                raise IllegalMoveError("the game has moved on meanwhile; look again")
            self._apply(Banked(by_seat=True))
        if late and (edit := self.late_call(call)):
            self._apply(edit)
            return
        under_way = next(iter(self.queue.placeholders), None)
        if place := self.queue.place_of(self.queue.new_throws[-1] if late else under_way):
            self.queue.add(call, place)
        else:
            self._apply(call)

    def late_call(self, call: Called) -> Inserted | None:
        """The edit that puts a call before the latest throw, unless that is still waiting."""
        if self.queue.new_throws:
            return None
        last = self.game.last_throw
        if last is None or last.id is None:
            raise IllegalMoveError("nobody has thrown yet")
        return Inserted(last.id, call)

    # For the table.

    def say(self, text: str, level: Level = Level.NOTE) -> None:
        self.news += News(notices=(Notice(text, level),))

    def checkpoint(self) -> Callable[[], None]:
        """Returns the way back to this moment, for when what follows cannot be stored."""
        queue = copy(self.queue)
        queue.entries = queue.entries.copy()
        saved = vars(self) | {"queue": queue}
        return lambda: vars(self).update(saved)

    def advance(self, *, confirm: bool = True, by_seat: bool = True, pace: float = 0.0) -> None:
        """Plays what no longer has to wait, without the questions that are switched off.

        The computer takes `pace` seconds over each move.
        """
        for one in self.queue.entries if not (confirm and by_seat) else ():
            if isinstance(one, Sighting) and not one.is_recorded:
                off = replace(one, confirm=one.confirm and confirm, by_seat=one.by_seat and by_seat)
                self.queue.swap(one, off)
        while True:
            first = self.queue.entries[0] if self.queue.entries else None
            if self._waits_for_computer(first):
                if pace and 0 <= self._clock() - self._moved_at < pace:
                    break
                self._apply(computer.next_move(self.game))
            elif first is None or self._holds_up(first):
                break
            else:
                self._play_first(first)
        if by_seat and self.news.changes and (warning := self.seating.first_warning()):
            self.say(warning)

    # One throw, once.

    def _report(
        self, new: Sighting, place: int, span: Span, suspects: Collection[str | None] = ()
    ) -> str | None:
        """The id under which the sighting now waits; None if a known throw stands for it."""
        known = merging.admit(new, place, span, suspects, self.queue, self.game)
        if known is None:
            self.arrivals += 1
            return new.id
        if new.throw is None:
            return None
        if self._lying == known.id:
            self._lying = None  # To report it yet again is to insist.
        if self.queue.find(known.id) is None or doubt_about(known, self.game) is None:
            self.say(f"that is {merging.in_words(known)}, so it counts once")
        elif new.evidence.origin is Origin.TYPED:
            self._settle(known, new.throw)
        else:
            self.queue.swap(known, replace(new, id=known.id, may_repeat=known.may_repeat))
            return known.id
        return None

    def _on_the_table(self) -> frozenset[str | None]:
        """The throws that a person may be looking at: one that lies there, or is asked about."""
        question = self.question if len(self.queue.waiting) == 1 else None
        asked = question.id if question and not question.throwers else None
        return frozenset({self._lying, asked})

    # Questions.

    def _still_asked(self, name: str, *, about_thrower: bool) -> Sighting:
        asked = self.question
        if asked is None or asked.id != name or bool(asked.throwers) != about_thrower:
            raise IllegalMoveError("that question has been settled already")
        return asked.sighting

    def _settle(self, asked: Sighting, throw: Throw) -> None:
        if self._amendable == asked.id:
            self._amendable = None
        self.queue.swap(asked, replace(asked, throw=throw, answered=True, read_as=asked.throw))

    # From the queue to the scorepad.

    def _waits_for_computer(self, first: Waiting | Placeholder | None) -> bool:
        """The camera's throws are for whoever follows it. A pig that topples may undo its turn."""
        amends = isinstance(first, Sighting) and first.amends is not None
        return self.game.state.computer_is_up and not amends

    def _play_first(self, first: Waiting | Placeholder) -> None:
        try:
            if isinstance(first, Sighting):
                if not self._pass_to_thrower(first):
                    return
                self._record(first)
            elif isinstance(first, Banked):
                self._play_bank(first)
            elif not isinstance(first, Placeholder):
                self._apply(first)
        except (IllegalMoveError, InvalidMoveError) as why:
            # A bank that waited for a Pig Out has simply nothing left to do.
            if not isinstance(first, Banked) and not self.game.state.over:
                self.say(str(why), Level.FAULT)
        del self.queue.entries[0]

    def _pass_to_thrower(self, sighting: Sighting) -> bool:
        """False if the computer must play first. The sighting then waits, with its thrower."""
        if sighting.throw is None or sighting.amends is not None or self.game.state.over:
            return True
        thrower = self.seating.thrower(self.queue.waiting)
        for move in pass_pigs(self.game.state, thrower):
            self._apply(move)
        if self.game.state.computer_is_up:
            self.queue.swap(sighting, replace(sighting, thrower=thrower))
        return not self.game.state.computer_is_up

    def _holds_up(self, first: Waiting | Placeholder) -> bool:
        if not isinstance(first, Placeholder):
            return self.question is not None
        if len(self.queue.entries) == 1:
            first.blocking_since = None
            return True
        if first.blocking_since is None:
            first.blocking_since = self._clock()
        patience = PATIENCE if first.photo is None else PHOTO_PATIENCE
        return self._clock() - first.blocking_since < patience

    def _record(self, sighting: Sighting) -> None:
        throw, number = sighting.throw, sighting.amends
        if throw is None or (number is None and self.game.state.over):
            return
        if number is None:
            number = self._apply(Thrown(throw, replace(sighting.evidence, id=sighting.id))).id
        elif (step := standing(self.game, number)) and isinstance(step.move, Thrown):
            evidence = replace(sighting.evidence, id=step.move.evidence.id)
            self._apply(Corrected(number, throw, evidence, amends=True))
        else:
            return
        if self._amendable == sighting.id:
            self._amendable = number
        if sighting.read_as is not None:
            self.news += News(vouched=((number, alike(sighting.read_as, throw)),))

    def _play_bank(self, bank: Banked) -> None:
        """Banks for whoever is up by now, unless a throw from the next seat has made this bank."""
        if bank.player not in (None, self.game.state.current):
            theirs = (step for step in reversed(self.game.steps) if step.player == bank.player)
            last = next((step.move for step in theirs if step.counts and step.turn), None)
            if isinstance(last, Banked) and last.by_seat:
                return
        self._apply(replace(bank, player=None))

    def _bank(self) -> None:
        state = self.game.state
        if state.computer_is_up and not self.queue.entries:
            raise IllegalMoveError(f"{state.name(state.turn.player)} banks for itself")
        if not self._is_banking():
            self._move(Banked(self.game.state.current if self.queue.entries else None))
            self._banked_at = self._clock()
            self._banked_version = -1 if self.queue.entries else self.game.version

    def _move(self, move: WaitingMove) -> None:
        self._require_unfinished()
        if self.queue.entries:
            self.queue.add(move)
        else:
            self._apply(move)

    def _edit(self, event: Event) -> None:
        computer.require_fair(self.game, event)
        change = self._apply(event)
        if not isinstance(event, Corrected | Removed):
            return
        if self._amendable == event.target:
            self._amendable = None
        for entry in self.queue.waiting:
            if isinstance(entry, Sighting) and entry.amends == event.target:
                self.queue.remove(entry)
        if isinstance(event, Corrected):
            was = next(step.move for step in change.old if step.id == event.target)
            right = isinstance(was, Thrown) and alike(was.throw, event.throw)
            self.news += News(vouched=((event.target, right),))

    def _undo(self) -> None:
        """Takes back the latest thing, which may still be waiting, or be a photo on its way."""
        rolling = self._rolling()
        last = next((one for one in reversed(self.queue.entries) if one is not rolling), None)
        if isinstance(last, Placeholder):
            last.is_undone = True
            self.queue.remove(last)
            self.say("the photo is dropped")
        elif last:
            self.queue.withdraw(last)
        else:
            undone = self.queue.undone
            self._apply(Undone())
            self.queue.undone = (*undone, None)

    def _redo(self) -> None:
        if not self.can_redo:
            raise IllegalMoveError("there is nothing to redo")
        undone = self.queue.undone
        if undone and (withdrawn := undone[-1]):
            self.queue.entries.insert(withdrawn.place, withdrawn.move)
        else:
            self._apply(Redone())
        self.queue.undone = undone[:-1]

    def _apply(self, event: Event) -> Change:
        change = self.game.apply(event)
        self.news += News(changes=(change,))
        self._moved_at = self._clock()
        return change

    def _rolling(self) -> Placeholder | None:
        return next((one for one in self.queue.placeholders if one.photo is None), None)

    def _is_banking(self) -> bool:
        return bool(self.queue.entries) and isinstance(self.queue.entries[-1], Banked)

    def _require_unfinished(self) -> None:
        if self.game.state.over:
            raise IllegalMoveError("the game is over")
