"""Frames made as they are asked for, with the truth beside them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from vision.arrays import Pixels
from vision.cameras.frame import Frame
from vision.synth.film.director import Director
from vision.synth.film.lens import Flaws, Lens
from vision.synth.film.moments import DISTRACTIONS, MISTHROWS, THROWS, Act, Case, Moment
from vision.synth.film.stage import OVERSCAN, Scenery, Seen, Stage

Shot = tuple[Pixels, Sequence[Seen], Moment]


@dataclass
class Film:
    """It can be watched once. `seen` is of the latest frame, and `acts` is complete at the end."""

    shots: Iterable[Shot]
    acts: list[Act]
    lens: Lens
    fps: float
    seen: Sequence[Seen] = field(default=(), init=False)

    def __iter__(self) -> Iterator[Frame]:
        for number, shot in enumerate(self.shots):
            pixels, self.seen = self.lens.shoot(number / self.fps, *shot)
            yield Frame(number / self.fps, pixels)


def rendered_game(
    seed: int,
    cases: Sequence[Case],
    *,
    size: tuple[int, int] = (768, 432),
    fps: float = 15,
    hand_held: bool = False,
) -> Film:
    """The cases in order, on a table, in a light and from an angle that the seed chooses."""
    rng = np.random.default_rng([seed, 5])
    scenery = Scenery.random(rng, size)
    stage = Stage(scenery, rng, fps, margin=round(OVERSCAN * size[0]))
    director = Director(scenery, rng, fps)
    flaws = Flaws(0.015 * hand_held, rng.uniform(2, 7), rng.uniform(0, 0.02))

    def moments() -> Iterator[Moment]:
        yield from director.wait(0.6)
        for case in cases:
            yield from director.play(case)

    shots = ((*stage.draw(moment), moment) for moment in moments())
    return Film(shots, director.acts, Lens(size, flaws, rng), fps)


def any_cases(seed: int, throws: int) -> list[Case]:
    """So many throws of every kind, with something that must not count after every other one."""
    rng = np.random.default_rng([seed, 6])
    others = DISTRACTIONS + MISTHROWS
    cases: list[Case] = []
    for number in range(throws):
        cases.append(THROWS[(seed * throws + number) % len(THROWS)])
        if rng.random() < 0.5:
            cases.append(others[rng.integers(len(others))])
    return cases
