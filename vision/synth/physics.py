"""Pigs as MuJoCo bodies, for tumbling them and for letting them settle against each other."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from vision.common.arrays import Floats
from vision.reading import Contact
from vision.reading.anatomy import CENTRE, PARTS, sphere_points, turn_matrix
from vision.synth.layout import Layout, supported
from vision.synth.mould import Mould
from vision.synth.pig import ToyPig

GRAVITY = 390.0
"""In pig lengths a second squared, for a pig 25 mm long."""
STEP = 0.001


def _numbers(values: Floats) -> str:
    return " ".join(f"{value:.4f}" for value in np.ravel(values))


@lru_cache(maxsize=16)
def _model(moulds: tuple[Mould, ...]) -> mujoco.MjModel:
    ball = sphere_points(60)
    meshes, bodies = [], []
    for number, mould in enumerate(moulds):
        geoms = []
        for name, part in PARTS.items():
            turn = turn_matrix(part.turn)
            for link, ends in enumerate(pairwise(np.array(part.knots))):
                points = np.vstack([(ball * end[3:]) @ turn.T + end[:3] for end in ends])
                points[:, 2] = np.maximum(points[:, 2], 0)
                label = f"{number}_{name}_{link}"
                meshes.append(f'<mesh name="{label}" vertex="{_numbers(mould.shape(points))}"/>')
                geoms.append(f'<geom type="mesh" mesh="{label}"/>')
        mass = f'<inertial pos="{_numbers(CENTRE)}" mass="1" diaginertia="0.03 0.07 0.065"/>'
        bodies.append(f"<body><freejoint/>{mass}{''.join(geoms)}</body>")
    return mujoco.MjModel.from_xml_string(
        f"""<mujoco>
        <option timestep="{STEP}" gravity="0 0 -{GRAVITY}" cone="elliptic"
                integrator="implicitfast"/>
        <default><geom friction="0.9" solref="0.004 0.7"/></default>
        <asset>{"".join(meshes)}</asset>
        <worldbody><geom type="plane" size="0 0 1"/>{"".join(bodies)}</worldbody>
        </mujoco>"""
    )


class Simulation:
    """Pigs on an endless table, in pig lengths and seconds. `model` and `data` are MuJoCo's."""

    def __init__(self, pigs: Sequence[ToyPig]) -> None:
        self._pigs = tuple(pigs)
        self.model = _model(tuple(pig.mould for pig in pigs))
        self.data = mujoco.MjData(self.model)
        for place, pig in zip(self.data.qpos.reshape(-1, 7), pigs, strict=True):
            place[:3] = pig.position
            place[3:] = np.roll(Rotation.from_matrix(pig.rotation).as_quat(), 1)

    def push(self, number: int, velocity: Floats, spin: Floats) -> None:
        self.data.qvel[6 * number : 6 * number + 6] = np.r_[velocity, spin]

    def run(self, seconds: float) -> None:
        mujoco.mj_step(self.model, self.data, round(seconds / STEP))

    def settle(self, longest: float = 1.5) -> bool:
        """Run until nothing moves, damping the rocking as rubber does. False if it never stops."""
        calm = 0
        for _ in range(int(longest / 0.02)):
            self.run(0.02)
            calm = calm + 1 if np.abs(self.data.qvel).max() < 0.12 else 0
            self.data.qvel *= 0.75
            if calm == 3:
                return True
        return False

    @property
    def pigs(self) -> tuple[ToyPig, ...]:
        """As they lie now, each with the pose that it is in, if any."""
        return tuple(
            supported(
                replace(
                    pig,
                    rotation=Rotation.from_quat(np.roll(place[3:], -1)).as_matrix(),
                    position=place[:3].copy(),
                )
            )
            for pig, place in zip(self._pigs, self.data.qpos.reshape(-1, 7), strict=True)
        )

    def layout(self) -> Layout:
        """A settled pair. It is stacked if one pig touches the other but not the table."""
        owners = self.model.geom_bodyid[self.data.contact.geom]
        touches = {tuple(sorted(pair)) for pair in owners.tolist()}
        first, second = self.pigs
        if (1, 2) not in touches:
            return Layout((first, second), Contact.APART, first.gap(second))
        if (0, 1) not in touches:
            return Layout((second, first), Contact.STACKED, 0.0)
        contact = Contact.TOUCHING if (0, 2) in touches else Contact.STACKED
        return Layout((first, second), contact, 0.0)
