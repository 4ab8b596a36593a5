"""Trains the shipped networks by the recipe in `models/`."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count, islice
from pathlib import Path
from typing import Literal

import numpy as np
import torch
import yaml
from pydantic import BaseModel
from safetensors.torch import load_file

from films import sets
from rebuilding import calibration_fitting, judge_fitting, odds_fitting
from rebuilding.arrival.network import ArrivalLoss, ArrivalNet, export_arrival
from rebuilding.arrival.sprites import Sprites
from rebuilding.backdrops import real_backdrops
from rebuilding.change.network import ChangeLoss, ChangeNet, export_change
from rebuilding.change.views import ViewDataset
from rebuilding.export import export
from stills.conditions import condition_of, shot_in_conditions
from vision.datasets.loading import open_dataset
from vision.geometry.contact import Judge
from vision.networks import heads
from vision.networks.arrival import ARRIVAL, THROW_ODDS
from vision.networks.calibration import Calibration
from vision.networks.change import CHANGE
from vision.networks.manifest import FINDER, JUDGE, READER, Manifest
from vision.reader import PigReader
from vision.reader.own import OwnModel
from vision.synth.living_room import LivingRoom
from vision.synth.sets import shot_of
from vision.synth.studio import Shot, Studio
from vision.training.crop_dataset import CropDataset
from vision.training.loop import Progress, Schedule, best_device, train
from vision.training.losses import ClassifierLoss, DetectorLoss, Objective
from vision.training.nets import ClassifierNet, DetectorNet
from vision.training.scenes import Scene, photographed
from vision.training.tile_dataset import TileDataset
from vision.training.weights import load_into
from vision.watching.observer import VideoNetworks
from vision.watching.watcher import Watcher

ABOUT = "The bundled model: rendered pigs, sikatrain's training frames, real hands and tables."
_OWN_SEED = 77
"""Of the rendered throws for calibration, which no figure is measured on."""
_PLAIN_ODDS = b'{"weights": [0, 1, 1, 0]}'
"""For the watcher that gathers what its own odds are fitted to."""


class Stage(BaseModel):
    steps: int
    batch: int
    learning_rate: float
    decay: float
    real_share: float = 0.0


class Recipe(BaseModel):
    format: Literal[2]
    start: str | None
    """The commit whose `models` folder is trained further. Without one, training starts afresh."""
    imagenet: str
    backdrops: list[Path]
    detector: Stage
    classifier: Stage
    change: Stage
    arrival: Stage
    """The watcher's two networks are small, and always start afresh."""
    judge_pairs: int
    calibration_throws: int
    calibration_games: int

    @classmethod
    def load(cls, file: Path) -> "Recipe":
        return cls.model_validate(yaml.safe_load(file.read_text("utf-8")))


