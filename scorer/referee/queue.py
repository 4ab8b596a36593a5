"""The moves that are not on the scorepad yet. One queue is stored with each game."""

from dataclasses import dataclass
from itertools import pairwise

from scorer.referee.sighting import Sighting
from scorer.rules import Banked, Called, IllegalMoveError, Left, Origin, Reseated, Skipped
from scorer.storage import DamagedError, Note, SavedGame

LONGEST_QUEUE = 100

WaitingMove = Banked | Called | Skipped | Left | Reseated
Waiting = Sighting | WaitingMove


@dataclass(eq=False)
class Placeholder:
    """The place of a throw that is under way, or of a photo that is being read."""

    since: float
    """The earliest that the throw can have been made."""
    photo: str | None = None
    sent: float = 0.0
    """When the photo began to arrive."""
    suspects: frozenset[str | None] = frozenset()
    """The throws that were on the table then, which it may show again."""
    blocking_since: float | None = None
    is_undone: bool = False


@dataclass(frozen=True)
class Withdrawn:
    """A waiting move that was undone, and its place in the queue."""

    move: Waiting
    place: int


@dataclass(frozen=True)
class Report:
    """When a recent throw was made, by the computer's clock, and who has had a say on it."""

    sighting: str
    since: float
    until: float
    origins: tuple[Origin, ...]
    files: tuple[str, ...] = ()
    """The digests of its photos."""


@dataclass(frozen=True)
class StoredQueue:
    waiting: tuple[Waiting, ...] = ()
    turn: int = 0
    """The number of the turn that they wait in."""
    undone: tuple[Withdrawn | None, ...] = ()
    """What Redo would bring back, the latest last. None stands for an undo on the scorepad."""
    undone_at: int = 0
    """The version of the game after the last of them."""
    reports: tuple[Report, ...] = ()


QUEUE = Note("queue", StoredQueue, StoredQueue())


class Queue:
    """Every program at a game shares it, but for the placeholders, which are each one's own."""

    def __init__(self, game: SavedGame) -> None:
        self.entries: list[Waiting | Placeholder] = []
        self.reports: tuple[Report, ...] = ()
        self._game = game
        self._stored: StoredQueue | None = StoredQueue()
        self._undone: tuple[Withdrawn | None, ...] = ()
        self._undone_at = 0

    @property
    def waiting(self) -> list[Waiting]:
        return [entry for entry in self.entries if not isinstance(entry, Placeholder)]

    @property
    def placeholders(self) -> list[Placeholder]:
        return [entry for entry in self.entries if isinstance(entry, Placeholder)]

    @property
    def new_throws(self) -> list[Sighting]:
        return [one for one in self.entries if isinstance(one, Sighting) and one.amends is None]

    @property
    def undone(self) -> tuple[Withdrawn | None, ...]:
        """It lapses with the next move."""
        return self._undone if self._undone_at == self._game.version else ()

    @undone.setter
    def undone(self, undone: tuple[Withdrawn | None, ...]) -> None:
        self._undone, self._undone_at = undone, self._game.version

    @property
    def is_stale(self) -> bool:
        """Whether another program has changed it."""
        return self._read() != self._stored

    def find(self, name: str | None) -> Sighting | None:
        sightings = (entry for entry in self.entries if isinstance(entry, Sighting))
        return next((sighting for sighting in sightings if sighting.id == name), None)

    def is_followed_by_a_move(self, name: str | None) -> bool:
        """Whether a bank, or any other move but a throw, waits right behind that sighting."""
        sighting, pairs = self.find(name), pairwise(self.waiting)
        return any(one is sighting and isinstance(then, WaitingMove) for one, then in pairs)

    def place_of(self, held: Waiting | Placeholder | None) -> int:
        """The end of the queue, for one that is not in it."""
        return next((n for n, entry in enumerate(self.entries) if entry is held), len(self.entries))

    def add(self, move: Waiting, place: int | None = None) -> None:
        """Raises `IllegalMoveError` if the queue is full."""
        if len(self.entries) >= LONGEST_QUEUE:
            raise IllegalMoveError("too much is waiting; answer the open question first")
        self.entries.insert(len(self.entries) if place is None else place, move)
        self.undone = ()

    def swap(self, held: Waiting | Placeholder, other: Waiting | Placeholder) -> None:
        self.entries[self.place_of(held)] = other

    def remove(self, held: Waiting | Placeholder | None) -> None:
        self.entries = [entry for entry in self.entries if entry is not held]

    def withdraw(self, move: Waiting) -> None:
        """Removes it so that Redo can bring it back."""
        self.undone = (*self.undone, Withdrawn(move, self.place_of(move)))
        self.remove(move)

    def load(self) -> str | None:
        """Takes in what is stored. If waiting moves had to be dropped, it says why."""
        stored = self._read()
        if stored != self._stored:
            self._stored, kept = stored, stored or StoredQueue()
            # A throw that was entered elsewhere stands for the one that is rolling here.
            is_entered = kept.reports != self.reports
            held = (one for one in self.placeholders if one.photo or not is_entered)
            self.entries = [*kept.waiting, *held]
            self._undone, self._undone_at, self.reports = kept.undone, kept.undone_at, kept.reports
        if stored is None:
            return "the moves that were waiting cannot be read"
        if stored.waiting and stored.turn != self._game.state.turn.number:
            self.entries = [*self.placeholders]
            return "this game was played on elsewhere, so the moves that were waiting are dropped"
        return None

    def save(self) -> None:
        waiting, undone = tuple(self.waiting), self.undone if any(self.undone) else ()
        turn = self._game.state.turn.number if waiting else 0
        stored = StoredQueue(waiting, turn, undone, self._undone_at if undone else 0, self.reports)
        if stored != self._stored:
            self._game.write(QUEUE, stored)
            self._stored = stored

    def _read(self) -> StoredQueue | None:
        try:
            return self._game.read(QUEUE)
        except DamagedError:
            return None
