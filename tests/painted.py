"""Pictures with a patch of colour for each pig, and a reader that knows the poses by colour."""

import sys
from unittest.mock import patch

import cv2
import numpy as np
from PIL import Image, ImageDraw

from vision.pictures import Picture
from vision.reading import Box, Contact, Pig, Pose, Reading

COLOURS = {
    Pose.SIDE_DOT: (250, 30, 30),
    Pose.SIDE_NO_DOT: (30, 250, 30),
    Pose.RAZORBACK: (30, 30, 250),
    Pose.TROTTER: (250, 250, 30),
    Pose.SNOUTER: (250, 30, 250),
    Pose.LEANING_JOWLER: (30, 250, 250),
}
SIZE = 320, 240
LEFT, RIGHT, TOP = Box(40, 60, 100, 100), Box(200, 120, 260, 170), Box(120, 10, 170, 50)


def painting(*poses, boxes=(LEFT, RIGHT, TOP), size=SIZE):
    image = Image.new("RGB", size, (110, 110, 110))
    draw = ImageDraw.Draw(image)
    for pose, (left, top, right, bottom) in zip(poses, boxes, strict=False):
        # A triangle, so that a turned or mirrored one differs.
        corners = [(left, top), (right - 1, top), (left, bottom - 1)]
        draw.polygon(corners, COLOURS[Pose(pose)])
    return image


def paint(file, *poses, **options):
    file.parent.mkdir(parents=True, exist_ok=True)
    painting(*poses, **options).save(file, quality=95)
    return file


def scattered(number):
    """Two boxes that lie differently for each number up to 24."""
    row, column = divmod(number, 4)
    left, top = 110 + 50 * column, 2 + 39 * row
    return Box(5, 100, 50, 140), Box(left, top, left + 45, top + 40)


class ColourReader:
    def __init__(self, doubts=(), mistakes=None):
        self.doubts, self.mistakes = doubts, mistakes or {}

    def find(self, picture):
        return [pig.box for pig in self.read(picture).pigs]

    def read(self, picture, **_):
        pixels = picture.pixels()
        scale = picture.size[0] / pixels.shape[1]
        pigs = []
        for pose, colour in COLOURS.items():
            mask = cv2.inRange(pixels, np.subtract(colour, 70), np.add(colour, 70))
            read = self.mistakes.get(pose, pose)
            for x, y, width, height, area in cv2.connectedComponentsWithStats(mask)[2][1:].tolist():
                if area > 60:
                    box = Box(x, y, x + width, y + height).scaled(scale)
                    pigs.append(Pig(read, 0.6 if self.doubts else 0.99, box, {read: 0.99}))
        pigs = tuple(sorted(pigs, key=lambda pig: pig.box))
        if len(pigs) != 2:
            return Reading(pigs)
        return Reading(pigs, Contact.APART, gap=1.5, camera_angle=60.0, doubts=self.doubts)


def label(file, pigs, contact=Contact.APART, frame=None, picture=None):
    """Settles a photo, or a video's frame, as `swineherd label` does."""
    from scorer.photos.corrections import content_key, frame_key
    from scorer.photos.examples import ExampleOrigin, ExampleStore, Labels

    ExampleStore().save(
        picture or Picture.open(file),
        Labels(pigs=tuple(pigs), contact=contact),
        ExampleOrigin.REVIEW,
        key=frame_key(frame) if frame else content_key(file),
        note=file.name,
        file_size=None if frame else file.stat().st_size,
        frame=frame,
    )


def use_reader(monkeypatch, reader):
    monkeypatch.setattr("scorer.photos.scoring.load_reader", lambda *_: reader)


def swineherd(capsys, *arguments):
    """Runs a command as the shell would. Returns its exit status, output and errors."""

    from scorer.cli.app import main

    status = 0
    with patch.object(sys, "argv", ["swineherd", *map(str, arguments)]):
        try:
            main()
        except SystemExit as stop:
            status = stop.code
    if isinstance(status, str):
        print(status, file=sys.stderr)
        status = 1
    return status, *capsys.readouterr()
