"""Fits the contact judge to surveys of rendered close pairs."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple

import numpy as np
import torch
from torch import nn

from vision.common.arrays import Floats, Ints
from vision.geometry.contact import HAIR, NEAR_MISS, Judge, Survey, are_close
from vision.pictures import Picture
from vision.reader.own import OwnModel
from vision.reading import Contact
from vision.synth import layout
from vision.synth.close_pairs import settled_pair
from vision.synth.sets import framed, photograph
from vision.synth.studio import Shot, Studio, log_uniform
from vision.training.scenes import ClosePairs

_HIDDEN = 24
_DECAY_PAIRS = 20
"""How strongly a judge holds to its start, against the loss summed over all pairs."""


def close_shots(studio: Studio, seed: int) -> Iterator[Shot]:
    """With more near misses than the classifier is shown, since throws have them."""
    rng, pairs = np.random.default_rng([seed, 6]), ClosePairs(studio, uses=3)
    while True:
        if (pick := rng.random()) < 0.3:
            lying = layout.side_by_side(rng, *studio.pair(rng), log_uniform(rng, 0.03, 0.5))
        elif pick < 0.45:
            lying = settled_pair(studio, rng, Contact.APART)
        else:
            lying = pairs.draw(rng)
        lowest = 8 if rng.random() < 0.3 else 25
        camera = framed(rng, lying, (256, 224), log_uniform(rng, 52, 120), lowest)
        yield photograph(studio, rng, lying, camera)


def surveys(model: OwnModel, shots: Iterable[Shot]) -> tuple[Floats, Ints]:
    """Measures and true classes, end to end from pictures so that the detector's slips count."""
    measures, classes = [], []
    for shot in shots:
        pigs, lying = model.predict(Picture.from_pixels(shot.pixels)), shot.layout
        if len(pigs) == 2 and lying.contact and are_close(pigs):
            measures.append(Survey.of(pigs).measures)
            near = lying.contact is Contact.APART and (lying.gap or 0) < HAIR
            classes.append(NEAR_MISS if near else tuple(Contact).index(lying.contact))
    return np.array(measures), np.array(classes)


def fit_judge(measures: Floats, contacts: Ints, start: Judge | None = None) -> Judge:
    """Strong weight decay keeps the chances honest on pairs that it has not seen.

    With a `start`, the weights decay towards its weights, and so far fewer pairs are needed.
    """
    torch.manual_seed(0)
    hidden, output = nn.Linear(measures.shape[-1], _HIDDEN), nn.Linear(_HIDDEN, NEAR_MISS + 1)
    anchors = [torch.zeros_like(layer.weight) for layer in (hidden, output)]
    if start:
        for layer, rows, anchor in zip((hidden, output), astuple(start), anchors, strict=True):
            layer.weight.data = anchor.copy_(torch.tensor(rows[:-1].T)).clone()
            layer.bias.data = torch.tensor(rows[-1], dtype=torch.float32)
    decay = _DECAY_PAIRS / len(contacts) if start else 1e-3
    inputs, truth = torch.tensor(measures, dtype=torch.float32), torch.tensor(contacts)
    optimiser = torch.optim.Adam([*hidden.parameters(), *output.parameters()], 0.02)
    for step in range(800):
        optimiser.param_groups[0]["lr"] = 0.02 * (1 - step / 800)
        loss = nn.functional.cross_entropy(output(hidden(inputs).tanh().mean(1)), truth)
        for layer, anchor in zip((hidden, output), anchors, strict=True):
            loss = loss + decay * (layer.weight - anchor).square().sum()
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
    first, second = (torch.vstack([n.weight.T, n.bias]).detach().numpy() for n in (hidden, output))
    return Judge(first.astype(float), second.astype(float))
