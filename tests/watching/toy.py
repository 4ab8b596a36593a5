"""A table drawn in a few strokes, with flat pigs whose spots show their pose."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.cameras.frame import Frame
from vision.reading import Box, Contact, Pig, Pose, Reading
from vision.watching.watcher import Watcher

SIZE, FPS, LENGTH = (320, 180), 15, 20


@dataclass(frozen=True)
class Toy:
    x: float
    y: float
    pose: Pose = Pose.TROTTER
    turn: float = 0

    def draw(self, picture):
        number = list(Pose).index(self.pose)
        body = ((self.x, self.y), (LENGTH, 0.6 * LENGTH), self.turn)
        cv2.ellipse(picture, body, (150, 160, 240), -1, cv2.LINE_AA)
        for step in (0, 2):
            around = np.radians(self.turn + 60 * (number + step * (number % 3)))
            spot = round(self.x + 6 * np.cos(around)), round(self.y + 6 * np.sin(around))
            cv2.circle(picture, spot, 3, (20, 20, 60) if step else (255, 255, 255), -1)


OLD = (Toy(60, 120, Pose.SIDE_DOT), Toy(90, 110, Pose.SIDE_NO_DOT, 70))
NEW = (Toy(170, 60, Pose.RAZORBACK, 30), Toy(200, 75, Pose.TROTTER, 100))


class Table:
    """Plays frames to a watcher, and is its reader too."""

    def __init__(self, pigs=OLD, settings=None, spares=(), plain=False):
        self.rng = np.random.default_rng(0)
        nap = cv2.GaussianBlur(self.rng.normal(0, 45, SIZE[::-1]), (0, 0), 1.2)[..., None]
        self.top = np.clip((70, 120, 60) + nap * (not plain), 0, 255).astype(np.uint8)
        self.pigs, self.spares = pigs, spares
        self.hand, self.palm_up, self.light, self.shift = None, False, 1.0, (0, 0)
        self.heaped = False
        """Whether the second pig lies under the first, where only the reader makes it out."""
        self.misses, self.misreads, self.looks = 0, [], 0
        self.frames, self.events = 0, []
        self.filter, self.flags = lambda picture, time: picture, {}
        """What the camera does to each picture, and says of it."""
        self.watcher = Watcher(self, settings)
        self.wait(0.4)

    def frame(self):
        picture = self.top.copy()
        if self.palm_up:
            self._draw_hand(picture)
        for pig in (*self.spares, *self.pigs):
            pig.draw(picture)
        if not self.palm_up:
            self._draw_hand(picture)
        move = np.float32([[1, 0, self.shift[0]], [0, 1, self.shift[1]]])
        picture = cv2.warpAffine(picture, move, SIZE, borderMode=cv2.BORDER_REFLECT)
        self.frames += 1
        time, picture = self.frames / FPS, cv2.convertScaleAbs(picture, alpha=self.light)
        return Frame(time, self.filter(picture, time), **self.flags)

    def _draw_hand(self, picture):
        if self.hand:
            x, y = map(round, self.hand)
            cv2.circle(picture, (x, y), 42, (110, 150, 205), -1)
            cv2.rectangle(picture, (x - 24, y), (x + 24, y + 300), (110, 150, 205), -1)

    def steps(self, seconds):
        count = round(seconds * FPS)
        for step in range(1, count + 1):
            yield step / count
            self.events += self.watcher.see(self.frame())

    def wait(self, seconds=0.8):
        for _ in self.steps(seconds):
            pass

    def reach(self, x, y, seconds=0.4, carrying=False):
        start, pigs = np.array(self.hand or (x, 240)), self.pigs
        for share in self.steps(seconds):
            dx, dy = ((x, y) - start) * share
            self.hand = tuple(start + np.array([dx, dy]))
            if carrying:
                self.pigs = tuple(replace(pig, x=pig.x + dx, y=pig.y + dy) for pig in pigs)

    def withdraw(self, carrying=False):
        self.reach(self.hand[0], 260, carrying=carrying)
        self.hand = None
        self.pigs = () if carrying else self.pigs

    def pick_up(self):
        self.reach(*np.mean([(pig.x, pig.y) for pig in self.pigs], axis=0))
        self.withdraw(carrying=True)
        self.wait(0.2)

    def bring(self, pigs):
        x, y = np.mean([(pig.x, pig.y) for pig in pigs], axis=0)
        self.hand, self.pigs = (x, 240), tuple(replace(p, y=p.y + 240 - y) for p in pigs)
        self.reach(x, y, carrying=True)

    def set_down(self, pigs):
        self.bring(pigs)
        self.wait(0.4)
        self.withdraw()

    def roll(self, pigs, staying=()):
        for share in self.steps(0.5):
            rest = (1 - share) ** 1.5
            rolling = (replace(p, x=p.x - 220 * rest, turn=p.turn + 700 * rest) for p in pigs)
            self.pigs = (*staying, *rolling)

    def throw(self, pigs=NEW):
        self.pick_up()
        self.roll(pigs)
        self.wait()

    def land_under_hand(self, stay):
        self.pick_up()
        self.wait(1)
        self.reach(185, 68, 0.2)
        self.pigs = NEW
        self.wait(stay)
        self.withdraw()

    def seen(self):
        for pig in (*self.spares, *self.pigs):
            x, y, half = pig.x + self.shift[0], pig.y + self.shift[1], LENGTH / 2
            covered = self.hand and not self.palm_up and self._under_hand(pig)
            if 0 < x < SIZE[0] and 0 < y < SIZE[1] and not covered and self.light > 0.1:
                yield Box(x - half, y - half, x + half, y + half), pig.pose

    def _under_hand(self, pig):
        across, down = pig.x - self.hand[0], pig.y - self.hand[1]
        return np.hypot(across, down) < 46 or (abs(across) < 28 and down > 0)

    def find(self, picture, pig_size=None, trusted=()):
        self.looks += 1
        boxes = [box for box, _ in self.seen()]
        if self.heaped:
            return boxes[:1] if len(trusted) < 2 else boxes
        if self.misses and len(boxes) == 2 and self.pigs == NEW:
            self.misses -= 1
            return boxes[:1]
        return boxes

    def read_at(self, picture, boxes, camera=None, mirrored=None):
        found = [(b, pose) for b, pose in self.seen() if any(b.iou(box) > 0.3 for box in boxes)]
        if found and self.misreads and (wrong := self.misreads.pop(0)):
            found[0] = found[0][0], wrong
        pigs = tuple(Pig(pose, 0.99, box, {pose: 0.99}) for box, pose in sorted(found))
        contact = Contact.STACKED if self.heaped else Contact.APART
        return Reading(pigs, contact if len(pigs) == 2 else None)

    def story(self):
        """The names of the events so far, to the end of the video."""
        self.events += self.watcher.finish()
        return " ".join(type(event).__name__ for event in self.events)

    def of(self, kind):
        self.events += self.watcher.finish()
        return [event for event in self.events if isinstance(event, kind)]
