"""Where a game is played: one referee, shared by every source and device, and kept on disk."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum

from scorer.referee.news import Level, News, Notice
from scorer.referee.questions import Question
from scorer.referee.referee import Referee
from scorer.rules import IllegalMoveError, InvalidMoveError
from scorer.storage import DamagedError, GameStore, NoSuchGameError, Note, SavedGame, StorageError

PAUSED = Note("paused", bool, False)

Observation = Callable[[Referee], object]


class Halt(StrEnum):
    """Why the camera's throws are not counted. The first two stop a video as well."""

    TEACHING = "teaching"
    PAUSED = "paused"
    RECORDING = "recording"
    SETTING_UP = "setting_up"


@dataclass(frozen=True)
class Switches:
    confirm_contact: bool = True
    hands_free: bool = True
    pace: float = 0.0
    """Seconds that the computer takes over each move."""


class Table:
    """Thread-safe. `listener` hears of every change once it is stored, under `lock`.

    A change is one transaction with all that it sets off, so it is stored whole or not at all.
    """

    def __init__(
        self,
        store: GameStore,
        switches: Callable[[], Switches] = Switches,
        clock: Callable[[], float] = time.time,  # Not monotonic, since programs compare times.
    ) -> None:
        self.store, self.clock = store, clock
        self.listener: Callable[[News], None] = lambda news: None
        self.lock = threading.RLock()
        self.referee: Referee | None = None
        self.trouble: StorageError | None = None
        """Why what was observed is not stored yet."""
        self.replays: dict[str, Callable[[], bytes]] = {}
        """Makes the animation of a sighting that waits or of the latest throw, by its id."""
        self._switches = switches
        self._paused = False
        self._holds: dict[object, Halt] = {}
        self._backlog: list[Observation] = []

    @property
    def game(self) -> SavedGame | None:
        referee = self.referee
        return referee.game if referee else None

    @property
    def playing(self) -> Referee:
        """Raises `IllegalMoveError` if there is no game."""
        if self.referee is None:
            raise IllegalMoveError("no game has been started")
        return self.referee

    @property
    def question(self) -> Question | None:
        with self.lock:
            return self.referee.question if self.referee else None

    @property
    def halt(self) -> Halt | None:
        with self.lock:
            reasons = {*self._holds.values(), self._paused and Halt.PAUSED}
        return next((halt for halt in Halt if halt in reasons), None)

    @contextmanager
    def acting(self) -> Iterator[None]:
        """For what a person asks. If it raises `SwineherdError`, nothing has changed."""
        with self.lock:
            self.tick()  # It is judged against the game as it is stored.
            with self._transaction():
                yield

    def observe(self, observation: Observation) -> None:
        """For what has happened anyway, which waits in memory until it can be stored."""
        with self.lock:
            if self.referee:
                self._backlog.append(observation)
            self._catch_up()

    def tick(self) -> None:
        """Call now and then: takes in moves from other programs, and ends waits."""
        with self.lock:
            if (referee := self.referee) is None:
                return
            try:
                has_news = referee.game.refresh() or referee.queue.is_stale
            except NoSuchGameError:
                self.seat(None)
                has_news = True
            except StorageError:
                has_news = False  # The next move will say what is wrong.
            is_due = referee.game.state.computer_is_up and self._pace < math.inf
            is_due |= bool(referee.queue.placeholders and referee.queue.waiting)
            if has_news or self.trouble or is_due:
                self._catch_up()

    def seat(self, game: SavedGame | None) -> None:
        """Changes over to that game, with its queue and its pause. Without one, the store's."""
        self.referee = Referee(game, self.clock) if game else None
        self._backlog, self._paused = [], False
        with suppress(DamagedError):
            self._paused = (game or self.store).read(PAUSED)

    def pause(self, paused: bool) -> None:
        """While `acting`. Without a game, it lasts until the next."""
        (self.game or self.store).write(PAUSED, paused)
        self._paused = paused

    def hold(self, holder: object, reason: Halt | None) -> None:
        """Stops the camera's throws from counting, until `holder` holds for no reason."""
        with self.lock:
            if self._holds.get(holder) is not reason:
                self._holds = {who: why for who, why in self._holds.items() if who != holder}
                self._holds |= {holder: reason} if reason else {}
                self._catch_up()

    def release(self, reason: Halt) -> None:
        """While `acting`: ends every hold for that reason."""
        self._holds = {who: why for who, why in self._holds.items() if why is not reason}

    def say(self, text: str, level: Level = Level.NOTE) -> None:
        with self.lock:
            self.listener(News(notices=(Notice(text, level),)))

    def _catch_up(self) -> None:
        try:
            with self._transaction():
                pass
        except StorageError as error:
            waiting = Notice(f"waiting to save the game: {error}", Level.WARNING)
            notices, self.trouble = () if self.trouble else (waiting,), error
            self.listener(News(notices=notices))

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self.store.transaction():
            saved = dict(vars(self))
            self.store.on_rollback(lambda: vars(self).update(saved))
            if referee := self.referee:
                self.store.on_rollback(referee.checkpoint())
                self._take_in(referee)
            yield
            news = News()
            if self.referee and self.referee is not referee:
                self._take_in(self.referee)
            if referee := self.referee:
                self._advance(referee)
                referee.queue.save()
                news, referee.news = referee.news, news
                wanted = {referee.latest_throw, *(one.id for one in referee.queue.new_throws)}
                self.replays = {id: f for id, f in self.replays.items() if id in wanted}
        self.trouble = None
        self.listener(news)

    def _take_in(self, referee: Referee) -> None:
        try:
            referee.game.refresh()
        except (NoSuchGameError, DamagedError):
            return  # A move will be refused, but another game can still be started.
        if loss := referee.queue.load():
            referee.say(loss, Level.FAULT)
        backlog, self._backlog = self._backlog, []
        for observation in backlog:
            try:
                observation(referee)
            except (IllegalMoveError, InvalidMoveError) as refusal:
                referee.say(str(refusal), Level.FAULT)
            self._advance(referee)

    def _advance(self, referee: Referee) -> None:
        if self.halt:
            referee.look_away()
        switches = self._switches()
        referee.advance(
            confirm=switches.confirm_contact, by_seat=switches.hands_free, pace=self._pace
        )

    @property
    def _pace(self) -> float:
        """A video waits for nobody, and the computer rests with the camera."""
        halt = self.halt
        return self._switches().pace if halt is None else 0 if halt is Halt.RECORDING else math.inf
