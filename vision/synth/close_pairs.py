"""Close pairs whose contact is settled by physics."""

import numpy as np

from vision.reading import Contact
from vision.synth import layout
from vision.synth.layout import Layout
from vision.synth.physics import Simulation
from vision.synth.pig import ToyPig
from vision.synth.studio import Rng, Studio


def settled_pair(studio: Studio, rng: Rng, contact: Contact) -> Layout:
    """Drops and shoves pigs together until they come to rest with this contact."""
    while True:
        first, second = studio.pair(rng)
        for _ in range(4):
            simulation = _started(rng, first, second, contact)
            if simulation.settle(0.8) and (lying := simulation.layout()).contact is contact:
                return lying


def _started(rng: Rng, first: ToyPig, second: ToyPig, contact: Contact) -> Simulation:
    if contact is Contact.APART:
        return Simulation(layout.side_by_side(rng, first, second, rng.exponential(0.25)).pigs)
    if contact is Contact.STACKED:
        return Simulation(layout.stacked(rng, first, second).pigs)
    if rng.random() < 0.5:
        return Simulation(layout.leaning(rng, first, second).pigs)
    first, second = layout.side_by_side(rng, first, second, 0).pigs
    simulation = Simulation((first, second))
    way = (first.centre - second.centre) * (1, 1, 0)
    simulation.push(1, way / np.linalg.norm(way) * rng.uniform(3, 10), rng.normal(0, 2, 3))
    return simulation
