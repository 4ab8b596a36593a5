"""The numbers that are fitted once the networks are trained, on pictures that they never saw."""

import json
from collections.abc import Callable, Mapping
from itertools import chain, count, islice
from pathlib import Path

import numpy as np
import torch

from films import sets
from rebuilding import calibration_fitting, judge_fitting, odds_fitting
from rebuilding.recipe import Recipe
from stills.conditions import condition_of, shot_in_conditions
from vision.geometry.contact import Judge
from vision.networks.arrival import THROW_ODDS
from vision.networks.calibration import Calibration
from vision.networks.manifest import JUDGE, Manifest
from vision.reader import PigReader
from vision.reader.own import OwnModel
from vision.synth.sets import shot_of
from vision.synth.studio import Studio
from vision.watching.observer import VideoNetworks
from vision.watching.watcher import Watcher

_OWN_SEED = 77
"""Of the rendered throws for calibration, which no figure is measured on."""
_PLAIN_ODDS = b'{"weights": [0, 1, 1, 0]}'
"""For the watcher that gathers what its own odds are fitted to."""


def judge(
    files: Mapping[str, bytes],
    recipe: Recipe,
    studio: Studio,
    start: Manifest | None,
    work: Path,
    say: Callable[[str], None],
) -> bytes:
    """The contact judge, and the calibration. Each fit uses those before it."""
    earlier = Judge.load(start) if start else None
    fitted = earlier or Judge(np.zeros((1, 1)), np.zeros((1, 1)))  # No fit below asks it.

    def stored(calibration: Calibration) -> bytes:
        return json.dumps(fitted.as_fields() | calibration.as_fields()).encode()

    def model(calibration: Calibration) -> OwnModel:
        written = Manifest.write(work / "model", {**files, JUDGE: stored(calibration)}, "")
        return OwnModel(written.folder, torch.get_num_threads())

    say("Fitting the verifier")
    # A mirrored picture is read again the true way round, so it needs no fit of its own.
    numbers = (number for number in count() if condition_of(number) != "mirrored")
    throws = [shot_in_conditions(_OWN_SEED, k) for k in islice(numbers, recipe.calibration_throws)]
    kinds = ("close", "empty")
    others = (shot_of(kind, _OWN_SEED, k) for kind in kinds for k in range(len(throws) // 3))
    examples = calibration_fitting.verification_examples(
        model(Calibration()), chain(throws, others)
    )
    calibration = Calibration(calibration_fitting.fit_evidence(*examples))
    say("Calibrating the poses' chances")
    posed = calibration_fitting.pose_examples(model(calibration), throws)
    calibration = Calibration(calibration.evidence, *calibration_fitting.fit_temperature(*posed))
    say("Fitting the contact judge")
    pairs = islice(judge_fitting.close_shots(studio, seed=0), recipe.judge_pairs)
    fitted = judge_fitting.fit_judge(*judge_fitting.surveys(model(calibration), pairs), earlier)
    return stored(calibration)


def throw_odds(
    files: Mapping[str, bytes], recipe: Recipe, work: Path, say: Callable[[str], None]
) -> bytes:
    videos = []
    for number in range(recipe.calibration_games):
        videos.append(video := work / "games" / str(recipe.renderer) / f"{number}.mp4")
        if not video.with_suffix(".json").exists():
            say(f"Filming game {number + 1} of {recipe.calibration_games}")
            sets.write_arrivals(video, _OWN_SEED * 1000 + number)
    say("Fitting the chance of a throw")
    model = Manifest.write(work / "model", {**files, THROW_ODDS: _PLAIN_ODDS}, "")
    reader, networks = PigReader(model.folder), VideoNetworks.load(model)
    return odds_fitting.fit_odds(
        example
        for video in videos
        for example in odds_fitting.examples_in(video, Watcher(reader, networks=networks))
    )
