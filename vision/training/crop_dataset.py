"""Crops for the classifier to learn from: rendered, real, and of things that are no pig."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from vision.common.arrays import Floats, Mask, Pixels
from vision.networks.crops import BEYOND, CROP, MARGIN, WIDE, Square
from vision.networks.heads import IN_A_MIRROR, MASK, MIRRORED_SHARE, NO_PIG
from vision.reading import Box
from vision.reading.anatomy import LANDMARKS, OPPOSITES, turn_matrix
from vision.synth.lettering import scribble
from vision.synth.sensor import degrade
from vision.synth.studio import Rng, log_uniform
from vision.synth.webcam import through_webcam, turn_hue, with_noise
from vision.training.scenes import Scene, Source, Sources, Subject

UNKNOWN = -100
"""PyTorch's label for what the loss should pass over."""
SHARES = {"lone": 0.25, "overhead": 0.34, "pairs": 0.33, "decoys": 0.08}
_STAY = np.zeros(2)
_CROP_POINTS = np.dstack(np.meshgrid(*[np.arange(CROP) + 0.5] * 2)) / CROP


@dataclass(frozen=True, eq=False)
class Crop:
    """The fields from `solid` to `masks` are known for rendered pigs only."""

    pixels: Pixels
    kind: int = NO_PIG
    cue: int = UNKNOWN
    known: Floats = field(default_factory=lambda: np.zeros((MASK, MASK)))
    """Where a pig that has been read already covers the crop. The answer is about another."""
    solid: bool = False
    up: Floats = field(default_factory=lambda: np.zeros(3))
    axes: Floats = field(default_factory=lambda: np.zeros((3, 3)))
    landmarks: Floats = field(default_factory=lambda: np.zeros((len(LANDMARKS), 2)))
    masks: Floats = field(default_factory=lambda: np.zeros((2, MASK, MASK)))
    echo: bool = False
    """Whether `known` is to be whatever the classifier itself draws, as real pigs have no masks."""
    mirrored: bool = False
    own: bool = False
    """Whether it is of a photo, or is rendered to look like one."""

    def in_a_mirror(self) -> "Crop":
        """Labelled as it then appears, so that nothing but `mirrored` hangs on telling which."""
        across, sideways = np.array([-1, 1, 1]), np.array([1, -1, 1])
        return replace(
            self,
            pixels=self.pixels[:, ::-1],
            kind=UNKNOWN if self.kind == UNKNOWN else IN_A_MIRROR[self.kind],
            known=self.known[:, ::-1],
            up=self.up * across,
            axes=across[:, None] * self.axes * sideways,
            landmarks=self.landmarks[OPPOSITES] * (-1, 1) + (1, 0),
            masks=self.masks[..., ::-1],
            mirrored=not self.mirrored,
        )


class CropDataset:
    def __init__(
        self,
        sources: Sources,
        photos: Sequence[Scene],
        real_share: float,
        mirrors: bool = True,
        shares: Mapping[str, float] = SHARES,
    ) -> None:
        """`shares` are those of the `sources`. A classifier of format 3 cannot learn `mirrors`."""
        self._shares = shares
        self._sources, self._mirrored = sources, MIRRORED_SHARE * mirrors
        self._photos, self._real_share = photos, real_share if photos else 0
        # Rare poses come up as often as common ones.
        kinds = [tuple(subject.kind for subject in scene.subjects) for scene in photos]
        counts = Counter(kinds)
        rarity = np.array([1 / counts[kind] for kind in kinds])
        self._odds = rarity / rarity.sum()

    def draw(self, rng: Rng) -> Crop:
        if rng.random() < self._real_share:
            crop = replace(self._real(rng), own=True)
        else:
            kind = list(self._shares)[rng.choice(len(self._shares), p=list(self._shares.values()))]
            crop = replace(self._rendered(rng, kind), own=kind not in SHARES)
        return crop.in_a_mirror() if rng.random() < self._mirrored else crop

    def _real(self, rng: Rng) -> Crop:
        scene = self._photos[rng.choice(len(self._photos), p=self._odds)]
        if not scene.subjects or rng.random() < 0.1:
            return _beside_the_pigs(rng, scene)
        if len(scene.subjects) == 1 and rng.random() < 0.15:
            square = _widened(rng, Square.round(scene.subjects[0].box), 0.6)
            return Crop(_photograph(rng, scene, square), echo=True)
        return _pig(rng, scene, scene.subjects[rng.integers(len(scene.subjects))])

    def _rendered(self, rng: Rng, kind: str) -> Crop:
        if kind == "decoys":
            return self._decoy(rng)
        scene, pick = self._sources[kind].draw(rng), rng.random()
        subject, *others = (scene.subjects[k] for k in rng.permutation(len(scene.subjects)))
        if others and subject.shown < 0.07:
            subject, others = others[0], [subject]
        if pick < 0.02:
            return _part(rng, scene, subject)
        if others:
            return _one_of_two(rng, scene, subject, others[0])
        return _no_other(rng, scene, subject) if pick < 0.1 else _pig(rng, scene, subject)

    def _decoy(self, rng: Rng) -> Crop:
        """Taking a thing for one pig must not lead to finding a second under it."""
        crop = _decoy(rng, self._sources["decoys"].draw(rng))
        if rng.random() < 0.85:
            return crop
        [mistaken] = self._sources["lone"].draw(rng).subjects
        return replace(crop, known=_roughly(rng, Square.round(mistaken.box), mistaken))