@dataclass
class Rebuild:
    """One following of a recipe. Each step goes on from its checkpoint in `work`."""

    recipe: Recipe
    data: Path
    """Holds `sikatrain`, `hands` and `surfaces`."""
    start: Manifest | None
    work: Path
    say: Callable[[str], None]

    def write(self, out: Path) -> None:
        files = {FINDER: self.detector(), READER: self.classifier()}
        files |= {JUDGE: self.judge(files), CHANGE: self.change(), ARRIVAL: self.arrival()}
        Manifest.write(out, files | {THROW_ODDS: self.throw_odds(files)}, ABOUT)

    def detector(self) -> bytes:
        net, stage = DetectorNet(), self.recipe.detector
        if self.start:
            load_into(net, self.start, FINDER)
        tiles = TileDataset(self._studio, self._photos, stage.real_share)
        self._train("detector", DetectorLoss(net.to(best_device()), tiles), stage)
        return export(net)

    def classifier(self) -> bytes:
        net, stage = ClassifierNet(), self.recipe.classifier
        if self.start:
            load_into(net, self.start, READER)
            net.resize_whole(heads.MIRRORED.stop)
        else:
            from huggingface_hub import hf_hub_download

            weights = hf_hub_download(self.recipe.imagenet, "model.safetensors")
            net.start_from_imagenet(load_file(weights))
        # Most of the real frames look steeply down, so every other one is turned any way up.
        photos = [replace(scene, steep=k % 2 == 0) for k, scene in enumerate(self._photos)]
        crops = CropDataset(self._studio, photos, stage.real_share)
        self._train("classifier", ClassifierLoss(net.to(best_device()), crops), stage)
        return export(net)

    def change(self) -> bytes:
        torch.manual_seed(0)
        net, views = ChangeNet(), ViewDataset(Studio(self._studio.backdrops))
        self._train("change", ChangeLoss(net.to(best_device()), views), self.recipe.change)
        return export_change(net)

    def arrival(self) -> bytes:
        """On the processor, since painting its clips takes as long as learning from them."""
        torch.manual_seed(0)
        net = ArrivalNet()
        self._train("arrival", ArrivalLoss(net, Sprites(self._studio)), self.recipe.arrival)
        return export_arrival(net)

    def judge(self, networks: dict[str, bytes]) -> bytes:
        """The contact judge, and the calibration. Each fit uses those before it."""
        start = Judge.load(self.start) if self.start else None
        judge = start or Judge(np.zeros((1, 1)), np.zeros((1, 1)))  # No fit below asks it.

        def stored(calibration: Calibration) -> bytes:
            return json.dumps(judge.as_fields() | calibration.as_fields()).encode()

        def model(calibration: Calibration) -> OwnModel:
            files = networks | {JUDGE: stored(calibration)}
            return OwnModel(Manifest.write(self.work / "model", files, ABOUT).folder)

        self.say("Fitting the verifier")
        throws = self._calibration_throws()
        kinds = ("close", "empty")
        others = (shot_of(kind, _OWN_SEED, k) for kind in kinds for k in range(len(throws) // 3))
        examples = calibration_fitting.verification_examples(
            model(Calibration()), chain(throws, others)
        )
        calibration = Calibration(calibration_fitting.fit_evidence(*examples))
        self.say("Calibrating the poses' chances")
        posed = calibration_fitting.pose_examples(model(calibration), throws)
        calibration = Calibration(
            calibration.evidence, *calibration_fitting.fit_temperature(*posed)
        )
        self.say("Fitting the contact judge")
        pairs = judge_fitting.close_shots(Studio(self._studio.backdrops), seed=0)
        surveys = judge_fitting.surveys(model(calibration), islice(pairs, self.recipe.judge_pairs))
        judge = judge_fitting.fit_judge(*surveys, start)
        return stored(calibration)

    def throw_odds(self, files: dict[str, bytes]) -> bytes:
        videos = []
        for number in range(self.recipe.calibration_games):
            videos.append(video := self.work / "games" / f"{number}.mp4")
            if not video.with_suffix(".json").exists():
                self.say(f"Filming game {number + 1} of {self.recipe.calibration_games}")
                sets.write_arrivals(video, _OWN_SEED * 1000 + number)
        self.say("Fitting the chance of a throw")
        model = Manifest.write(self.work / "model", files | {THROW_ODDS: _PLAIN_ODDS}, ABOUT)
        reader, networks = PigReader(model.folder), VideoNetworks.load(model)
        return odds_fitting.fit_odds(
            example
            for video in videos
            for example in odds_fitting.examples_in(video, Watcher(reader, networks=networks))
        )

    def _calibration_throws(self) -> list[Shot]:
        """A mirrored picture is read again the true way round, so it needs no fit of its own."""
        numbers = (number for number in count() if condition_of(number) != "mirrored")
        wanted = islice(numbers, self.recipe.calibration_throws)
        return [shot_in_conditions(_OWN_SEED, number) for number in wanted]

    @cached_property
    def _studio(self) -> LivingRoom:
        hands, surfaces = self.data / "hands", self.data / "surfaces"
        return LivingRoom(real_backdrops(self.recipe.backdrops, hands, surfaces))

    @cached_property
    def _photos(self) -> list[Scene]:
        with open_dataset(self.data / "sikatrain") as dataset:
            return photographed(e for e in dataset.examples if e.split == "train")

    def _train(self, name: str, objective: Objective, stage: Stage) -> None:
        recent: list[dict[str, float]] = []

        def report(now: Progress) -> None:
            recent.append(now.losses)
            if now.step % 50 == 0:
                means = {k: sum(one.get(k, 0) for one in recent) / len(recent) for k in now.losses}
                losses = " ".join(f"{part} {mean:.2f}" for part, mean in means.items())
                self.say(f"{name}, step {now.step} of {stage.steps}: {losses}")
                recent.clear()

        torch.manual_seed(0)
        schedule = Schedule(stage.batch, stage.learning_rate, stage.steps, decay=stage.decay)
        train(objective, schedule, self.work / f"{name}.safetensors", report)
