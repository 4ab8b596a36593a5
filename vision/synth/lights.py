"""The light in the room."""

from dataclasses import dataclass

import numpy as np

from vision.common.arrays import Floats


@dataclass(frozen=True, eq=False)
class Lamp:
    direction: Floats
    """A unit vector towards the lamp."""
    colour: Floats
    softness: float
    """How far a shadow's edge spreads, in pig lengths."""


@dataclass(frozen=True, eq=False)
class Lights:
    lamps: tuple[Lamp, ...]
    ambient: Floats

    @classmethod
    def random(cls, rng: np.random.Generator, flash_from: Floats | None = None) -> "Lights":
        """From a bare bulb to an overcast window. A flash, if placed, is sometimes on."""
        ambient = 0.04 + 0.7 * rng.random() ** 1.6
        shares = rng.dirichlet([3, 1, 0.7][: rng.choice([1, 2, 3], p=[0.5, 0.4, 0.1])])
        lamps = []
        for share in shares:
            around, up = rng.uniform(0, 2 * np.pi), np.radians(rng.uniform(18, 88))
            direction = np.array([np.cos(around), np.sin(around), np.tan(up)])
            if flash_from is not None and rng.random() < 0.1:
                direction = flash_from / np.linalg.norm(flash_from) + rng.normal(0, 0.08, 3)
                direction[2] = max(direction[2], 0.25)
            direction /= np.linalg.norm(direction)
            power = share * (1.1 - ambient) / (0.35 + 0.65 * direction[2])
            softness = float(np.exp(rng.uniform(np.log(0.008), np.log(0.2))))
            lamps.append(Lamp(direction, _tint(rng) * power, softness))
        return cls(tuple(lamps), _tint(rng) * ambient)


def _tint(rng: np.random.Generator) -> Floats:
    warmth, green = rng.normal(0.03, 0.14), rng.normal(0, 0.04)
    return np.asarray(np.exp([warmth, green, -1.3 * warmth]))