def lone_crop(source: Source, rng: Rng) -> Crop:
    """A pig as training shows it, for measuring."""
    scene = source.draw(rng)
    return _pig(rng, scene, scene.subjects[0])


def _one_of_two(rng: Rng, scene: Scene, subject: Subject, other: Subject) -> Crop:
    """Where one square holds both, the pig in front is meant unless it is known already."""
    shared, behind = subject.box.iou(other.box), subject.shown < other.shown
    hidden = behind and (shared > 0.45 or subject.shown < 0.4)
    told = rng.random() < (0.45 if behind else 0.3) or hidden
    near = subject.box.distance(other.box) < 0.9 * other.box.side
    if told and near and rng.random() < 0.3:
        # The look for a hidden partner, which knows only where the other pig is.
        wide = _widened(rng, Square.round(other.box, rng.normal(0, 0.1)), 1)
        return _labelled(rng, scene, subject, other, wide)
    pull = rng.random() * (shared > 0.25 and rng.random() < 0.35)
    pull *= 1 if told else 0 if behind else 0.5
    drift = pull * np.subtract(other.box.centre, subject.box.centre)
    return _pig(rng, scene, subject, other if told else None, drift)


def _no_other(rng: Rng, scene: Scene, subject: Subject) -> Crop:
    """A lone pig that is known already."""
    x, y = subject.box.centre + rng.normal(0, 0.12, 2) * subject.box.side * rng.random()
    square = _widened(rng, Square.round(subject.box, rng.normal(0, 0.1))._replace(x=x, y=y), 0.6)
    return Crop(_photograph(rng, scene, square), known=_roughly(rng, square, subject))


def _widened(rng: Rng, square: Square, share: float) -> Square:
    return square.widened(WIDE * rng.uniform(0.9, 1.1)) if rng.random() < share else square


def _roughly(rng: Rng, square: Square, subject: Subject | None) -> Floats:
    """A pig's shape as the classifier would have drawn it."""
    if not (subject and subject.solid):
        return np.zeros((MASK, MASK))
    off = rng.normal(0, 0.04 if rng.random() < 0.25 else 0.015, 4)
    x, y, side, roll = square + off * (square.side, square.side, 2 * square.side, 4)
    mask = Square(x, y, side, roll).cut(subject.solid.mask, MASK, (0,)) / 255
    return np.asarray(cv2.GaussianBlur(mask, (0, 0), rng.uniform(0.5, 1.6)), float)


def _pig(
    rng: Rng, scene: Scene, subject: Subject, read: Subject | None = None, drift: Floats = _STAY
) -> Crop:
    roll = rng.uniform(0, 2 * np.pi) if scene.steep else rng.normal(0, 0.25 if scene.real else 0.1)
    solid, square = subject.solid, Square.round(subject.box, roll)
    if solid:
        turned = square.from_picture(solid.outline)
        low, high = turned.min(axis=0), turned.max(axis=0)
        side = float((high - low).max()) * square.side * MARGIN
        x, y = square.to_picture((low + high) / 2) + drift
        square = Square(x, y, side, roll)
    # As far off as the detector's boxes are; less where that would leave two pigs in doubt.
    slip = 0.03 if subject.shown < 0.75 and not read else 0.08 if rng.random() < 0.2 else 0.035
    x, y, grow = rng.normal(0, slip, 3).clip(-0.15, 0.15) * (square.side, square.side, 1.8)
    square = Square(square.x + x, square.y + y, square.side * np.exp(grow), roll)
    return _labelled(rng, scene, subject, read, square)


def _labelled(
    rng: Rng, scene: Scene, subject: Subject, read: Subject | None, square: Square
) -> Crop:
    pixels, solid = _photograph(rng, scene, square), subject.solid
    cue = UNKNOWN if subject.cue is None else int(subject.cue)
    kind = UNKNOWN if subject.kind is None else subject.kind
    if not solid:
        return Crop(pixels, kind, cue)
    masks = np.zeros((2, MASK, MASK))
    for other in scene.subjects:
        if other.solid:
            masks[int(other is not subject)] = square.cut(other.solid.mask, MASK, (0,)) / 255
    back = turn_matrix((0, 0, -square.roll))
    landmarks = square.from_picture(solid.landmarks)
    shape = back @ solid.up, back @ solid.axes, landmarks, masks
    return Crop(pixels, kind, cue, _roughly(rng, square, read), True, *shape)


