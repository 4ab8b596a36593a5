"""A camera and a model that see what a test tells them to."""

import io
from collections import deque
from dataclasses import replace

import cv2
import numpy as np
from PIL import Image

from scorer.live.game import LoadedModel
from scorer.referee.sources.camera import CameraFeed
from scorer.rules import Throw
from vision.reading import Box, Contact, Pig, Pose, Reading
from vision.watching import events
from vision.watching.settings import Settings

BOXES = Box(40, 60, 100, 110), Box(200, 80, 260, 130)
SNOUTER = Throw("snouter", "side_dot")
TROTTER = Throw("trotter", "side_dot")
RAZORBACK = Throw("razorback", "side_dot")
PIG_OUT = Throw("side_no_dot", "side_dot")


def pixels(seed=0):
    """A red pig on the left and a blue one on the right. The seed makes pictures differ."""
    picture = np.full((180, 320, 3), 100 + seed % 100, np.uint8)
    for box, colour in zip(BOXES, [(255, 0, 0), (0, 0, 255)], strict=True):
        picture[int(box.top) : int(box.bottom), int(box.left) : int(box.right)] = colour
    return picture


def jpeg(seed=0):
    file = io.BytesIO()
    Image.fromarray(pixels(seed)).save(file, "JPEG")
    return file.getvalue()


def video(path, frames=20):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, (320, 180))
    for number in range(frames):
        writer.write(pixels(number))
    writer.release()
    return path


def reading(throw, doubts=(), second_choice=Pose.LEANING_JOWLER):
    first, second = throw.first or Pose.TROTTER, throw.second or Pose.SIDE_DOT
    pigs = (
        Pig(first, 0.7, BOXES[0], {second_choice: 0.29, first: 0.7}),
        Pig(second, 0.99, BOXES[1], {second: 0.99}),
    )
    near = throw.contact is not Contact.APART
    return Reading(pigs, throw.contact, 0.8 if near else 1.0, doubts=doubts)


class Hands:
    """Throws pigs at a table, as the watcher would report it."""

    def __init__(self, table):
        self.feed = CameraFeed(table, Watcher())
        self.feed.noticing_time = self.count = 0

    def tell(self, event):
        self.feed.tell(event)

    def begin(self):
        self.count += 1
        self.tell(events.Began(0, self.count))

    def land(self, throw, doubts=(), kind=events.Shown, mirrored=False, **more):
        self.count += 1
        seen = replace(reading(throw, doubts), mirrored=mirrored)
        self.tell(kind(0, self.count, seen, pixels(self.count), **more))

    def throw(self, throw, doubts=(), **more):
        """The pigs are picked up at once."""
        self.begin()
        self.land(throw, doubts, **more)
        self.land(throw, doubts, events.Final)

    def topple(self, throw):
        self.land(throw, kind=events.Amended)

    def lose_one(self):
        self.begin()
        replay = events.Replay(((0.0, jpeg(0)), (0.1, jpeg(50))))
        self.tell(events.Unread(0, self.count, events.Trouble.ONE_PIG, Reading(()), replay))


class Reader:
    def __init__(self):
        self.reading = reading(SNOUTER)

    def read(self, picture, camera=None, any_number=False):
        picture.pixels()
        return self.reading

    def find(self, picture, pig_size=None, trusted=()):
        return [pig.box for pig in self.reading.pigs]


class Watcher:
    def __init__(self):
        self.settings, self.paused = Settings(), False
        self.view = events.View(events.Phase.READY, size=(320, 180))
        self.frames, self.script = [], deque()

    def see(self, frame):
        self.frames.append(frame.time)
        return [self.script.popleft()] if self.script else []

    def interrupt(self):
        return []

    def finish(self):
        return []


def eyes():
    return LoadedModel(Reader(), Watcher)
