"""The game being played, shared by the camera and by every device."""

import hashlib
import itertools
import logging
import secrets
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from scorer.live import commands, moves, views
from scorer.live.callouts import Callout, call_out, question_callout, standing
from scorer.live.camera_events import CameraEvents
from scorer.live.hands_free import HandsFree
from scorer.live.preferences import PreferenceStore
from scorer.live.publisher import Publisher
from scorer.live.referee import Placeholder, Referee, RefereeReport
from scorer.live.targets import require_target
from scorer.live.waiting import QUEUE, Queue, WaitingThrow, from_reading
from scorer.rules import IllegalMoveError, InvalidMoveError, Origin, Setup
from scorer.seats import bank_ends_game
from scorer.storage import DamagedError, GameStore, NoSuchGameError, Note, SavedGame, StorageError
from scorer.teaching.game_examples import GameExamples
from vision.common.errors import SwineherdError
from vision.pictures import Picture
from vision.reading import Reading
from vision.watching import events

SAME_SITTING = timedelta(hours=12)
"""A restarted server goes back to a game that was played this recently."""
PAUSED = Note("paused", bool, False)
_PHOTO_DIGEST = "photo"

_log = logging.getLogger(__name__)


class Halt(StrEnum):
    """Why the camera's throws are not counted."""

    TEACHING = "teaching"
    RECORDING = "recording"
    PAUSED = "paused"
    SETTING_UP = "setting_up"


@dataclass(frozen=True)
class ExpectedPhoto:
    """A photo that is on its way, and what it must still find if it loses its place."""

    holder: Placeholder
    aim: commands.Aimed