def _part(rng: Rng, scene: Scene, subject: Subject) -> Crop:
    """What the detector may box by mistake: part of a pig, or two pigs together."""
    box, edges = subject.box, np.array([other.box for other in scene.subjects])
    both = Box(*edges[:, :2].min(axis=0), *edges[:, 2:].max(axis=0))
    if both.side > 1.5 * max(other.box.side for other in scene.subjects):
        return Crop(_photograph(rng, scene, Square.round(both)))
    x, y = rng.uniform(box[:2], box[2:])
    return Crop(_photograph(rng, scene, Square(x, y, box.side * rng.uniform(0.3, 0.72))))


def _decoy(rng: Rng, scene: Scene) -> Crop:
    rows, columns = scene.pixels.shape[:2]

    def anywhere() -> Square:
        side = min(rows, columns, log_uniform(rng, *((22, 300) if scene.real else (85, 125))))
        x, y = rng.uniform((side / 2, side / 2), (columns - side / 2, rows - side / 2))
        return Square(x, y, side, rng.normal(0, 0.3))

    def stands_out(square: Square) -> float:
        ninths = square.cut(scene.pixels, 3).reshape(9, 3).astype(float)
        return float(np.abs(ninths[4] - np.median(ninths, axis=0)).sum())

    # The detector falls for blobs, so blobs are what the classifier must learn to turn down.
    square = max((anywhere() for _ in range(6 if scene.real else 1)), key=stands_out)
    return Crop(_photograph(rng, scene, square))


def _beside_the_pigs(rng: Rng, scene: Scene) -> Crop:
    rows, columns = scene.pixels.shape[:2]
    for _ in range(30):
        (x, y), half = rng.random(2) * (columns, rows), log_uniform(rng, 15, 110)
        box = Box(x - half, y - half, x + half, y + half)
        if all(box.intersection(s.box).area < 0.25 * s.box.area for s in scene.subjects):
            return Crop(_photograph(rng, scene, Square(x, y, 2 * half)))
    return _part(rng, scene, scene.subjects[0])


def _photograph(rng: Rng, scene: Scene, square: Square) -> Pixels:
    """The square as some camera would give it: coarse, noisy, captioned, cut by the frame."""
    # Contact turns on fine detail, so pairs are more often seen well.
    webcam = rng.random() < (0.3 if len(scene.subjects) > 1 else 0.58)
    coarse = webcam or rng.random() < 0.25
    size = int(log_uniform(rng, 35, 105) if coarse else rng.uniform(96, 128))
    if scene.quality:
        size = int(np.clip(square.side * scene.quality.scale * rng.uniform(0.9, 1.2), 24, 128))
    source, unpadded = scene.pixels, square
    if not scene.real:
        # A rendering's own edge would tell rendered from real.
        pad = int(square.side * 0.4)
        padded = cv2.copyMakeBorder(source, pad, pad, pad, pad, cv2.BORDER_REPLICATE)
        source = np.asarray(padded, np.uint8)
        square = square._replace(x=square.x + pad, y=square.y + pad)
    pixels = square.cut(source, size)
    if rng.random() < 0.05:
        scribble(pixels, rng, size * rng.uniform(0.08, 0.25))
    if rng.random() < (0.3 if scene.real and not scene.quality else 0.08):
        pixels = turn_hue(pixels, rng.uniform(0, 360), rng.uniform(0.6, 1.8))
    if scene.quality:
        pixels = with_noise(pixels, rng, scene.quality.noise)
    elif webcam:
        pixels = through_webcam(pixels, rng)
    else:
        pixels = degrade(pixels, rng, (0.5 if size < 60 else 0.9) * (0.8 if scene.real else 1))
    shrink = cv2.INTER_AREA if size > CROP else cv2.INTER_LINEAR
    pixels = np.asarray(cv2.resize(pixels, (CROP, CROP), interpolation=shrink), np.uint8)
    pick = rng.random()
    if pick < 0.06:
        np.rot90(pixels, int(rng.integers(4)))[: int(CROP * rng.uniform(0.28, 0.54))] = BEYOND
    elif pick < 0.17:
        for edge in rng.choice(4, rng.integers(1, 4), replace=False):
            np.rot90(pixels, edge)[: int(CROP * rng.triangular(0, 0.05, 0.3))] = BEYOND
    elif pick < 0.25 and scene.subjects:
        pixels[_outside_a_close_up(rng, scene, unpadded)] = BEYOND
    return pixels


def _outside_a_close_up(rng: Rng, scene: Scene, square: Square) -> Mask:
    """Where the crop would be beyond a picture that the pigs fill."""
    edges = np.array([subject.box for subject in scene.subjects])
    margins = rng.uniform(-0.04, 0.12, (2, 2)) * scene.subjects[0].box.side
    points = square.to_picture(_CROP_POINTS)
    low, high = edges[:, :2].min(axis=0) - margins[0], edges[:, 2:].max(axis=0) + margins[1]
    return np.asarray(((points < low) | (points > high)).any(axis=-1))
