"""Frames made as they are asked for, with the truth beside them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from films.director import Director
from films.lens import EVENING, Flaws, Lens
from films.moments import DISTRACTIONS, MISTHROWS, THROWS, Act, Case, Moment
from films.stage import OVERSCAN, FilmStage, Scenery
from vision.cameras.frame import Frame
from vision.common.arrays import Pixels

Shot = tuple[Pixels, Moment]


@dataclass
class Film:
    """It can be watched once. `acts` is complete at the end."""

    shots: Iterable[Shot]
    acts: list[Act]
    lens: Lens
    fps: float

    def __iter__(self) -> Iterator[Frame]:
        for number, shot in enumerate(self.shots):
            yield Frame(number / self.fps, self.lens.shoot(number / self.fps, *shot))


def rendered_game(
    seed: int,
    cases: Sequence[Case],
    *,
    size: tuple[int, int] = (768, 432),
    fps: float = 15,
    seats: Sequence[float] = (0, 180),
    lowest_angle: float = 20,
    hand_held: bool = False,
    awkward: bool = False,
) -> Film:
    """The cases in order, on a table, in a light and from an angle that the seed chooses.

    An `awkward` game may have evening light, a camera that hunts, and a hand that rests in view.
    """
    rng = np.random.default_rng([seed, 5])
    scenery = Scenery.random(rng, size, seats, lowest_angle)
    stage = FilmStage(scenery, rng, fps, margin=round(OVERSCAN * size[0]))
    director = Director(scenery, rng, fps)
    flaws = Flaws(0.015 * hand_held, rng.uniform(2, 7), rng.uniform(0, 0.02))
    if awkward:
        light = EVENING if rng.random() < 0.25 else flaws.light
        flaws = replace(flaws, light=light, hunting=float(rng.choice([0, rng.random()])))
        if rng.random() < 0.3:
            director.rest_a_hand()

    def moments() -> Iterator[Moment]:
        yield from director.wait(0.6)
        for case, following in zip(cases, [*cases[1:], None], strict=True):
            yield from director.play(case)
            if case in THROWS and following in THROWS and rng.random() < 0.45:
                yield from director.pass_the_turn(tidy=rng.random() < 0.5)

    shots = ((stage.draw(moment), moment) for moment in moments())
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
