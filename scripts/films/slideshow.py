"""Films made from photos of throws, so that the watcher meets real pigs and edited video."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from films.film import Film, Shot
from films.layers import Layer
from films.lens import Flaws, Lens
from films.moments import Act, Case, Moment
from vision.common.arrays import Floats, Pixels
from vision.datasets import Example
from vision.datasets.loading import open_dataset
from vision.pictures import Picture
from vision.reading import Box, Contact, Pose

_HOLD = 1.3
_SKIN = (135, 165, 215)


class Seen(NamedTuple):
    box: Box
    pose: Pose | None


@dataclass(frozen=True, eq=False)
class Still:
    """A photo of two pigs, in OpenCV's colour order."""

    bgr: Pixels
    pigs: tuple[Seen, ...]
    contact: Contact | None

    @classmethod
    def all_in(cls, dataset: Path) -> list["Still"]:
        """A dataset's photos of two pigs with boxes."""
        with open_dataset(dataset) as opened:
            return [
                cls._of(example)
                for example in opened.examples
                if len(example.pigs) == 2 and all(pig.box for pig in example.pigs)
            ]

    @classmethod
    def _of(cls, example: Example) -> "Still":
        picture = Picture.open(example.path)
        rgb = picture.fitted(1280)
        scale = rgb.shape[1] / picture.size[0]
        pigs = tuple(Seen(pig.box.scaled(scale), pig.pose) for pig in example.pigs if pig.box)
        return cls(rgb[..., ::-1].copy(), pigs, example.contact)

    def framed(self, size: tuple[int, int], share: float) -> "Still":
        """In the middle of a frame, filling `share` of it, with its edges smeared outwards."""
        rows, columns = self.bgr.shape[:2]
        scale = share * min(size[0] / columns, size[1] / rows)
        small = cv2.resize(self.bgr, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        small = small[: size[1], : size[0]]
        spare = np.subtract(size, small.shape[1::-1])
        (x, y), (right, below) = (spare // 2).tolist(), (spare - spare // 2).tolist()
        bgr = cv2.copyMakeBorder(small, y, below, x, right, cv2.BORDER_REPLICATE)
        pigs = tuple(
            Seen(Box(*np.add(box.scaled(scale), (x, y, x, y)).tolist()), pose)
            for box, pose in self.pigs
        )
        return Still(np.asarray(bgr, np.uint8), pigs, self.contact)

    def from_afar(self, size: tuple[int, int], length: float) -> "Still":
        """With its pigs `length` pixels long, in the middle of a frame."""
        scale = length / float(np.mean([seen.box.side for seen in self.pigs]))
        small = cv2.resize(self.bgr, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        middle = np.mean([seen.box.centre for seen in self.pigs], axis=0) * scale
        x, y = np.rint(np.divide(size, 2) - middle).tolist()
        move = np.array([[1, 0, x], [0, 1, y]])
        bgr = cv2.warpAffine(small, move, size, borderMode=cv2.BORDER_REPLICATE)
        pigs = tuple(
            Seen(Box(*np.add(box.scaled(scale), (x, y, x, y)).tolist()), pose)
            for box, pose in self.pigs
        )
        return Still(np.asarray(cv2.GaussianBlur(bgr, (0, 0), 0.9), np.uint8), pigs, self.contact)

    def bare(self) -> Pixels:
        """With the pigs painted out."""
        small = cv2.resize(self.bgr, None, fx=1 / 6, fy=1 / 6, interpolation=cv2.INTER_AREA)
        holes = np.zeros(small.shape[:2], np.uint8)
        for box, _ in self.pigs:
            left, top, right, bottom = (round(edge / 6) for edge in box)
            cv2.rectangle(holes, (left - 2, top - 2), (right + 2, bottom + 2), (1,), -1)
        size = self.bgr.shape[1::-1]
        filled = cv2.resize(cv2.inpaint(small, holes, 3, cv2.INPAINT_TELEA), size)
        weight = cv2.resize(cv2.blur(holes.astype(np.float32), (3, 3)), size)
        return np.asarray(cv2.blendLinear(filled, self.bgr, weight, 1 - weight), np.uint8)


def slideshow(
    stills: Sequence[Still],
    transitions: Sequence[Case],
    *,
    seed: int = 0,
    flaws: Flaws = Flaws(0.012, 5, 0.02),  # noqa: B008 - it is frozen.
    fps: float = 15,
    disturbed: bool = True,
) -> Film:
    """Each photo but the first is a throw. If `disturbed`, hands, light or the camera follow most.

    The photos must be of one size: see `Still.framed`.
    """
    acts: list[Act] = []

    def shots() -> Iterator[Shot]:
        count = 0
        for number, still in enumerate(stills):
            held: list[Shot] = [(still.bgr, Moment())] * round(_HOLD * fps)
            if number:
                case = transitions[(number + number // 5 + seed) % len(transitions)]
                between = _transition(case, stills[number - 1], still, fps)
                times = np.cumsum([count, len(between), len(held)]) / fps
                poses = tuple(pose for _, pose in still.pigs)
                acts.append(
                    Act(case, times[0] - 0.5, times[2] - 0.5, poses, still.contact, times[1])
                )
                held = between + held
            if disturbed and number % 5:
                case, interlude = _INTERLUDES[number % 5 - 1]
                extra = interlude(still, fps)
                start = (count + len(held)) / fps - 0.5
                held += extra + held[-round(0.8 * fps) :]
                acts.append(Act(case, start, (count + len(held)) / fps - 0.5))
            count += len(held)
            yield from held

    height, width = stills[0].bgr.shape[:2]
    return Film(shots(), acts, Lens((width, height), flaws, np.random.default_rng(seed)), fps)


def _transition(case: Case, old: Still, new: Still, fps: float) -> list[Shot]:
    if case is Case.BLANK:
        return [(np.full_like(old.bgr, 128), Moment())] * round(0.6 * fps)
    if case is Case.SLIDE:
        table = new.bare()
        return [(table, Moment())] * round(0.5 * fps) + _sliding(new, table, fps)
    return []


def _sliding(still: Still, table: Pixels, fps: float) -> list[Shot]:
    """The pigs, cut out roughly, spin in from the left."""
    cut_outs = []
    for box, _ in still.pigs:
        left, top, right, bottom = (max(0, round(edge)) for edge in box)
        crop, under = still.bgr[top:bottom, left:right], table[top:bottom, left:right]
        opacity = np.clip(cv2.absdiff(crop, under).max(axis=2) / 20 - 0.8, 0, 1)
        cut_outs.append((Layer.of(crop, opacity, (box.width / 2, box.height / 2)), box.centre))
    shots: list[Shot] = []
    for share in _shares(0.5, fps):
        picture, to_go = table.copy(), (1 - share) ** 2
        for number, (layer, (x, y)) in enumerate(cut_outs):
            layer.draw(picture, (x - to_go * table.shape[1], y), turn=to_go * (500 - 900 * number))
        shots.append((picture, Moment()))
    return shots


def _hand_over(still: Still, fps: float) -> list[Shot]:
    height, width = still.bgr.shape[:2]
    reach = round(min(1.6 * still.pigs[0].box.side, 0.3 * width))
    shots: list[Shot] = []
    for share in _shares(0.9, fps):
        picture, x = still.bgr.copy(), round(share * (width + 2 * reach)) - reach
        cv2.ellipse(picture, (x, height * 2 // 3), (reach, height * 2 // 3), 0, 0, 360, _SKIN, -1)
        shots.append((picture, Moment()))
    return shots


def _dimming(still: Still, fps: float) -> list[Shot]:
    levels = [1 - 0.55 * min(1, 3 * np.sin(np.pi * share)) for share in _shares(0.9, fps)]
    return [(still.bgr, Moment(light=(level * 0.9, level, level))) for level in levels]


def _swooping(still: Still, fps: float) -> list[Shot]:
    middle = np.mean([seen.box.centre for seen in still.pigs], axis=0).tolist()
    moves = [
        np.asarray(cv2.getRotationMatrix2D(middle, 25 * s, 1 + 0.6 * s), np.float64)
        for s in _there_and_back(fps)
    ]
    return _moving_camera(still, moves)


def _looking_away(still: Still, fps: float) -> list[Shot]:
    width = still.bgr.shape[1]
    moves = [np.array([[1, 0, 0.8 * width * share], [0, 1, 0]]) for share in _there_and_back(fps)]
    return _moving_camera(still, moves)


def _there_and_back(fps: float) -> list[float]:
    there = [share * share * (3 - 2 * share) for share in _shares(0.5, fps)]
    return there + [1.0] * round(0.8 * fps) + there[::-1]


def _moving_camera(still: Still, moves: Sequence[Floats]) -> list[Shot]:
    """Beyond the photo the table goes on, bare. A fast move blurs the frame."""
    size, table = still.bgr.shape[1::-1], still.bare()
    shots: list[Shot] = []
    for move, last in zip(moves, [np.eye(3)[:2], *moves], strict=False):
        picture = cv2.warpAffine(table, move, size, borderMode=cv2.BORDER_REFLECT)
        cv2.warpAffine(still.bgr, move, size, picture, borderMode=cv2.BORDER_TRANSPARENT)
        blur = 1 + int(np.abs((move - last)[:, 2]).max() / 4)
        shots.append((np.asarray(cv2.blur(picture, (blur, 1)), np.uint8), Moment()))
    return shots


_INTERLUDES = (
    (Case.PASS_OVER, _hand_over),
    (Case.LIGHT, _dimming),
    (Case.SWOOP, _swooping),
    (Case.LOOK_AWAY, _looking_away),
)


def _shares(seconds: float, fps: float) -> list[float]:
    count = round(seconds * fps)
    return [number / (count + 1) for number in range(1, count + 1)]
