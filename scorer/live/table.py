"""The game being played, shared by the camera and by every device."""

import itertools
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from functools import cache

from scorer.live import commands, moves, views
from scorer.live.bulletin import Bulletin
from scorer.live.callouts import Callout, call_out, question_callout, standing
from scorer.live.lessons import Lessons
from scorer.live.memory import Notebook
from scorer.live.referee import Held, Referee
from scorer.live.sightings import Sighting, sight
from scorer.rules import Evidence, IllegalMoveError, Origin, Setup
from scorer.storage import GameStore, NoSuchGameError, SavedGame
from vision.errors import SwineherdError
from vision.pictures import Picture
from vision.reading import Reading
from vision.watching import events

SAME_SITTING = timedelta(hours=12)
"""A restarted server goes back to a game that was played this recently."""
_REPLAYS_KEPT = 8


class Table:
    """Thread-safe. Posts the topic "table" after every change, once that is stored."""

    def __init__(
        self, store: GameStore, notebook: Notebook, bulletin: Bulletin, lessons: Lessons | None
    ) -> None:
        self.store = store
        self.game: SavedGame | None = None
        self._referee: Referee | None = None
        self._notebook = notebook
        self._bulletin = bulletin
        self._lessons = lessons
        self._lock = threading.RLock()
        self._serial = itertools.count(1)
        self._callouts: deque[tuple[int, Callout]] = deque(maxlen=6)
        self._replays: dict[str, Callable[[], bytes]] = {}
        self._asked: str | None = None
        self._stuck = False
        with self._changing():
            self._reopen()

    @property
    def question(self) -> Sighting | None:
        with self._lock:
            return self._referee.question if self._referee else None

    def do(self, command: commands.AtTable) -> None:
        """Raises `SwineherdError`, and then nothing has changed."""
        with self._changing():
            match command:
                case commands.NewGame():
                    setup = Setup(command.players, command.rules, command.first)
                    self._sit_down(self.store.create(setup))
                case commands.Rematch():
                    self._rematch()
                case commands.Resume():
                    if self.game is None or self.game.id != command.game:
                        self._sit_down(self.store.load(command.game))
                case commands.DeleteGame():
                    self.store.delete(command.game)
                    if self.game and self.game.id == command.game:
                        self.game = self._referee = None
                case commands.SetOptions():
                    changes = command.model_dump(exclude={"type"}, exclude_none=True)
                    options = self._notebook.memory.options.model_copy(update=changes)
                    self._notebook.note(options=options)
                case _:
                    moves.play(self._playing(), command)

    def see(self, event: events.Event, lag: float = 0.0) -> None:
        """Takes what the watcher reports, `lag` seconds late. Trouble is only called out."""
        if isinstance(event, events.Final):
            return
        with self._changing(), self._calling_out_trouble():
            if referee := self._referee:
                self._follow(referee, event, lag)

    def photographed(self, reading: Reading, picture: Picture) -> None:
        """Plays a photo as the next throw. Raises `SwineherdError`."""
        with self._changing():
            self._playing().move(sight(reading, picture, Origin.PHOTO, self._keep))

    def tick(self) -> None:
        """Call about once a second: takes in moves from other programs, and ends overdue waits."""
        with self._lock:
            if not (self.game and self._referee):
                return
            try:
                news = self.game.refresh()
            except NoSuchGameError:
                self.game = self._referee = None
                news = True
            except SwineherdError:
                news = False  # The next move will say what is wrong.
            if news or (self._referee and self._referee.held and not self._referee.question):
                self._settle()

    def say(self, callout: Callout) -> None:
        with self._changing():
            self._call(callout)

    def replay(self, question: str) -> bytes | None:
        animation = self._replays.get(question)
        return animation() if animation else None

    def _playing(self) -> Referee:
        if self._referee is None:
            raise IllegalMoveError("no game has been started")
        return self._referee

    def _reopen(self) -> None:
        memory = self._notebook.memory
        if memory.game is None:
            return
        with self._calling_out_trouble(), suppress(NoSuchGameError):
            game = self.store.load(memory.game)
            recent = datetime.now(UTC) - game.updated < SAME_SITTING
            if recent and game.started == memory.game_started:
                self._sit_down(game, memory.held if game.version == memory.held_at else ())

    def _sit_down(self, game: SavedGame, held: tuple[Held, ...] = ()) -> None:
        self.game, self._referee = game, Referee(game, held)
        if not game.state.over:
            self._call(Callout(standing(game.state)))

    def _rematch(self) -> None:
        game = self._playing().game
        if not game.version:
            return  # Two people tapped at once.
        state = game.state
        seated = [player for player in state.seating if not state.players[player].left]
        starter = next(player for player in state.following(game.setup.first) if player in seated)
        setup = Setup(tuple(map(state.name, seated)), state.rules, seated.index(starter))
        self._sit_down(self.store.create(setup))

    def _follow(self, referee: Referee, event: events.Event, lag: float) -> None:
        match event:
            case events.Began():
                referee.began(lag)
            case events.Dropped():
                referee.dropped()
            case events.Shown() if referee.game.state.over:
                referee.dropped()
            case events.Shown() | events.Amended():
                picture = Picture.from_pixels(event.pixels)
                seen = sight(event.reading, picture, Origin.CAMERA, self._keep, event.mirrored)
                (referee.landed if isinstance(event, events.Shown) else referee.amended)(seen)
            case events.Unread():
                seen = Sighting(None, Evidence(Origin.CAMERA), (event.trouble.message,))
                if event.replay.frames:
                    recent = list(self._replays.items())[1 - _REPLAYS_KEPT :]
                    self._replays = dict([*recent, (seen.id, cache(event.replay.animation))])
                referee.landed(seen)
            case events.Penned():
                # Pigs are also put in the pen after a Pig Out, with nothing to bank.
                with suppress(IllegalMoveError):
                    referee.bank()

    def _keep(self, jpeg: bytes) -> str | None:
        return self.store.pictures.add(self.game.id, jpeg) if self.game else None

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            finally:
                self._settle()

    def _settle(self) -> None:
        game, referee, options = self.game, self._referee, self._notebook.memory.options
        if game and referee:
            referee.confirm_contact = options.confirm_contact
            self._advance(referee)
            self._report(game, referee)
        held = tuple(referee.held) if referee else ()
        with self._calling_out_trouble():
            self._notebook.note(
                game=game and game.id,
                game_started=game and game.started,
                held=held,
                held_at=game.version if game and held else 0,
            )
        news = {
            "serial": next(self._serial),
            "game": game and views.game_view(game, views.LIVE_TURNS),
            **views.line_view(referee, list(self._replays)),
            "options": options.model_dump(),
            "callouts": [{"id": number, **asdict(said)} for number, said in self._callouts],
        }
        self._bulletin.post("table", news)

    def _advance(self, referee: Referee) -> None:
        try:
            referee.advance()
        except SwineherdError as error:
            if not self._stuck:
                self._call(Callout(f"Waiting to save the game: {error}", "trouble"))
            self._stuck = True
        else:
            self._stuck = False

    def _report(self, game: SavedGame, referee: Referee) -> None:
        outcome = referee.take_outcome()
        for change in outcome.changes:
            self._call(call_out(change))
        for refusal in outcome.refusals:
            self._call(Callout(refusal, "trouble"))
        if (question := referee.question) and question.id != self._asked:
            self._asked = question.id
            self._call(question_callout(question))
        if self._lessons and outcome:
            with self._calling_out_trouble():
                if self._notebook.memory.options.keep_examples:
                    for number, right in outcome.vouched:
                        self._lessons.vouch(game, number, right)
                self._lessons.review(game)

    def _call(self, callout: Callout) -> None:
        self._callouts.append((next(self._serial), callout))

    @contextmanager
    def _calling_out_trouble(self) -> Iterator[None]:
        try:
            yield
        except SwineherdError as error:
            self._call(Callout(str(error), "trouble"))
