"""Plays cases one after another: moves the hands and the pigs, and notes what should count."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from films import tumbling
from films.moments import MISTHROWS, THROWS, Act, Case, Hand, Moment
from films.stage import PEN, Scenery
from films.tumbling import SIDES, Pair, Tumble
from vision.common.arrays import Floats
from vision.reading import Contact
from vision.synth.layout import POSES, THROWN
from vision.synth.pig import ToyPig
from vision.synth.studio import log_uniform
from vision.watching.settings import Region

Rng = np.random.Generator
Moments = Iterator[Moment]
_UP = np.array([0.0, 0.0, 1.0])
_LANDING = Region(0.24, 0.2, 0.8, 0.82)
_IN_VIEW = Region(0.1, 0.13, 0.9, 0.87)


class Director:
    """The pigs start on the table. `acts` grows as the moments are taken."""

    def __init__(self, scenery: Scenery, rng: Rng, fps: float) -> None:
        self._scenery, self._camera, self._rng, self._fps = scenery, scenery.camera, rng, fps
        self.acts: list[Act] = []
        self.seat = 0
        self.leans = rng.choice([-9.0, 9.0], len(scenery.players))
        """Which arm each player uses."""
        self.rest = 1.3
        """Seconds for which the players look at a throw."""
        self._frames = 0
        self._last_tumble: Tumble | None = None
        self._now = Moment(self._laid(self._place(0.5, 0.5)))
        self._carried: dict[int, Floats] = {}

    def play(self, case: Case, wanted: Callable[[Pair], bool] = lambda _: True) -> Moments:
        """A throw is simulated again until the pigs end as `wanted`."""
        start = self._time
        if case in THROWS + MISTHROWS:
            yield from self._throw(case, wanted)
            return
        yield from {
            Case.PASS_OVER: self._pass_over,
            Case.NUDGE: self._nudge,
            Case.SET_DOWN: lambda: self._set_down(self._place(self._rng.uniform(0.3, 0.6), 0.55)),
            Case.ONE_BY_ONE: self._one_by_one,
            Case.PUSH: self._push,
            Case.PEN: lambda: self._set_down(self._place(*PEN.box((1, 1)).centre)),
            Case.PALM: self._palm,
            Case.LIGHT: self._light,
            Case.BUMP: self._bump,
            Case.PASSER_BY: self._passer_by,
        }[case]()
        yield from self.wait(1.3)
        self.acts.append(Act(case, start, self._time))

    def pass_the_turn(self, *, tidy: bool = False) -> Moments:
        """With `tidy` the player takes the pigs away. Otherwise the next one reaches for them."""
        if tidy:
            yield from self._pick_up(1.0)
            self._carried, self._now = {}, replace(self._now, pigs=(None, None))
            yield from self.wait(self._rng.uniform(0, 0.6))
        self.seat = (self.seat + 1) % len(self._scenery.players)
        self._last_tumble = None  # Repeated from this seat, it would fly back under the arm.

    def rest_a_hand(self) -> None:
        """The last player lays the other hand on the table, at the edge of the picture."""
        seat = len(self._scenery.players) - 1
        back = self._back(seat)
        grip = (self._offstage(np.zeros(3), seat) - 6.5 * back) * (1, 1, 0.4)
        self._now = replace(self._now, idle_hand=Hand(grip + 2 * np.cross(_UP, back), seat))

    def wait(self, seconds: float) -> Moments:
        for _ in self._shares(seconds):
            yield self._emit()

    # Throws.

    def _throw(self, case: Case, wanted: Callable[[Pair], bool]) -> Moments:
        rng, start = self._rng, self._time
        path = self._path(case, wanted)
        late = rng.uniform(0.2, 3) if case is Case.LATE else 0.0
        path = tumbling.staggered(path, self._fps, late)
        yield from self._pick_up(0.6 if case is Case.QUICK else 1.0)
        self._carried, self._now = {}, replace(self._now, pigs=(None, None))
        release = np.mean([pig.centre for pig in path.frames[0]], axis=0)
        if case is not Case.FROM_OUTSIDE:
            hand = self._hand(self._offstage(release), closed=True, cup=case is Case.CUP)
            self._now = replace(self._now, hand=hand)
            yield from self._move(release, 0.25 if case is Case.QUICK else 0.45)
        thrown = self._time
        lingers = 0.9 if case is Case.HOVER else late + rng.uniform(0.05, 0.25)
        back = self._offstage(release) - release
        if case is Case.HOVER:
            back *= 0.3
        frames = path.frames[: path.settled + 1] if case is Case.SNATCH else path.frames
        for number, pigs in enumerate(frames):
            away = _eased((number / self._fps - lingers) / 0.55)
            tremor = 0.04 * np.sin(number / self._fps * 9)
            hand = self._hand(release + back * away + tremor, cup=case is Case.CUP)
            in_view = away < 1 or case is Case.HOVER
            self._now = replace(
                self._now,
                pigs=(pigs[0], None) if number < late * self._fps else pigs,
                hand=hand if self._now.hand and in_view else None,
            )
            yield self._emit()
        if case is Case.SNATCH:
            yield from self._pick_up(0.45)
        else:
            yield from self._leave(0.4)
        yield from self.wait({Case.QUICK: 0.2, Case.LOST: 3.0}.get(case, self.rest))
        poses = tuple(pig.pose for pig in path.end) if case in THROWS else ()
        settled = thrown + path.settled / self._fps
        seat = self._camera.project(12 * self._back(self.seat)[None])[0, :2] - self._camera.centre
        direction = float(np.degrees(np.arctan2(seat[0], -seat[1])) % 360)
        act = Act(case, start, self._time, poses, path.contact, settled, self.seat, direction)
        self.acts.append(act)

    def _path(self, case: Case, wanted: Callable[[Pair], bool]) -> Tumble:
        rng = self._rng
        if case is Case.AGAIN and self._last_tumble:
            return self._last_tumble.moved(0, np.r_[rng.normal(0, 0.08, 2), 0])
        while True:
            path = tumbling.tumble(rng, self._scenery.pigs, self._fps, gentle=case is Case.GENTLE)
            stands = any(pig.pose not in SIDES for pig in path.end)
            plain = case not in (Case.TOPPLE, Case.ROCK, Case.OUT_AND_BACK, Case.LOST, Case.LATE)
            fits = plain or (path.contact is Contact.APART and (stands or case is not Case.TOPPLE))
            if case is Case.ROCK:  # They must not rock into each other.
                fits &= bool(np.linalg.norm(path.end[0].centre - path.end[1].centre) > 1.3)
            reach = max(np.hypot(*pig.centre[:2]) for pig in path.end)
            # Pigs that never come out from under a hand that stays cannot be seen by anyone.
            fits &= reach < 2.2 if case is Case.GENTLE else reach > 4 * (case is Case.HOVER)
            if fits and wanted(path.end) and (placed := self._placed(path, case is Case.EDGE)):
                break
        self._last_tumble = placed
        if case is Case.FROM_OUTSIDE:
            way = self._offstage(placed.end[0].centre) * (1, 1, 0) - placed.end[0].centre * (
                1,
                1,
                0,
            )
            count = max(2, min(placed.settled, round(0.4 * self._fps)))
            frames = tuple(
                tuple(pig.shifted(way * (1 - n / count) ** 2) for pig in pair)
                if n < count
                else pair
                for n, pair in enumerate(placed.frames)
            )
            return replace(placed, frames=frames)
        if case is Case.ROCK:
            return tumbling.rocking(placed, self._fps, rng)
        if case is Case.TOPPLE:
            return tumbling.toppling(placed, self._fps, rng.uniform(0.5, 2))
        if case in (Case.OUT_AND_BACK, Case.LOST):
            way = (placed.end[1].centre - placed.end[0].centre) * (1, 1, 0)
            way *= 22 / np.linalg.norm(way)
            return tumbling.leaving(placed, self._fps, way, returns=case is Case.OUT_AND_BACK)
        return placed

    def _placed(self, path: Tumble, at_edge: bool) -> Tumble | None:
        """Turned to come from the thrower's seat, and shifted so that both pigs end in view."""
        rng, (width, height) = self._rng, self._camera.size
        for _ in range(20):
            turn = self._scenery.players[self.seat].reach + rng.normal(0, 0.3)
            end = replace(path, frames=(path.end,)).moved(turn, np.zeros(3)).end
            x, y = rng.uniform((_LANDING.left, _LANDING.top), (_LANDING.right, _LANDING.bottom))
            if at_edge:
                x = 1 - 0.45 * self._camera.pixels_per_length(np.zeros(3)) / width
                x -= self._now.jolt[0]  # The edge is where the last bump left it.
            shift = self._place(x, y) - end[0].centre * (1, 1, 0)
            other = end[1].shifted(shift)
            clear = all(np.linalg.norm(other.centre - s.centre) > 2 for s in self._scenery.spares)
            if clear and _IN_VIEW.holds(self._camera.box(other.centre[None]), (width, height)):
                return path.moved(turn, shift)
        return None

    # What is no throw.

    def _pass_over(self) -> Moments:
        pigs = [pig.centre for pig in self._now.pigs if pig and self._is_in_view(pig)]
        for place in pigs or [self._place(0.5, 0.5)]:
            yield from self._move(place + 2.5 * _UP, self._rng.uniform(0.3, 0.6))
        yield from self.wait(float(self._rng.choice([0, 0.5, 3], p=[0.5, 0.35, 0.15])))
        yield from self._leave(0.5)

    def _nudge(self) -> Moments:
        pig, other = self._now.pigs
        if pig is None or other is None:
            return
        yield from self._move(pig.centre + 0.4 * _UP, 0.6)
        self._carried = {0: -0.4 * _UP}
        away = (pig.centre - other.centre) * (1, 1, 0)
        yield from self._move(pig.centre + 0.4 * _UP + 0.7 * away / np.linalg.norm(away), 0.3)
        self._carried = {}
        yield from self._leave(0.5)

    def _set_down(self, place: Floats) -> Moments:
        yield from self._pick_up(1.0)
        grip, took = place + 0.9 * _UP, log_uniform(self._rng, 0.2, 2)
        hand = self._hand(self._offstage(grip), closed=True)
        yield from self._bring(self._laid(place), grip, hand, 0.2 + 0.5 * took)
        yield from self.wait(0.3 * took)
        yield from self._let_go(0.2 * took)

    def _one_by_one(self) -> Moments:
        yield from self._pick_up(1.0)
        pigs = self._laid(self._place(self._rng.uniform(0.4, 0.6), 0.55), self._rng.uniform(1, 2))
        first, second = (pig.centre + 0.5 * _UP for pig in pigs)
        took = log_uniform(self._rng, 0.2, 2)
        both = pigs[0], pigs[1].shifted(first - second + 0.4 * _UP)
        hand = self._hand(self._offstage(first), closed=True)
        yield from self._bring(both, first, hand, 0.2 + 0.3 * took)
        yield from self.wait(0.15 * took)
        self._carried = {1: pigs[1].centre - second}
        yield from self._move(second, 0.15 + 0.3 * took)
        yield from self.wait(0.15 * took)
        yield from self._let_go(0.1 * took)

    def _push(self) -> Moments:
        """Each pig is slid under the fingers to the middle of the table."""
        took = log_uniform(self._rng, 0.2, 2)
        for number, pig in enumerate(self._now.pigs):
            if pig is not None and self._is_in_view(pig):
                self._carried = {}
                yield from self._move(pig.centre + 0.4 * _UP, 0.4)
                self._carried = {number: -0.4 * _UP}
                goal = self._place(0.42 + 0.14 * number, self._rng.uniform(0.4, 0.6))
                yield from self._move(goal + (pig.centre[2] + 0.4) * _UP, 0.1 + took / 2)
        yield from self._let_go(0.1)

    def _let_go(self, seconds: float) -> Moments:
        self._carried = {}
        if self._now.hand:
            yield from self._move(self._now.hand.grip + 1.5 * _UP, seconds, closed=False)
        yield from self._leave(self._rng.uniform(0.2, 0.7))
        yield from self.pass_the_turn()

    def _palm(self) -> Moments:
        yield from self._pick_up(1.0)
        grip = self._place(*self._rng.uniform(0.4, 0.6, 2)) + 2.5 * _UP
        pigs = tuple(pig.shifted(2.5 * _UP) for pig in self._laid(grip * (1, 1, 0), 0.65))
        yield from self._bring(pigs, grip, self._hand(self._offstage(grip), palm_up=True), 0.7)
        for _ in range(3):
            yield from self._move(grip + self._rng.normal(0, 0.25, 3), 0.3)
            yield from self.wait(self._rng.uniform(0, 0.7))
        yield from self._leave(0.5)
        self._carried, self._now = {}, replace(self._now, pigs=(None, None))

    def _light(self) -> Moments:
        before = np.array(self._now.light)
        level = (
            self._rng.uniform(0.45, 0.7) if before.mean() > 0.85 else self._rng.uniform(0.95, 1.2)
        )
        after = level * np.exp(self._rng.normal(0, 0.06, 3))
        for share in self._shares(float(self._rng.choice([0.05, 0.8]))):
            blue, green, red = before + (after - before) * share
            self._now = replace(self._now, light=(blue, green, red))
            yield self._emit()

    def _bump(self) -> Moments:
        before, after = np.array(self._now.jolt), self._rng.uniform(-1, 1, 3) * (0.03, 0.02, 2.5)
        for share in self._shares(0.5):
            x, y, roll = after + (before - after) * (1 - share) ** 2 * np.cos(share * 14) * 1.5
            self._now = replace(self._now, jolt=(x, y, roll))
            yield self._emit()

    def _passer_by(self) -> Moments:
        for share in self._shares(2.0):
            self._now = replace(self._now, passer_by=share if share < 1 else None)
            yield self._emit()

    # The hand.

    def _pick_up(self, slowness: float) -> Moments:
        for number, pig in enumerate(self._now.pigs):
            if pig is not None and self._is_in_view(pig):
                seconds = (0.25 if self._carried else 0.45) * slowness
                yield from self._move(pig.centre + 0.5 * _UP, seconds)
                self._carried[number] = np.array([0.3 * number, 0, -0.5])
                yield from self._move(pig.centre + _UP, 0.12 * slowness, closed=True)
        yield from self._leave(0.4 * slowness)

    def _bring(self, pigs: Pair, grip: Floats, hand: Hand, seconds: float) -> Moments:
        """Carry the pigs in from outside, to end as given."""
        self._now = replace(self._now, pigs=pigs, hand=hand)
        self._carried = {number: pig.centre - grip for number, pig in enumerate(pigs)}
        yield from self._move(grip, seconds)

    def _leave(self, seconds: float) -> Moments:
        if self._now.hand:
            yield from self._move(self._offstage(self._now.hand.grip), seconds)
            self._now = replace(self._now, hand=None)

    def _move(self, to: Floats, seconds: float, closed: bool | None = None) -> Moments:
        hand = self._now.hand or self._hand(self._offstage(to))
        hand = hand if closed is None else replace(hand, closed=closed)
        for share in self._shares(seconds):
            grip = hand.grip + (to - hand.grip) * _eased(share)
            pigs = tuple(
                pig.shifted(grip + self._carried[n] - pig.centre)
                if pig and n in self._carried
                else pig
                for n, pig in enumerate(self._now.pigs)
            )
            self._now = replace(self._now, pigs=pigs, hand=replace(hand, grip=grip))
            yield self._emit()

    def _hand(self, grip: Floats, **shape: bool) -> Hand:
        return Hand(grip, self.seat, lean=float(self.leans[self.seat]), **shape)

    def _back(self, seat: int) -> Floats:
        reach = self._scenery.players[seat].reach
        return -np.array([np.cos(reach), np.sin(reach), 0])

    def _offstage(self, place: Floats, seat: int | None = None) -> Floats:
        """Back along the arm from `place`, until the fingers are out of view."""
        back = self._back(self.seat if seat is None else seat)
        way = np.array([place[0], place[1], 3.0]) + np.arange(24)[:, None] * back
        in_view = (
            np.abs(self._camera.project(way)[:, :2] / self._camera.size - 0.5).max(axis=1) < 0.55
        )
        return np.asarray(way[np.flatnonzero(in_view).max(initial=0)] + 5 * back)

    # The table and the clock.

    def _laid(self, place: Floats, apart: float = 0.8) -> Pair:
        rng = self._rng
        return tuple(
            ToyPig.resting(
                pig.mould, pig.paint, POSES[rng.choice(6, p=THROWN)], rng.normal(1.6, 0.4)
            ).shifted(place + np.array([across, 0, 0]))
            for pig, across in zip(self._scenery.pigs, (-apart, apart), strict=True)
        )

    def _place(self, across: float, down: float) -> Floats:
        return self._camera.on_table(across * self._camera.size[0], down * self._camera.size[1])

    def _is_in_view(self, pig: ToyPig) -> bool:
        return Region(0, 0, 1, 1).holds(self._camera.box(pig.centre[None]), self._camera.size)

    @property
    def _time(self) -> float:
        return self._frames / self._fps

    def _shares(self, seconds: float) -> list[float]:
        count = max(1, round(seconds * self._fps))
        return [number / count for number in range(1, count + 1)]

    def _emit(self) -> Moment:
        self._frames += 1
        return self._now


def _eased(share: float) -> float:
    share = min(max(share, 0), 1)
    return share * share * (3 - 2 * share)
