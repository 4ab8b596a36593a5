"""Makes the poses' chances mean what they say, on rendered throws that nothing else uses."""

from collections.abc import Iterable

import numpy as np

from vision.arrays import Floats, Ints
from vision.networks.heads import POSES
from vision.reader import PigReader
from vision.reading import Contact
from vision.synth.studio import Shot


def answers(reader: PigReader, shots: Iterable[Shot]) -> tuple[Floats, Ints]:
    """The chances and the true pose of each pig that was found, in throws where poses count."""
    chances, poses = [], []
    for shot in shots:
        reading = reader.read(shot.pixels)
        if reading.is_throw and shot.layout.contact is Contact.APART:
            for box, truth in zip(shot.boxes, shot.layout.pigs, strict=True):
                pig = max(reading.pigs, key=lambda pig: pig.box.iou(box))
                if truth.pose and pig.box.iou(box) > 0.5:
                    chances.append([pig.chances[pose] for pose in POSES])
                    poses.append(POSES.index(truth.pose))
    return np.array(chances), np.array(poses)


def fit_sharpness(chances: Floats, poses: Ints) -> float:
    """Temperature scaling: the power of the chances under which the truth is likeliest."""

    def surprise(power: float) -> float:
        raised = (chances + 1e-9) ** power
        return float(-np.log(raised[np.arange(len(poses)), poses] / raised.sum(axis=1)).mean())

    return min((step / 20 for step in range(10, 41)), key=surprise)
