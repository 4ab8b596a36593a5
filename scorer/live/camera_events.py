"""Tells the referee what the watcher has seen."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from scorer.live.publisher import Json
from scorer.live.referee import Referee
from scorer.live.waiting import WaitingThrow, from_reading
from scorer.rules import Evidence, IllegalMoveError, Origin, Throw
from vision.pictures import Picture
from vision.watching import events

_REPLAYS_KEPT = 8


@dataclass(frozen=True)
class _Offer:
    """To count pigs that seemed set down. It stands until anything else happens in its game."""

    event: events.Uncounted
    moment: object
    id: str


def _moment(referee: Referee) -> object:
    return referee, referee.game.version, referee.arrivals


class CameraEvents:
    """`keep` stores a throw's JPEG, and returns its key."""

    def __init__(self, keep: Callable[[bytes], str | None]) -> None:
        self.replays: dict[str, Callable[[], bytes]] = {}
        """Makes the animation of each recent throw that could not be read, by its id."""
        self._keep = keep
        self._offer: _Offer | None = None

    def tell(self, referee: Referee, event: events.Event, lag: float = 0.0) -> None:
        """The event comes `lag` seconds late. Raises `IllegalMoveError` if the queue is full."""
        match event:
            case events.Began():
                referee.began(lag)
            case events.Dropped():
                referee.dropped()
            case events.Shown() if referee.game.state.over:
                referee.dropped()
            case events.Shown():
                referee.landed(self._read(event))
            case events.Amended():
                referee.amended(self._read(event))
            case events.Unread():
                referee.landed(self._unread(event))
            case events.Penned():
                referee.penned()
            case events.Uncounted() if not referee.game.state.over:
                self._offer = _Offer(event, _moment(referee), secrets.token_hex(6))

    def uncounted(self, referee: Referee) -> Json | None:
        """What the page offers to count."""
        if (offer := self._standing_offer(referee)) is None:
            return None
        return {"id": offer.id, "throw": Throw.from_reading(offer.event.reading).label}

    def count(self, referee: Referee, offered: str) -> None:
        """Raises `IllegalMoveError` if that is no longer on offer."""
        offer = self._standing_offer(referee)
        if offer is None or offer.id != offered:
            raise IllegalMoveError("the game has moved on since; enter that throw by hand")
        referee.landed(self._read(offer.event))

    def _standing_offer(self, referee: Referee) -> _Offer | None:
        return self._offer if self._offer and self._offer.moment == _moment(referee) else None

    def _read(self, event: events.Shown | events.Amended | events.Uncounted) -> WaitingThrow:
        picture = Picture.from_pixels(event.pixels)
        throw = from_reading(event.reading, picture, Origin.CAMERA, self._keep, event.mirrored)
        return _coming_from(event.direction, throw)

    def _unread(self, event: events.Unread) -> WaitingThrow:
        throw = WaitingThrow(None, Evidence(Origin.CAMERA), (event.trouble.message,))
        if event.replay.frames:
            recent = list(self.replays.items())[1 - _REPLAYS_KEPT :]
            self.replays = dict([*recent, (throw.id, cache(event.replay.animation))])
        return _coming_from(event.direction, throw)


def _coming_from(direction: events.Direction | None, throw: WaitingThrow) -> WaitingThrow:
    if direction is None:
        return throw
    evidence = replace(
        throw.evidence,
        direction=float(direction.angle),
        direction_confidence=float(direction.confidence),
    )
    return replace(throw, evidence=evidence)
