"""Living-room troubles, laid over any film at random times and strengths. Its truth still holds."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum

import cv2
import numpy as np

from vision.cameras.frame import Frame
from vision.common.arrays import Floats, Pixels

Rng = np.random.Generator
Effect = Callable[[Pixels, float], cv2.typing.MatLike]
"""Of a picture at a time."""
WIDENED = 1.4
"""A film with a screen beside the table is this much wider."""


class Nuisance(StrEnum):
    FLICKER = "flicker"
    FEW_FRAMES = "few frames"
    KNOCK = "knocks"
    LAMP = "a lamp that blinks"
    TELEVISION = "a television"
    SHADOW = "passing shadows"
    WOBBLE = "a wobbling lid"
    FOCUS = "a hunting focus"
    OWN_SCREEN = "the game's own screen"
    EXPOSURE = "jumps of exposure"
    GLASS = "a glass table"
    FRAMING = "automatic framing"
    COVER = "something in the way"
    GLARE = "glare"
    TORN = "torn frames"

    @property
    def widens(self) -> bool:
        return self in (Nuisance.TELEVISION, Nuisance.OWN_SCREEN)


def troubled(frames: Iterable[Frame], nuisance: Nuisance, rng: Rng) -> Iterator[Frame]:
    """There is a frame for each that is given, so a slow camera repeats its pictures."""
    effect = _EFFECTS[nuisance](rng)
    for frame in frames:
        yield Frame(frame.time, np.asarray(effect(frame.bgr, frame.time), np.uint8))


def _now_and_then(rng: Rng) -> Callable[[float], tuple[float, Floats]]:
    """For a time: the seconds since the trouble last struck, and its four dice, from 0 to 1."""
    strikes = np.cumsum(rng.uniform(3, 11, 1000))
    dice = rng.random((len(strikes), 4))

    def last(time: float) -> tuple[float, Floats]:
        number = int(np.searchsorted(strikes, time)) - 1
        return (time - strikes[number] if number >= 0 else 1e3), dice[number]

    return last


def _lit(picture: Pixels, gain: Floats | float) -> Floats:
    return np.asarray(np.minimum(picture * np.float32(gain), 255))


def _moved(picture: Pixels, down: float, zoom: float = 1.0) -> cv2.typing.MatLike:
    height, width = picture.shape[:2]
    move = np.asarray(cv2.getRotationMatrix2D((width / 2, height / 2), 0, zoom))
    move[1, 2] += down * height
    return cv2.warpAffine(picture, move, (width, height), borderMode=cv2.BORDER_REPLICATE)


def _flicker(rng: Rng) -> Effect:
    depth, bands, hertz = rng.uniform(0.05, 0.2), rng.uniform(1.5, 5), rng.uniform(-6, 6)

    def effect(picture: Pixels, time: float) -> Floats:
        rows = np.linspace(0, bands, len(picture))[:, None, None]
        return _lit(picture, 1 - depth + depth * np.sin(2 * np.pi * (rows - hertz * time)))

    return effect


def _few_frames(rng: Rng) -> Effect:
    rate, light = rng.uniform(5, 10), rng.uniform(0.5, 0.9) * np.array([0.65, 0.85, 1])
    exposed: list[Pixels] = []
    shown: dict[int, Floats] = {}

    def effect(picture: Pixels, time: float) -> Floats:
        exposed.append(picture)
        if (number := int(time * rate)) not in shown:
            shown.clear()
            shown[number] = _lit(np.mean(exposed, axis=0, dtype=np.float32), light)
            exposed.clear()
        return shown[number]

    return effect


def _shaking(rng: Rng, most: float, stays: bool) -> Effect:
    last, rests = _now_and_then(rng), [0.0, 0.0]

    def effect(picture: Pixels, time: float) -> cv2.typing.MatLike:
        ago, dice = last(time)
        size = most * (2 * dice[0] - 1) * (time > ago)
        if stays and size != rests[1]:
            rests[:] = rests[1], size
        views = (
            _moved(picture, np.interp(t, (0, 0.15), rests) + ring * (0.3 if stays else 1))
            for t in (ago, max(ago - 0.03, 0))
            for ring in [size * np.exp(-3 * t) * np.sin((25 + 20 * dice[1]) * t)]
        )
        return cv2.addWeighted(next(views), 0.5, next(views), 0.5, 0)

    return effect


def _for_a_moment(change: Callable[[Pixels, float, float], cv2.typing.MatLike]) -> "_Maker":
    """`change` is given how far the moment has gone, and a strength, both from 0 to 1."""

    def make(rng: Rng) -> Effect:
        last = _now_and_then(rng)

        def effect(picture: Pixels, time: float) -> cv2.typing.MatLike:
            ago, dice = last(time)
            share = ago / (0.3 + 1.1 * dice[0])
            return change(picture, share, dice[1]) if share < 1 else picture

        return effect

    return make


def _shadow(picture: Pixels, share: float, strength: float) -> Floats:
    down, across = np.ogrid[: len(picture), : picture.shape[1]]
    inside = np.abs((across + down / 2) / picture.shape[1] - 2 * share + 0.3) < 0.25
    return _lit(picture, 1 - (0.3 + 0.35 * strength) * inside[..., None])


def _cover(picture: Pixels, share: float, strength: float) -> Pixels:
    picture, reach = picture.copy(), (0.4 + 0.5 * strength) * min(1, 4 * share, 4 - 4 * share)
    picture[:, : round(reach * picture.shape[1])] = 60 + 90 * strength, 110, 190 - 120 * strength
    return picture


def _framing(rng: Rng) -> Effect:
    last, zooms = _now_and_then(rng), [1.0, 1.0]

    def effect(picture: Pixels, time: float) -> cv2.typing.MatLike:
        ago, dice = last(time)
        if time > ago and (zoom := 1 + 0.2 * dice[0]) != zooms[1]:
            zooms[:] = zooms[1], zoom
        return _moved(picture, 0, float(np.interp(ago, (0, max(dice[1] - 0.3, 1e-3)), zooms)))

    return effect


def _beside(picture: Pixels, screen: cv2.typing.MatLike) -> Pixels:
    height, width = picture.shape[:2]
    wall = np.full((height, 2 * round((WIDENED - 1) * width / 2), 3), 50, np.uint8)
    across = wall.shape[1] - 10
    down = across * height // width
    wall[10 : 10 + down, 5:-5] = cv2.resize(screen, (across, down), interpolation=cv2.INTER_AREA)
    return np.hstack([picture, wall])


def _television(rng: Rng) -> Effect:
    scenes, speed = rng.integers(0, 255, (7, 9, 16, 3), np.uint8), rng.uniform(20, 150)

    def effect(picture: Pixels, time: float) -> Pixels:
        scene = cv2.resize(scenes[int(time / 3) % len(scenes)], (320, 180))
        return _beside(picture, np.roll(scene, round(speed * time), axis=1))

    return effect


def _own_screen(rng: Rng) -> Effect:
    delay = rng.uniform(0.1, 0.8)
    recent: deque[tuple[float, Pixels]] = deque()

    def effect(picture: Pixels, time: float) -> Pixels:
        recent.append((time, picture))
        while recent[0][0] < time - delay:
            recent.popleft()
        return _beside(picture, recent[0][1])

    return effect


def _glass(rng: Rng) -> Effect:
    strength, down = rng.uniform(0.08, 0.3), rng.uniform(0.03, 0.1)
    return lambda picture, _: cv2.addWeighted(
        picture, 1 - strength, cv2.max(picture, _moved(picture, down)), strength, 0
    )


def _glare(rng: Rng) -> Effect:
    spot = np.zeros((18, 32), np.float32)
    spot[rng.integers(4, 14), rng.integers(6, 26)] = 1
    spot = np.asarray(cv2.GaussianBlur(spot, (0, 0), rng.uniform(3, 6)))
    spot *= rng.uniform(0.4, 0.75) / spot.max()
    return lambda picture, _: (
        255 - (255 - picture) * (1 - cv2.resize(spot, picture.shape[1::-1])[..., None])
    )


def _torn(rng: Rng) -> Effect:
    last = _now_and_then(rng)
    return lambda picture, time: np.roll(picture, picture.shape[1] // 5 * (last(time)[0] < 0.1), 1)


_Maker = Callable[[Rng], Effect]
_EFFECTS: dict[Nuisance, _Maker] = {
    Nuisance.FLICKER: _flicker,
    Nuisance.FEW_FRAMES: _few_frames,
    Nuisance.KNOCK: lambda rng: _shaking(rng, 0.09, stays=True),
    Nuisance.WOBBLE: lambda rng: _shaking(rng, 0.035, stays=False),
    Nuisance.LAMP: _for_a_moment(lambda picture, _, depth: _lit(picture, 0.03 + 0.3 * depth)),
    Nuisance.EXPOSURE: _for_a_moment(
        lambda picture, share, depth: _lit(picture, (1.1 + 0.12 * depth) ** int(4 - 3 * share))
    ),
    Nuisance.FOCUS: _for_a_moment(
        lambda picture, share, depth: cv2.GaussianBlur(
            picture, (0, 0), 0.3 + (2 + 3 * depth) * np.sin(np.pi * share)
        )
    ),
    Nuisance.SHADOW: _for_a_moment(_shadow),
    Nuisance.COVER: _for_a_moment(_cover),
    Nuisance.FRAMING: _framing,
    Nuisance.TELEVISION: _television,
    Nuisance.OWN_SCREEN: _own_screen,
    Nuisance.GLASS: _glass,
    Nuisance.GLARE: _glare,
    Nuisance.TORN: _torn,
}
