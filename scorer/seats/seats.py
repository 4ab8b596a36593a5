"""Who made a throw, by Bayes' rule: whose turn it should be, and where each player sits."""

import logging
import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Self

import numpy as np

from scorer.rules import Evidence, Game, Origin, State, Throw, Thrown
from scorer.rules.play import play
from scorer.seats import belief
from scorer.seats.belief import ANGLES, Bearing, Density
from scorer.seats.passing import next_player, pass_pigs

log = logging.getLogger(__name__)

SURE = 0.95
"""The probability at which a throw goes to the player who is up without a question."""
SURE_OF_A_PASS = 0.85
"""The same for the next player. Less will do, since a bank is announced and can be taken back."""
BANKS = 0.3
"""Before its direction is known: the chance that a scoring throw was followed by a bank."""
THROWS_ON = 0.04
"""Likewise, that the player whose turn has just ended throws again."""
JUMPS_IN = 0.004
"""Likewise, that any one other player throws out of turn."""
LEAST_FOUND = 0.4
"""Two seats can be told apart if this share of the passes between them would be seen."""
SHARES_A_SEAT = 0.1
"""How likely a place beside another player is for an unseen seat, against a place of its own."""
REMEMBERED = 24
"""Throws of each player."""
_FIRST_IMPRESSION = 5


class SeatDoubt(StrEnum):
    """Why a throw cannot simply be given to a player."""

    UNCLEAR = "unclear"
    OUT_OF_TURN = "out_of_turn"
    SAME_SEAT = "same_seat"
    """It came from the player whose turn had just ended."""
    ALIKE = "alike"
    """It is one of two players whose seats cannot be told apart."""


@dataclass(frozen=True)
class Attribution:
    """Who threw. With a doubt, `player` is only the best guess."""

    player: int
    chances: Mapping[int, float]
    doubt: SeatDoubt | None = None


@dataclass(frozen=True)
class Pin:
    """A name dragged to `angle` after event number `after`. Earlier throws no longer place it."""

    player: int
    angle: float
    after: int


class Sequel(NamedTuple):
    """The throw that followed one in doubt, with no bank or other move between."""

    after: Throw
    """The one in doubt, which may have ended a turn."""
    evidence: Evidence


class Seat(NamedTuple):
    angle: float
    """Degrees clockwise from the top of the picture."""
    chance: float
    """That the player sits within 30 degrees of there."""


