"""A studio with every colour of pig, on tables that hide them, with real hands about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.common.arrays import Floats, Mask, Pixels
from vision.reading import Pose
from vision.synth.camera import Camera
from vision.synth.layout import Layout
from vision.synth.mesh import Body
from vision.synth.paint import from_hsv
from vision.synth.pig import ToyPig
from vision.synth.studio import Rng, Shot, Studio, log_uniform
from vision.synth.tables import Tabletop


@dataclass(frozen=True)
class LivingRoom(Studio):
    """Each field is a share of the pictures."""

    coloured: float = 0.2
    dull: float = 0.3
    camouflaged: float = 0.3

    def pair(self, rng: Rng, poses: Sequence[Pose | None] = (None, None)) -> tuple[ToyPig, ToyPig]:
        first, second = super().pair(rng, poses)
        pick = rng.random()
        if pick < self.coloured:
            skin = from_hsv(rng.random(), rng.uniform(0.25, 0.95), rng.uniform(0.45, 1))
        elif pick < self.coloured + self.dull:
            # Grey, mauve, tan and brown: as old pigs look, and new ones in poor light.
            skin = from_hsv(rng.normal(0.03, 0.045), rng.uniform(0.05, 0.65), rng.uniform(0.4, 0.8))
        else:
            return first, second
        return first.painted(skin), second.painted(skin)

    def table(self, rng: Rng, pixels_per_length: float, texture_size: int = 256) -> Tabletop:
        table, textures = (
            super().table(rng, pixels_per_length, texture_size),
            self.backdrops.textures,
        )
        if textures and rng.random() < 0.3:
            return replace(table, texture=textures[rng.integers(len(textures))])
        return table

    def shoot(
        self, rng: Rng, lying: Layout, camera: Camera, table: Tabletop, clutter: Sequence[Body] = ()
    ) -> Shot:
        if lying.pigs and rng.random() < self.camouflaged:
            table = replace(table, texture=_tinted(rng, table.texture, lying.pigs[0].paint.skin))
        return super().shoot(rng, lying, camera, table, clutter)

    def lay_hand(
        self, rng: Rng, pixels: Pixels, at: Floats, pig_length: float, where: Mask | bool = True
    ) -> None:
        """A real hand of any skin tone, about as large as it would be beside such pigs."""
        hand = self.backdrops.hands[rng.integers(len(self.backdrops.hands))]
        tone = rng.uniform(0.35, 1.15) ** np.array([1, 1.15, 1.25, 0])
        toned = np.asarray(cv2.transform(hand, np.diag(tone)), np.uint8)
        self.lay(rng, pixels, toned, at, pig_length * log_uniform(rng, 1.5, 10), where)


def _tinted(rng: Rng, texture: Pixels, skin: Floats) -> Pixels:
    """Of nearly the pig's colour, and more often lighter than the pig than darker."""
    wanted = np.sqrt(skin) * 255 * np.exp(rng.normal(0.08, 0.16) + rng.normal(0, 0.06, 3))
    gain = np.minimum(wanted, 240) / (np.array(cv2.mean(texture)[:3]) + 1)
    return np.asarray(cv2.transform(texture, np.diag(gain)), np.uint8)