class Table:
    """Thread-safe. Posts the topic "table" after every change, once that is stored.

    A command is one transaction with all that it sets off, so it is stored whole or refused.
    """

    def __init__(
        self,
        store: GameStore,
        preferences: PreferenceStore,
        publisher: Publisher,
        examples: GameExamples | None,
    ) -> None:
        self.store = store
        self.game: SavedGame | None = None
        self._referee: Referee | None = None
        self._stored_queue = Queue()
        self._paused = False
        self._holds: dict[object, Halt] = {}
        self._preferences = preferences
        self._publisher = publisher
        self._examples = examples
        self._camera = CameraEvents(self._keep)
        self._lock = threading.RLock()
        self._serial = itertools.count(1)
        self._callouts: deque[tuple[int, Callout]] = deque(maxlen=6)
        self._announced: tuple[SavedGame | None, int] = None, 0
        self._asked: str | None = None
        self._stuck = False
        with self._observing():
            self._reopen()

    @property
    def question(self) -> WaitingThrow | None:
        with self._lock:
            return self._referee.question if self._referee else None

    @property
    def best_guess(self) -> commands.Answer | commands.NameThrower | None:
        """The likeliest answer to the open question, whether about poses or the thrower."""
        with self._lock:
            if asked := self.question:
                return commands.Answer(question=asked.id, throw=asked.throw)
            seats, unseated = self._hands_free(), self._referee and self._referee.unseated
            if not (seats and unseated):
                return None
            return commands.NameThrower(question=unseated.id, player=seats.thrower(unseated))

    @property
    def needs_a_bank_by_hand(self) -> bool:
        """Whether no later throw could reveal a bank made now."""
        with self._lock:
            seats = self._hands_free()
            return bool(self.game and seats and (not seats.on or bank_ends_game(self.game.state)))

    @property
    def is_waiting(self) -> bool:
        """Whether a move is held up, as by a question about its poses or its thrower."""
        with self._lock:
            return bool(self._referee and self._referee.waiting)

    @property
    def is_waiting_for_a_person(self) -> bool:
        """Whether a move is held up by more than a doubt that the next throw may settle."""
        with self._lock:
            referee = self._referee
            return bool(referee and len(referee.waiting) > bool(referee.unseated))

    @property
    def halt(self) -> Halt | None:
        with self._lock:
            reasons = {*self._holds.values(), self._paused and Halt.PAUSED}
        return next((halt for halt in Halt if halt in reasons), None)

    def hold(self, holder: object, reason: Halt | None) -> None:
        """Stops the camera's throws from counting, until `holder` holds for no reason."""
        with self._lock:
            if self._holds.get(holder) is not reason:
                with self._observing():
                    self._holds.pop(holder, None)
                    if reason:
                        self._holds[holder] = reason

    def do(self, command: commands.AtTable) -> None:
        """Raises `SwineherdError`, and then nothing has changed."""
        digest = hashlib.sha256(repr(command).encode(errors="replace")).hexdigest()[:16]
        with self._lock:
            if not self._was_done(command.id, digest):
                with self._acting(command.id, digest):
                    if isinstance(command, commands.Aimed):
                        require_target(command, self.game, self._referee)
                    self._carry_out(command)

    def see(self, event: events.Event, lag: float = 0.0) -> None:
        """Takes what the watcher reports, `lag` seconds late. Trouble is only called out."""
        if isinstance(event, events.Final):
            return
        with self._observing():
            if self._referee and not self.halt:
                self._camera.tell(self._referee, event, lag)
            else:
                _log.debug("%s goes into no game (%s)", type(event).__name__, self.halt)

    def see_recorded(self, event: events.Shown | events.Unread, game: SavedGame) -> None:
        """Takes a throw from a video of `game`, while the camera is held for `Halt.RECORDING`."""
        with self._observing():
            if self._referee and self.game is game:
                self._camera.tell(self._referee, event)

    def expect_photo(self, aim: commands.Aimed) -> ExpectedPhoto | None:
        """Holds the next throw's place, until `forget_photo`. None if it was played already.

        Raises `SwineherdError`.
        """
        with self._lock:
            if self._was_done(aim.id, _PHOTO_DIGEST):
                return None
            require_target(aim, self.game, self._referee)
            referee = self._playing()
            holder = referee.expect_photo(aim.id or secrets.token_hex(6))
            game, turn = self.game.id if self.game else None, referee.game.state.turn.number
            self._publish()
            return ExpectedPhoto(holder, commands.Aimed(id=aim.id, game=game, turn=turn))

    def photographed(self, photo: ExpectedPhoto, reading: Reading, picture: Picture) -> None:
        """Plays it in its place. Raises `SwineherdError`."""
        throw = from_reading(reading, picture, Origin.PHOTO, self._keep)
        with self._lock:
            if not self._was_done(photo.aim.id, _PHOTO_DIGEST):
                with self._acting(photo.aim.id, _PHOTO_DIGEST):
                    referee = self._playing()
                    if photo.holder not in referee.placeholders:
                        require_target(photo.aim, self.game, referee)
                    referee.photographed(throw, photo.holder)

    def forget_photo(self, photo: ExpectedPhoto) -> None:
        with self._lock:
            if (referee := self._referee) and photo.holder in referee.placeholders:
                with self._observing():
                    referee.release(photo.holder)

    def tick(self) -> None:
        """Call about once a second: takes in moves from other programs, and ends overdue waits."""
        with self._lock:
            if not (self.game and self._referee):
                return
            overdue = self._stuck or (self._referee.placeholders and self._referee.waiting)
            try:
                news = self.game.refresh()
            except NoSuchGameError:
                self._stand_up()
                news = True
            except SwineherdError:
                news = False  # The next move will say what is wrong.
            if news or overdue:
                self._catch_up()

    def say(self, callout: Callout) -> None:
        with self._observing():
            self._call(callout)

    def replay(self, question: str) -> bytes | None:
        animation = self._camera.replays.get(question)
        return animation() if animation else None

    def _carry_out(self, command: commands.AtTable) -> None:
        match command:
            case commands.NewGame():
                self._open(self.store.create(Setup(command.players, command.rules, command.first)))
                self._carry_out(commands.SetOptions(hands_free=True))  # A rematch keeps its seats.
            case commands.Rematch():
                self._rematch(command.same_first)
            case commands.Resume():
                if self.game is None or self.game.id != command.game:
                    self._open(self.store.load(command.game))
            case commands.DeleteGame():
                self.store.delete(command.game)
                if self.game and self.game.id == command.game:
                    self._stand_up()
                    self._preferences.update(game=None)
            case commands.SetOptions():
                changes = command.model_dump(exclude={"type", "id"}, exclude_none=True)
                options = self._preferences.current.options.model_copy(update=changes)
                self._preferences.update(options=options)
            case commands.Pause():
                (self.game or self.store).write(PAUSED, command.paused)
                self._paused = command.paused
                if not command.paused:
                    self._end_setting_up()
            case commands.Count():
                self._camera.count(self._playing(), command.uncounted)
            case commands.NameThrower():
                self._playing().name_thrower(command.question, command.player)
            case commands.PlaceSeat():
                self._playing()
                if seats := self._hands_free():
                    seats.place(command.player, command.angle)
            case _:
                moves.play(self._playing(), command)

    def _playing(self) -> Referee:
        if self._referee is None:
            raise IllegalMoveError("no game has been started")
        return self._referee

    def _hands_free(self) -> HandsFree | None:
        seats = self._referee and self._referee.seats
        return seats if isinstance(seats, HandsFree) else None

    def _reopen(self) -> None:
        self._paused = self.store.read(PAUSED)
        with suppress(NoSuchGameError):
            game = self.store.load(self._preferences.current.game or 0)
            if datetime.now(UTC) - game.updated < SAME_SITTING:
                self._sit_down(game)

    def _open(self, game: SavedGame) -> None:
        self._preferences.update(game=game.id)
        self.store.write(PAUSED, False)
        self._sit_down(game)
        self._end_setting_up()

    def _sit_down(self, game: SavedGame) -> None:
        try:
            stored, paused = game.read(QUEUE), game.read(PAUSED)
        except DamagedError:
            stored, paused = Queue(), False
            self._call(Callout("The moves that were waiting cannot be read.", "trouble"))
        queue = stored
        if stored.waiting and stored.turn != game.state.turn.number:
            queue = Queue()
            news = "This game was played on elsewhere, so the moves that were waiting are dropped."
            self._call(Callout(news, "trouble"))
        self.game, self._referee = game, Referee(game, queue, seats=HandsFree(game))
        self._stored_queue, self._paused = stored, paused

    def _stand_up(self) -> None:
        self.game = self._referee = None
        self._paused = False

    def _end_setting_up(self) -> None:
        self._holds = {who: why for who, why in self._holds.items() if why is not Halt.SETTING_UP}

    def _rematch(self, same_first: bool) -> None:
        game = self._playing().game
        if not game.version:
            return  # Two people tapped at once.
        state, first = game.state, game.setup.first
        seated = [player for player in state.seating if not state.players[player].left]
        order = (first, *state.following(first)) if same_first else state.following(first)
        starter = next(player for player in order if player in seated)
        setup = Setup(tuple(map(state.name, seated)), state.rules, seated.index(starter))
        self._open(self.store.create(setup))

    def _keep(self, jpeg: bytes) -> str | None:
        game = self.game
        return self.store.pictures.add(game.id, jpeg) if game else None

    def _was_done(self, action: str | None, digest: str) -> bool:
        known = self.store.receipt(action) if action else None
        if known not in (None, digest):
            raise InvalidMoveError("that id has been used for another command")
        return known is not None

    @contextmanager
    def _acting(self, action: str | None, digest: str) -> Iterator[None]:
        """For what a person asks, which is refused if it cannot be stored."""
        self._take_in_news()
        with self._transaction():
            yield
            if action:
                self.store.add_receipt(action, digest)

    @contextmanager
    def _observing(self) -> Iterator[None]:
        """For what has happened anyway, which waits in memory until it can be stored."""
        with self._lock:
            try:
                yield
            except SwineherdError as error:
                self._call(Callout(str(error), "trouble"))
            self._catch_up()

    def _take_in_news(self) -> None:
        """A command is judged against the game as it is stored."""
        with suppress(NoSuchGameError, DamagedError):  # Another game can still be started.
            if self.game and (self.game.refresh() or self._stuck):
                self._catch_up()

    def _catch_up(self) -> None:
        try:
            with self._transaction():
                pass
        except StorageError as error:
            if not self._stuck:
                self._call(Callout(f"Waiting to save the game: {error}", "trouble"))
            self._stuck = True
            self._publish()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        """Plays and stores what the block sets off, then announces it; or takes it all back."""
        with self.store.transaction():
            self._checkpoint()
            yield
            report = self._advance()
        self._stuck = False
        self._announce(report)
        self._publish()

    def _checkpoint(self) -> None:
        saved = self.game, self._referee, self._stored_queue, self._paused, self._holds

        def restore() -> None:
            self.game, self._referee, self._stored_queue, self._paused, self._holds = saved

        self.store.on_rollback(restore)
        if self._referee:
            self.store.on_rollback(self._referee.checkpoint())

    def _advance(self) -> RefereeReport:
        game, referee, options = self.game, self._referee, self._preferences.current.options
        if not (game and referee):
            return RefereeReport()
        referee.confirm_contact = options.confirm_contact
        if seats := self._hands_free():
            seats.switched_on = options.hands_free
            seats.recorded = Halt.RECORDING in self._holds.values()
        if self.halt:
            referee.look_away()
        referee.advance()
        if (queue := referee.queue) != self._stored_queue:
            game.write(QUEUE, queue)
            self._stored_queue = queue
        report = referee.take_report()
        if self._examples and options.keep_examples:
            for number, right in report.vouched:
                self._examples.vouch(game, number, right)
        return report

    def _announce(self, report: RefereeReport) -> None:
        game, (was, version) = self.game, self._announced
        self._announced = game, game.version if game else 0
        if not (game and self._referee):
            return
        if game is not was and not game.state.over:
            self._call(Callout(standing(game.state)))
        for change in report.changes:
            self._call(call_out(change))
        for refusal in report.refusals:
            self._call(Callout(refusal, "trouble"))
        question = self._referee.question
        if question and question.id != self._asked:
            self._call(question_callout(question))
        self._asked = question.id if question else None
        if seats := self._hands_free():
            for callout in seats.callouts(self._referee.unseated):
                self._call(callout)
        if self._examples and (game is not was or game.version != version):
            try:
                self._examples.review(game)
            except SwineherdError as error:
                self._call(Callout(str(error), "trouble"))

    def _publish(self) -> None:
        seats, referee = self._hands_free(), self._referee
        news = {
            "serial": next(self._serial),
            **views.table_view(self.game, self._referee, list(self._camera.replays)),
            "seats": seats.view(referee.unseated) if seats and referee else None,
            "uncounted": referee and self._camera.uncounted(referee),
            "halt": self.halt,
            "options": self._preferences.current.options.model_dump(),
            "callouts": [{"id": number, **asdict(said)} for number, said in self._callouts],
        }
        self._publisher.post("table", news)

    def _call(self, callout: Callout) -> None:
        self._callouts.append((next(self._serial), callout))
