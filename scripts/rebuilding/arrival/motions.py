"""How pigs and hands move in a training clip. Every timing varies widely, so none can be leant on.

Places are complex numbers, in pig lengths from where the pig in question comes to rest. Time 0 is
when the hand lets go of it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from vision.common.arrays import Floats, Ints, Mask
from vision.networks.arrival import Way
from vision.synth.studio import Rng, log_uniform

Places = NDArray[np.complex128]
VIEWS = 3
"""Cut-outs of each pig, and of each hand."""


@dataclass(frozen=True, eq=False)
class Trajectory:
    """A pig or a hand, at each of a scene's times."""

    places: Places
    turns: Floats
    """In radians. A hand's is the way to its shoulder."""
    views: Ints
    shown: Mask
    loose: Mask
    """Whether it moves with no hand on it."""


@dataclass(frozen=True, eq=False)
class ClipPlan:
    way: Way
    pigs: Sequence[Trajectory]
    """The first is the one in question."""
    hands: Sequence[Trajectory] = field(default=())
    rests_at: float = 0.0
    thrower: complex = 0j
    """The way to the thrower."""
    palm_up: bool = False
    """Whether the first hand is under the pigs."""


class Choreographer:
    """Makes one scene, sampled at `times`."""

    def __init__(self, rng: Rng) -> None:
        self._rng = rng
        slow_motion = log_uniform(rng, 0.15, 1) if rng.random() < 0.12 else 1
        steps = 1 / 15, rng.uniform(0.06, 0.125), rng.uniform(0.125, 0.25)
        step = rng.choice(steps, p=[0.45, 0.35, 0.2]) * slow_motion
        self.times = np.arange(-36 * step, 2.6, step) + rng.uniform(0, step)
        self._never = np.zeros(len(self.times), bool)
        self._arm = self._any_way()

    def scene(self) -> ClipPlan:
        rng = self._rng
        kinds: dict[Callable[[], ClipPlan], float] = {
            self._throw: 0.37,
            self._drop: 0.07,
            self._setting_down: 0.28,
            self._nudge: 0.05,
            self._palm: 0.04,
            self._nothing: 0.11,
            self._cut: 0.08,
        }
        scene = list(kinds)[rng.choice(len(kinds), p=list(kinds.values()))]()
        pigs, hands = list(scene.pigs), list(scene.hands)
        if scene.way is not Way.CUT:
            if rng.random() < 0.25 and scene.way is not Way.UNCHANGED:
                taken, hand = self._picking_up(-rng.uniform(0.7, 1.5))
                pigs, hands = pigs + taken, [*hands, hand]
            if rng.random() < 0.15:  # A bystander's hand, or one that comes to snatch the pigs.
                at, when = self._any_way() * rng.uniform(0, 4), rng.uniform(-1, 1.5)
                hands.append(self._visit(at, when, when + rng.uniform(0, 2), self._any_way()))
        if rng.random() < 0.12:
            pigs.append(self._lying(self._any_way() * rng.uniform(1.2, 4)))
        return replace(scene, pigs=pigs, hands=hands)

    def _throw(self) -> ClipPlan:
        """Anything from a drop on the spot to a fling from outside the clip."""
        rng = self._rng
        distance = log_uniform(rng, 0.7, 14)
        release = self._arm * self._swerve(0.3 if distance > 2 else 1) * distance
        duration = rng.uniform(0.2, 0.65) + distance * rng.uniform(0.01, 0.06)
        late = rng.uniform(-1.5, 1.5) if rng.random() < 0.25 else rng.normal(0, 0.03)
        stay = rng.choice([rng.uniform(0, 0.25), rng.uniform(0, 1.2), 5], p=[0.65, 0.25, 0.1])
        onward = -self._arm * self._swerve(0.5) * rng.uniform(0, 1) * min(distance, 3)
        hand = self._visit(release, min(late, 0), max(late, 0) + stay, self._arm, onward)
        seen = rng.random() < 0.25
        other = self._any_way() * log_uniform(rng, 0.7, 2.5 + distance)
        pigs = [
            self._flying(hand, 0j, 0, duration, seen),
            self._flying(hand, other, late, duration * rng.uniform(0.7, 1.5), seen),
        ]
        hands = [hand] if rng.random() < 0.85 else []
        if not hands:
            pigs = [replace(pig, shown=pig.loose | (self.times > 0)) for pig in pigs]
        palm_up = bool(hands) and seen and distance > 3 and rng.random() < 0.4
        return ClipPlan(Way.THROWN, pigs, hands, duration, self._arm, palm_up)

    def _drop(self) -> ClipPlan:
        """The hand opens just above the table, and hides all or most of the fall."""
        rng = self._rng
        release, duration = self._any_way() * rng.uniform(0.2, 2), rng.uniform(0.25, 0.7)
        hand = self._visit(release, -rng.uniform(0, 0.1), rng.uniform(0.03, 0.35), self._arm)
        places = 0j, self._any_way() * rng.uniform(0.8, 3.5)
        pigs = [self._flying(hand, at, 0, duration * rng.uniform(0.7, 1.3), False) for at in places]
        return ClipPlan(Way.THROWN, pigs, [hand], duration, self._arm)

    def _setting_down(self) -> ClipPlan:
        """Together or one by one; carried in the fist, in the fingers, or slid over the table."""
        rng = self._rng
        dwell = log_uniform(rng, 0.03, 1.3)
        apart = self._any_way() * rng.uniform(0.7, 2.6)
        seen = rng.random() < 0.55
        if rng.random() < 0.7:
            hand = self._visit(0j, -dwell, 0, self._arm, sideways=0.9)
            # The second pig may lie beside the hand, and is then left out of sight until let go.
            fellow = self._carried(hand, apart, 0, seen and abs(apart) < 1.3)
        else:
            later = rng.choice([-1, 1]) * (dwell + rng.uniform(0.15, 0.7))
            apart *= rng.uniform(1, 2)
            stops = sorted(
                [(-dwell, 0j), (0, 0j), (later - dwell, apart), (later, apart)], key=_when
            )
            hand = self._hand(stops, self._arm, 0.5)
            fellow = self._carried(hand, apart, later, seen)
        return ClipPlan(Way.PLACED, [self._carried(hand, 0j, 0, seen), fellow], [hand])

    def _nudge(self) -> ClipPlan:
        rng = self._rng
        start, took = self._any_way() * log_uniform(rng, 0.5, 5), rng.uniform(0.15, 0.9)
        hand = self._hand([(-took, start), (0, 0j)], self._arm, 0.5)
        pig = self._carried(hand, 0j, 0, seen=True)
        pig = replace(pig, places=np.where(self.times < -took, start, pig.places))
        return ClipPlan(Way.PLACED, [pig, self._lying(self._any_way() * rng.uniform(1, 5))], [hand])

    def _palm(self) -> ClipPlan:
        rng = self._rng
        hand = self._visit(0j, -rng.uniform(0, 1), 5, self._arm)
        pigs = [self._carried(hand, at, 5, True) for at in (0j, self._arm * rng.uniform(0.7, 1.3))]
        hand = replace(hand, views=0 * hand.views)
        return ClipPlan(Way.HELD, pigs, [hand], rng.uniform(0, 1), palm_up=True)

    def _nothing(self) -> ClipPlan:
        """The pig lies there while a hand passes over, or the other pig is thrown or taken."""
        rng = self._rng
        at = self._any_way() * rng.uniform(0, 3)
        hand = self._visit(at, -log_uniform(rng, 0.02, 0.8), 0, self._arm, sideways=1.2)
        other = self._any_way() * rng.uniform(1, 4)
        fellow = self._lying(other)
        if rng.random() < 0.25:
            hand = self._visit(self._arm * rng.uniform(2, 8), 0, 0.1, self._arm)
            fellow = self._flying(hand, other, 0, rng.uniform(0.3, 0.8), False)
        return ClipPlan(Way.UNCHANGED, [self._lying(0j), fellow], [hand] * (rng.random() < 0.8))

    def _cut(self) -> ClipPlan:
        other = self._any_way() * self._rng.uniform(0.8, 6)
        return ClipPlan(Way.CUT, [self._lying(0j), self._lying(other)])

    def _picking_up(self, when: float) -> tuple[list[Trajectory], Trajectory]:
        """The last throw's pigs, which may have lain just where the new one lands."""
        rng = self._rng
        at = self._any_way() * rng.uniform(0, 3) * (rng.random() < 0.8)
        arm = self._arm if rng.random() < 0.6 else self._any_way()
        pigs = [self._lying(at), self._lying(at + self._any_way() * rng.uniform(0.8, 1.5))]
        hand = self._visit(at, when - rng.uniform(0.05, 0.3), when, arm)
        return [replace(pig, shown=self.times < when) for pig in pigs], hand

    # Pigs.

    def _lying(self, at: complex) -> Trajectory:
        count, rng = len(self.times), self._rng
        turns, views = np.full(count, rng.normal(0, 0.5)), np.full(count, rng.integers(VIEWS))
        return Trajectory(np.full(count, at), turns, views, ~self._never, self._never)

    def _carried(self, hand: Trajectory, to: complex, until: float, seen: bool) -> Trajectory:
        rng, lying, held = self._rng, self._lying(to), self.times < until
        behind = hand.places - self._at(hand, until)
        places, turns, views = to + behind * held, lying.turns, lying.views
        if rng.random() < 0.15:  # It tips over as it is let go.
            upright = self.times < until + rng.uniform(0.03, 0.15)
            places = places + upright * self._any_way() * rng.uniform(0, 0.3)
            turns, views = turns + upright * rng.normal(0, 0.3), (views + upright) % VIEWS
        return Trajectory(places, turns, views, seen | ~held, self._never)

    def _flying(
        self, hand: Trajectory, to: complex, start: float, took: float, seen: bool
    ) -> Trajectory:
        rng, lying = self._rng, self._lying(to)
        origin = self._at(hand, start)
        share = np.clip((self.times - start) / took, 0, 1)
        left = (1 - share) ** rng.uniform(1, 2.6)
        reach = abs(origin - to)
        slides = reach > 3 and rng.random() < 0.12
        kinks = np.r_[0, rng.normal(size=(3, 2)) @ (1, 1j) * (0.8, 0.6, 0.3), 0]
        bounces = np.interp(share, np.linspace(0, 1, 5), kinks) * (0.3 + 0.1 * reach)
        places = to + (origin - to) * left + bounces * rng.uniform(0.2, 1.3) * (not slides)
        spin = left * rng.choice([-1, 1]) * rng.uniform(2, 8 + 2 * reach) * (not slides)
        rolls = (np.abs(spin) * rng.choice([0, 1], p=[0.3, 0.7])).round().astype(int)
        held = self.times < start
        return Trajectory(
            np.where(held, hand.places, places),
            lying.turns + spin,
            (lying.views + rolls) % VIEWS,
            seen | ~held,
            ~held & (left > 0.02),
        )

    # Hands.

    def _visit(
        self,
        at: complex,
        start: float,
        end: float,
        arm: complex,
        onward: complex = 0j,
        sideways: float = 0.4,
    ) -> Trajectory:
        stops = [(start, at), (end + 1e-3, at)]
        if onward:
            stops = [(start, at), (start + 0.12, at + onward), (end + 0.13, at + onward)]
        if self._rng.random() < 0.35:  # It shakes, or wanders about, beforehand.
            for _ in range(self._rng.integers(1, 4)):
                earlier = stops[0][0] - self._rng.uniform(0.12, 0.5)
                stops.insert(0, (earlier, at + self._any_way() * self._rng.uniform(0.3, 2.5)))
        return self._hand(stops, arm, sideways)

    def _hand(
        self, stops: Sequence[tuple[float, complex]], arm: complex, sideways: float
    ) -> Trajectory:
        """It comes from outside the clip, passes through the stops, and leaves."""
        rng, (first, start), (last, end) = self._rng, stops[0], stops[-1]
        coming = first - log_uniform(rng, 0.2, 1.3), start + 11 * arm * self._swerve(sideways / 2)
        going = last + log_uniform(rng, 0.2, 1.5), end + 11 * arm * self._swerve(sideways / 2)
        times, places = map(np.array, zip(coming, *stops, going, strict=True))
        leg = np.interp(self.times, times, np.arange(len(times)))
        share = leg % 1
        path = np.interp(leg - share + share**2 * (3 - 2 * share), np.arange(len(times)), places)
        tremor = rng.uniform(0, 0.08) * np.exp(1j * rng.uniform(3, 12) * self.times)
        sway = rng.uniform(0, 0.25) * np.sin(rng.uniform(1, 7) * self.times + rng.uniform(0, 7))
        opens = np.searchsorted(np.sort(rng.normal((-0.05, 0.2), 0.25)), self.times)
        return Trajectory(
            path + tremor,
            np.angle(arm) + rng.normal(0, 0.15) + sway,
            opens * (rng.random() < 0.7),
            (self.times > times[0]) & (self.times < times[-1]),
            self._never,
        )

    def _at(self, motion: Trajectory, time: float) -> complex:
        return complex(np.interp(time, self.times, motion.places))

    def _any_way(self) -> complex:
        return complex(np.exp(1j * self._rng.uniform(0, 2 * np.pi)))

    def _swerve(self, radians: float) -> complex:
        return complex(np.exp(1j * self._rng.normal(0, radians)))


def _when(stop: tuple[float, complex]) -> float:
    return stop[0]
