"""Keeps the table in view: the camera steadied, the last seconds remembered, the pigs followed."""

from collections import deque
from statistics import median

from vision.arrays import Pixels
from vision.cameras.frame import Frame
from vision.networks.sentry import Place
from vision.reading import Box, Reading
from vision.watching.changes import Change
from vision.watching.eyes import Eyes
from vision.watching.flight import Likely
from vision.watching.herd import LONG_BARE, PLAINLY_BARE, Herd, Spot
from vision.watching.hindsight import Arrival, Hindsight
from vision.watching.pace import Pace
from vision.watching.settings import Settings
from vision.watching.steadying import Steadier

_MEMORY = 2.5
"""Seconds."""
_THOROUGH_EVERY = 1.0
_SOME_OF_IT, _ALL_OF_IT = 0.3, 0.7
_UNCHANGED = 0.9
_FURNITURE_AFTER = 4.0
"""Seconds after which a thing that lies still is part of the table."""


class Lookout:
    """Says what is where, and how it got there. Whether that makes a throw is not its business."""

    def __init__(self, eyes: Eyes, frame: Frame, settings: Settings) -> None:
        self._eyes, self.settings = eyes, settings
        self._steadier = Steadier()
        self.frame, self.now = frame, self._steadier.glimpse(frame)
        self._rgb: Pixels | None = None
        self._past = deque([self.now])
        self._table = self._searched = self.now
        self._pace = Pace(self.now)
        self._counted_at = self._busy_at = frame.time
        self._pig_size: float | None = None
        self._likely: Likely | None = None
        self._blobs: deque[list[Box]] = deque(maxlen=5)
        self._tried: deque[Box] = deque(maxlen=9)
        self.herd = Herd()
        self.hindsight = Hindsight(self._past, self._table, self._counted_at)
        self.herd.update(self._find(thorough=True), frame, self.now)
        self.account_for(self.herd.fresh)
        self._keep_table()
        self._anchor()

    @property
    def rgb(self) -> Pixels:
        if self._rgb is None:
            self._rgb = self.frame.rgb()
        return self._rgb

    @property
    def calm_for(self) -> float:
        return self._pace.calm_for(self.now)

    @property
    def pig_size(self) -> float:
        """In pixels; a guess until pigs have been seen."""
        return self._pig_size or max(self.frame.size) / 15

    def glance(self, frame: Frame) -> None:
        """Take in a frame without the networks."""
        self.frame, self._rgb = frame, None
        self.now = self._steadier.glimpse(frame)
        self._past.append(self.now)
        while len(self._past) > 2 and frame.time - self._past[0].time > _MEMORY:
            self._past.popleft()
        self.hindsight = Hindsight(self._past, self._table, self._counted_at)
        if not self.now.idle:
            self.herd.check(self.now)
            self._forget_taken_pigs(looked=False)

    def is_due(self, *, content: bool) -> bool:
        keen = any(spot.arrival is None for spot in self.herd.fresh)
        due = self._pace.is_due(self.now, self.settings, keen=keen, content=content)
        return due or self._have_settled()

    def look(self, *, content: bool) -> None:
        """Run the finder, and judge the pigs that have come to rest."""
        now, herd = self.now, self.herd
        self._pace.looked(now)
        if self._have_settled():
            boxes = self.boxes(herd.lying + herd.fresh)
        else:
            boxes = self._find(thorough=not content and self._is_search_due())
            if boxes and self._pig_size is None:
                # On a table that hides pigs from the finder, one glimpse of one must do.
                self._likely = Likely.of(boxes[0], now)
            boxes += self._overlooked(boxes)
        herd.update(boxes, self.frame, now)
        self._pass_over_patterns()
        herd.judge(self.hindsight, now)
        self._anchor()
        if not herd.fresh:
            self._forget_taken_pigs(looked=True)
            self._renew_table()

    def sees_flight(self) -> bool:
        """Whether pigs are flying about. Ask at each glance, for as long as it matters."""
        if self._likely is None or self.now.idle or self._is_picking_up():
            self._blobs.clear()
            return False
        self._blobs.append(self.hindsight.loose_blobs(self._likely))
        if flying := self._likely.flights(list(self._blobs)) >= 2:
            self._blobs.clear()  # They would begin another throw as soon as this one had ended.
        return flying

    def lies_alone(self, spot: Spot) -> bool:
        """Whether it is a pig in the throwing area, with no hand about to bring another."""
        return (
            self.in_area(spot)
            and self.hindsight.is_clear(spot.box.side)
            and bool(self.read([spot]).pigs)
        )

    def in_area(self, spot: Spot) -> bool:
        area = self.settings.area
        return area is None or area.holds(spot.box, self.frame.size)

    def in_pen(self, spot: Spot) -> bool:
        pen = self.settings.pen
        return pen is not None and pen.holds(spot.at(self.now), self.frame.size)

    def boxes(self, spots: list[Spot]) -> list[Box]:
        return [spot.at(self.now) for spot in spots]

    def read(self, spots: list[Spot]) -> Reading:
        reading = self._eyes.read(self.rgb, self.boxes(spots))
        for spot in spots if len(reading.pigs) == len(spots) else ():
            # The finder may have boxed half a pig, by which it would not be known again.
            found = spot.at(self.now)
            box = max((pig.box for pig in reading.pigs), key=found.iou)
            if _SOME_OF_IT < box.iou(found) < _ALL_OF_IT:
                spot.note(box, self.frame, self.now)
        return reading

    def refit(self, spots: list[Spot]) -> None:
        """Box these pigs afresh: a box from a blurred or blended frame may have stuck."""
        found = list(self._eyes.find(self.rgb, None, ()))
        for spot in spots:
            box = max(found, key=spot.at(self.now).iou, default=None)
            if box and box.iou(spot.at(self.now)) > _SOME_OF_IT / 2:
                found.remove(box)
                spot.note(box, self.frame, self.now)

    def split(self, reading: Reading) -> None:
        """What was taken for one pig has been read as a heap of two."""
        boxes = [pig.box for pig in reading.pigs]
        self.herd.update(boxes + self.boxes(self.herd.lying), self.frame, self.now)

    def account_for(self, spots: list[Spot]) -> None:
        for spot in spots:
            spot.known = True
        if len(spots) == 2 or (len(spots) > 2 and self._pig_size is None):
            self._pig_size = median(spot.box.side for spot in spots)
            self._likely = Likely.of(spots[0].box, spots[0].seen)

    def counted(self, pair: list[Spot]) -> None:
        """These pigs were a throw, so what led up to it is no evidence for another."""
        self.account_for(pair)
        for spot in pair:
            if spot.arrival is Arrival.HANDLED:
                spot.arrival = Arrival.THROWN
        self._counted_at = self.now.time
        self._keep_table()
        self._blobs.clear()
        if any(spot.arrival is Arrival.CUT for spot in pair):
            self.herd.forget(self.herd.hidden)
            self._eyes.camera.reset()

    def _is_picking_up(self) -> bool:
        """Fingertips closing on the pigs are blobs of their size."""
        return any(spot.sighting(self.now).is_handled for spot in self.herd.hidden)

    def _pass_over_patterns(self) -> None:
        """What was on the table when no pig was there is its pattern, however like a pig."""
        table, pigs = self._table, self._table_pigs
        if self.now.time - table.time < _THOROUGH_EVERY:
            return  # It may show a pig that had not been found yet.
        for spot in self.herd.fresh:
            then = table.carry(spot.box, self.now)
            if any(then.distance(box) < box.side for box in pigs):
                continue
            if not spot.has_just_settled(self.hindsight, self.now):
                continue
            if self.hindsight.on_table(spot.box).place is Place.SAME:
                spot.arrival = Arrival.STAYED

    def _keep_table(self) -> None:
        self._table = self.now
        self._tried.clear()
        self._table_pigs = self.boxes(self.herd.lying + self.herd.hidden + self.herd.fresh)

    def _renew_table(self) -> None:
        """Keep a picture of the table without hands. A hand-held one is never quite calm."""
        now, pig, hindsight = self.now, self.pig_size, self.hindsight
        furniture = now.time - self._busy_at > _FURNITURE_AFTER
        hasty = self._table.time == self._counted_at  # The throwing hand may be in it.
        if self.calm_for < 0.5 and not hindsight.is_quiet(pig):
            self._busy_at = now.time
        elif furniture or hindsight.is_as_before(pig) or (hasty and hindsight.is_clearer(pig)):
            self._keep_table()

    def _forget_taken_pigs(self, looked: bool) -> None:
        """On a plain table, a place may also be bare because the camera has been knocked."""
        if self.herd.fresh and not self.now.firm:
            return
        hindsight = self.hindsight
        for old in self.herd.hidden:
            bare = old.bare > PLAINLY_BARE or (looked and old.bare)
            if old.touched and not old.slid and old.bare > LONG_BARE:
                self.herd.take(old, self.now)
            elif bare and hindsight.shows_same_table(old.seen, old.box.side):
                sure = self.now.firm or old.touched or (looked and self.calm_for > 0.1)
                if sure or not hindsight.is_clear(old.box.side):
                    self.herd.take(old, self.now)

    def _have_settled(self) -> bool:
        """Whether two new pigs are now at rest just as they were found, which spares the finder."""
        fresh, now = self.herd.fresh, self.now
        waiting = [spot for spot in fresh if spot.arrival is None]
        return (
            len(fresh) == 2
            and bool(waiting)
            and all(not spot.misses and spot.likeness(now) > _UNCHANGED for spot in fresh)
            and all(spot.has_just_settled(self.hindsight, now) for spot in waiting)
        )

    def _is_search_due(self) -> bool:
        """A search at every scale is dear. It is for when pigs ought to be there and are not."""
        now, fresh = self.now, self.herd.fresh
        if not (now.firm or fresh) and Change(now, self._searched).share > 0.5:
            return True  # In another view, the pigs may be of any size.
        expected = self.calm_for > 0 or len(fresh) == 1 or self.hindsight.is_new_scene
        return now.time - self._searched.time > (1 if expected else 2) * _THOROUGH_EVERY

    def _find(self, thorough: bool) -> list[Box]:
        if thorough:
            self._searched = self.now
        unmoved = [] if thorough else [s for s in self.herd.fresh if s.is_in(self.now)]
        trusted = self.boxes(self.herd.lying + unmoved)
        boxes = self._eyes.find(self.rgb, None if thorough else self._pig_size, trusted)
        return [box for box in boxes if self._matters(box)]

    def _overlooked(self, found: list[Box]) -> list[Box]:
        """Pigs that the finder missed, among the things of their size and colour that lie new."""
        if self._likely is None:
            return []
        taken = found + self.boxes(self.herd.lying)
        before = len(taken)
        one_short = len(self.herd.fresh) == 1 and bool(self.herd.fresh[0].arrival)
        if one_short:
            small = self.hindsight.anything_like(self._likely, self.herd.fresh[0].since)
        else:
            small = self.hindsight.blobs_like(self._likely)
        blobs = (blob.scaled(1 / self.now.scale) for blob in small)
        suspects = [
            blob
            for blob in blobs
            if all(blob.distance(box) > 0.7 * box.side for box in taken)
            and self._matters(blob)
            and self.hindsight.still_for(blob)
        ]
        if one_short:
            # Where the last pigs lay has changed too. Those, and places tried, come last.
            old = [*(self.now.carry(box, self._table) for box in self._table_pigs), *self._tried]
            suspects.sort(key=lambda blob: sum(blob.distance(box) < box.side for box in old))
            suspects = suspects[:3]
            self._tried.extend(suspects)
        if not 0 < len(suspects) <= 2 + one_short:
            return []
        for pig in self._eyes.read(self.rgb, suspects).pigs:
            if all(pig.box.iou(box) < 0.3 for box in taken):
                taken.append(pig.box)
        return taken[before:]

    def _matters(self, box: Box) -> bool:
        area, pen, size = self.settings.area, self.settings.pen, self.frame.size
        inside = not area or area.holds(box, size) or (pen and pen.holds(box, size))
        return bool(box.area and inside)

    def _anchor(self) -> None:
        spots = self.herd.lying + [spot for spot in self.herd.fresh if spot.arrival]
        free = [
            s.at(self.now) for s in spots if s.arrival is not Arrival.HANDLED or self.calm_for > 0
        ]
        self._steadier.anchor(free)
