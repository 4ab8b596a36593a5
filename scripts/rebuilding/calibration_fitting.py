"""Fits a model's `Calibration`, on pictures that the networks were not trained on."""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np
from scipy.optimize import minimize

from vision.common.arrays import Floats, Ints
from vision.geometry.fixed_camera import FixedCamera
from vision.geometry.orientation import pose_chances
from vision.networks.calibration import Calibration
from vision.networks.classifier import Prediction
from vision.networks.heads import POSES
from vision.networks.verification import Verifier, evidence, repeats
from vision.pictures import Picture
from vision.reader import mirrors
from vision.reader.own import OwnModel
from vision.reading import Box
from vision.synth.studio import Shot

_SAME_PIG = 0.5
"""Intersection over union."""
_PULL = 2.0
"""Towards the default weights, in the fit of a weight that few candidates bear on."""


def verification_examples(model: OwnModel, shots: Iterable[Shot]) -> tuple[Floats, Floats]:
    """Each candidate's evidence, given the true pigs before it, and whether it is another."""
    rows, truths, verifier = [], [], Verifier(Calibration().evidence)
    for shot in shots:
        cascade = model.cascade(Picture.from_pixels(shot.pixels))
        cascade.find_throw()
        pigs: list[Prediction] = []
        left = list(shot.boxes)
        for candidate in verifier.ranked(cascade.candidates):
            if repeats(candidate, pigs):
                continue
            match = _match(candidate.prediction, left)
            rows.append(evidence(candidate, pigs))
            truths.append(match is not None)
            if match is not None:
                pigs.append(candidate.prediction)
                del left[match]
    return np.array(rows).reshape(-1, len(verifier.weights)), np.array(truths, float)


def fit_evidence(rows: Floats, truths: Floats) -> tuple[float, ...]:
    """Logistic regression."""
    default = np.array(Calibration().evidence)

    def loss(weights: Floats) -> float:
        surprise = np.logaddexp(0, (1 - 2 * truths) * (rows @ weights)).sum()
        return float(surprise + _PULL * np.square(weights - default).sum())

    return tuple(minimize(loss, default).x.round(2).tolist())


def pose_examples(model: OwnModel, shots: Iterable[Shot]) -> tuple[Floats, Floats, Ints]:
    """Each pig's uncalibrated chances, keypoint sigma and true pose. No shot is mirrored."""
    chances, sigmas, poses = [], [], []
    for shot in shots:
        found = model.predict(Picture.from_pixels(shot.pixels))
        pigs = mirrors.agreeing(found, FixedCamera().mirror_prior)
        for pig, chance in zip(pigs, pose_chances(pigs, None), strict=True):
            match = _match(pig, shot.boxes)
            if match is not None and (pose := shot.layout.pigs[match].pose):
                chances.append(chance)
                sigmas.append(pig.sigma)
                poses.append(POSES.index(pose))
    return np.array(chances).reshape(-1, len(POSES)), np.array(sigmas), np.array(poses, int)


def fit_temperature(chances: Floats, sigmas: Floats, poses: Ints) -> tuple[float, float]:
    """Temperature scaling: the sharpness and softening under which the truth is likeliest."""

    def surprise(both: tuple[float, float]) -> float:
        calibration = Calibration(sharpness=both[0], softening=both[1])
        powers = np.array([calibration.inverse_temperature(sigma) for sigma in sigmas.tolist()])
        raised = (chances + 1e-9) ** powers[:, None]
        return float(-np.log(raised[np.arange(len(poses)), poses] / raised.sum(axis=1)).sum())

    steps = product(range(10, 41), range(13))
    return min(((sharpness / 20, softening / 10) for sharpness, softening in steps), key=surprise)


def _match(pig: Prediction, boxes: Sequence[Box]) -> int | None:
    overlaps = [pig.box.iou(box) for box in boxes]
    return int(np.argmax(overlaps)) if max(overlaps, default=0) > _SAME_PIG else None
