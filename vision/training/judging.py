"""Fits the contact judge to surveys of rendered close pairs."""

import numpy as np
import torch
from torch import nn

from vision.arrays import Floats, Ints
from vision.geometry.contact import PLAINLY_APART, Judge, Survey, outline_gap
from vision.networks.spotter import Spotter
from vision.pictures import Picture
from vision.reading import Contact
from vision.synth import layout
from vision.synth.layout import Layout
from vision.synth.sets import framed, photograph
from vision.synth.studio import Rng, Studio, log_uniform
from vision.training.scenes import ClosePairs

_HIDDEN = 12


def _pair(studio: Studio, pairs: ClosePairs, rng: Rng) -> Layout:
    """With more near misses than the reader is shown, since throws have them."""
    if rng.random() < 0.1:
        return layout.side_by_side(rng, *studio.pair(rng), rng.uniform(0.01, 0.1))
    return pairs.draw(rng)


def surveys(spotter: Spotter, studio: Studio, count: int, seed: int) -> tuple[Floats, Ints]:
    """Measures and true contacts, end to end from pictures so that the finder's slips count."""
    rng = np.random.default_rng([seed, 6])
    measures: list[Floats] = []
    contacts, pairs = [], ClosePairs(studio, uses=3)
    while len(measures) < count:
        lying = _pair(studio, pairs, rng)
        lowest = 8 if rng.random() < 0.4 else 25
        camera = framed(rng, lying, (256, 224), log_uniform(rng, 48, 115), lowest)
        picture = Picture.from_pixels(photograph(studio, rng, lying, camera).pixels)
        looks = [pig.look for pig in spotter.spot(picture)]
        if len(looks) == 2 and lying.contact and outline_gap(looks)[0] < PLAINLY_APART:
            looks = spotter.look_at_pair(picture, looks)
            measures.append(Survey.of(looks).measures)
            contacts.append(tuple(Contact).index(lying.contact))
    return np.array(measures), np.array(contacts)


def fit_judge(measures: Floats, contacts: Ints, decay: float = 1.5e-3) -> Judge:
    """Strong weight decay keeps the chances honest on pairs that it has not seen."""
    torch.manual_seed(0)
    hidden, output = nn.Linear(measures.shape[-1], _HIDDEN), nn.Linear(_HIDDEN, len(Contact))
    inputs, truth = torch.tensor(measures, dtype=torch.float32), torch.tensor(contacts)
    optimiser = torch.optim.Adam([*hidden.parameters(), *output.parameters()], 0.02)
    for step in range(800):
        optimiser.param_groups[0]["lr"] = 0.02 * (1 - step / 800)
        loss = nn.functional.cross_entropy(output(hidden(inputs).tanh().mean(1)), truth)
        optimiser.zero_grad()
        (loss + decay * (hidden.weight.square().sum() + output.weight.square().sum())).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
    first, second = (torch.vstack([n.weight.T, n.bias]).detach().numpy() for n in (hidden, output))
    return Judge(first.astype(float), second.astype(float))