class Seats:
    """What is known of where the players sit, at one moment of a game."""

    def __init__(
        self,
        state: State,
        throws: Sequence[tuple[int, Bearing]] = (),
        pins: Mapping[int, float] | None = None,
    ) -> None:
        """`throws` holds each thrower and bearing in order, and `pins` the angles set by hand."""
        pins = pins or {}
        seen: dict[int, list[Bearing]] = {player: [] for player in state.playing}
        for player, bearing in throws:
            if player in seen and bearing.confidence > 0:
                seen[player].append(bearing)
        self._state = state
        self._confidences = [bearing.confidence for _, bearing in throws[-_FIRST_IMPRESSION:]]
        self._known = {player for player in seen if seen[player] or player in pins}
        self._posteriors = belief.pooled(
            {p: belief.filtered(seen[p][-REMEMBERED:], pins.get(p)) for p in seen}
        )
        vacancy = self._vacancy()
        for player in seen.keys() - self._known:
            self._posteriors[player] *= vacancy

    @classmethod
    def of(cls, game: Game, pins: Iterable[Pin] = ()) -> Self:
        """From the camera's throws as they now stand. A player's last pin counts."""
        latest = {pin.player: pin for pin in pins}
        throws = []
        for step in game.steps:
            if not (step.counts and isinstance(step.move, Thrown)):
                continue
            pin = latest.get(step.player)
            outdated = pin is not None and (step.id or 0) <= pin.after
            if step.move.evidence.origin is Origin.CAMERA and not outdated:
                throws.append((step.player, _bearing(step.move.evidence)))
        return cls(
            game.state.at_the_table, throws, {player: pin.angle for player, pin in latest.items()}
        )

    def seat(self, player: int) -> Seat | None:
        """None until the player has thrown or been placed, and once they are out."""
        if player not in self._known:
            return None
        density = self._posteriors[player].sum(axis=0)
        angle = float(ANGLES[density.argmax()])
        near = np.cos(np.radians(ANGLES - angle)) >= np.cos(np.radians(30))
        return Seat(angle, float(density[near].sum() / density.sum()))

    def alike(self, one: int, other: int, confidence: float | None = None) -> bool:
        """Whether most passes between them would go unseen. `confidence` is a new bearing's."""
        recent = self._confidences + ([] if confidence is None else [confidence])
        typical = statistics.median_high(recent or [1.0])
        if typical == 0:
            return len(recent) > 1
        if not {one, other} <= self._known and (
            len(recent) < _FIRST_IMPRESSION or one not in self._known
        ):
            return False
        stays = (1 - BANKS) * belief.predicted(self._posteriors[one], typical)
        passes = BANKS * belief.predicted(self._posteriors[other], typical)
        found = passes[passes >= SURE_OF_A_PASS * (passes + stays)].sum() / passes.sum()
        return bool(found < LEAST_FOUND)

    def attribute(self, evidence: Evidence, sequel: Sequel | None = None) -> Attribution:
        """Who made the next throw. One that was typed or photographed is the current player's."""
        state, up = self._state, self._state.turn.player
        if state.over or evidence.origin is not Origin.CAMERA:
            return Attribution(up, {up: 1.0})
        bearing = _bearing(evidence)
        weights = self._weights(state, bearing)
        attribution = self._decide(_shares(weights), bearing.confidence)
        if attribution.doubt and sequel and sequel.evidence.origin is Origin.CAMERA:
            later = {p: self._explains(p, bearing, sequel) * weights[p] for p in weights}
            settled = self._decide(_shares(later), bearing.confidence)
            attribution = attribution if settled.doubt else settled
        log.debug("a throw from %s: %s", bearing, attribution)
        return attribution

    def _weights(self, state: State, bearing: Bearing) -> dict[int, float]:
        fit = belief.likelihood(bearing)
        return {
            player: prior * float((self._posteriors[player] * fit).sum())
            for player, prior in _priors(state).items()
        }

    def _explains(self, player: int, bearing: Bearing, sequel: Sequel) -> float:
        """How likely the following throw's side is, if this player made the one in doubt."""
        state = self._state
        for move in (*pass_pigs(state, player), Thrown(sequel.after)):
            state = state if state.over else play(state, move)
        if state.over:
            return 1.0
        following = _bearing(sequel.evidence)
        weights = self._weights(state, following)
        if player in weights:  # The throw in doubt would have shown where they sit.
            seat = self._posteriors[player] * belief.likelihood(bearing)
            fit = (seat * belief.likelihood(following)).sum() / seat.sum() * len(ANGLES)
            weights[player] = _priors(state)[player] * float(fit)
        return sum(weights.values()) / len(ANGLES)

    def _decide(self, chances: dict[int, float], confidence: float) -> Attribution:
        state, up = self._state, self._state.turn.player
        in_turn = (up, next_player(state)) if state.throws else (up,)
        best = max(chances, key=chances.__getitem__)
        if best in in_turn and chances[best] >= (SURE if best == up else SURE_OF_A_PASS):
            return Attribution(best, chances)

        alike = [other for other in chances if other != up and self.alike(up, other, confidence)]
        if chances[up] + sum(chances[other] for other in alike) >= SURE:
            may_have_banked = not set(alike).isdisjoint(in_turn)
            return Attribution(up, chances, SeatDoubt.ALIKE if may_have_banked else None)

        # Until a player has a seat, a guess should not pass over their turn.
        guess = best if set(in_turn) <= self._known else max(in_turn, key=chances.__getitem__)
        rival = max((p for p in chances if p != up), key=chances.__getitem__)
        if not state.throws and state.ended and rival == state.ended.player:
            return Attribution(guess, chances, SeatDoubt.SAME_SEAT)
        doubt = SeatDoubt.UNCLEAR if best in in_turn else SeatDoubt.OUT_OF_TURN
        return Attribution(guess, chances, doubt)

    def _vacancy(self) -> Density:
        """The prior for a seat not seen yet: people spread out round a table."""
        elbow_room = np.clip(90 / max(len(self._posteriors), 1), 20, 35)
        beside = belief.von_mises(0.0, elbow_room)
        vacancy = np.ones(len(ANGLES))
        for player in self._known:
            near = belief.convolved(self._posteriors[player].sum(axis=0), beside) / beside.max()
            vacancy *= 1 - (1 - SHARES_A_SEAT) * near
        return vacancy / float(vacancy.mean())


def _priors(state: State) -> dict[int, float]:
    priors = dict.fromkeys(state.playing, JUMPS_IN)
    if state.throws:
        priors[next_player(state)] = BANKS
    elif state.ended and state.ended.player in priors:
        priors[state.ended.player] = THROWS_ON
    priors[state.turn.player] = 1 - BANKS if state.throws else 1.0
    return priors


def _shares(weights: Mapping[int, float]) -> dict[int, float]:
    return {player: weight / sum(weights.values()) for player, weight in weights.items()}


def _bearing(evidence: Evidence) -> Bearing:
    if evidence.direction is None:
        return Bearing(0.0, 0.0)
    confidence = evidence.direction_confidence
    return Bearing(evidence.direction, 1.0 if confidence is None else min(max(confidence, 0), 1))
