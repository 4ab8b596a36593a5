"""Trains the shipped networks from nothing but ImageNet, by the recipe in `models/`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Literal

import torch
import yaml
from pydantic import BaseModel
from safetensors.torch import load_file

from vision.datasets import Example
from vision.networks.manifest import FINDER, JUDGE, READER, Manifest
from vision.networks.sentry import SENTRY
from vision.networks.spotter import Spotter
from vision.reader import PigReader
from vision.synth.backdrops import Backdrops
from vision.synth.sets import shot_of
from vision.synth.studio import Studio
from vision.training.calibrating import answers, fit_sharpness
from vision.training.finder_feed import FinderFeed
from vision.training.judging import close_shots, fit_judge, surveys
from vision.training.lessons import FinderLesson, ReaderLesson
from vision.training.loop import Report, Schedule, best_device, train
from vision.training.nets import FinderNet, ReaderNet
from vision.training.reader_feed import ReaderFeed
from vision.training.scenes import photographed
from vision.training.sentry_feed import SentryFeed
from vision.training.sentry_lesson import SentryLesson, SentryNet
from vision.training.weights import export

Network = Literal["finder", "reader", "sentry"]
ABOUT = "The bundled model: rendered pigs and sikatrain's training frames."
_OWN_SEED = 77


class Course(BaseModel):
    steps: int
    batch: int
    pace: float
    decay: float
    real_share: float = 0.0


class Recipe(BaseModel):
    format: Literal[1]
    imagenet: str
    backdrops: list[Path]
    finder: Course
    reader: Course
    sentry: Course
    judge_pairs: int
    calibration_throws: int

    @classmethod
    def load(cls, file: Path) -> "Recipe":
        return cls.model_validate(yaml.safe_load(file.read_text("utf-8")))

    def rebuild(
        self, photos: Sequence[Example], work: Path, out: Path, say: Callable[[str], None]
    ) -> None:
        """Goes on from the checkpoints in `work`, and leaves a model folder at `out`."""

        def report(now: Report) -> None:
            if now.step % 50 == 0:
                say(f"{now.done:.0%} " + " ".join(f"{k} {v:.2f}" for k, v in now.losses.items()))

        say("Training the finder")
        files = {FINDER: export(self.follow("finder", photos, work / "finder.safetensors", report))}
        say("Training the reader")
        files[READER] = export(self.follow("reader", photos, work / "reader.safetensors", report))
        say("Fitting the contact judge")
        spotter = Spotter(Manifest.write(work / "networks", files, ABOUT), None)
        studio = Studio(Backdrops.load(self.backdrops))
        shots = islice(close_shots(studio, seed=0), self.judge_pairs)
        judge = fit_judge(*surveys(spotter, shots))
        say("Calibrating the poses' chances")
        Manifest.write(work / "networks", files | {JUDGE: judge.as_json()}, ABOUT)
        throws = (shot_of("general", _OWN_SEED, k) for k in range(self.calibration_throws))
        sharpness = fit_sharpness(*answers(PigReader(work / "networks"), throws))
        say("Training the sentry")
        files[SENTRY] = export(self.follow("sentry", (), work / "sentry.safetensors", report))
        Manifest.write(out, files | {JUDGE: replace(judge, sharpness=sharpness).as_json()}, ABOUT)

    def follow(
        self,
        network: Network,
        photos: Sequence[Example],
        checkpoint: Path,
        report: Callable[[Report], None],
    ) -> FinderNet | ReaderNet | SentryNet:
        """The reader's ImageNet weights are downloaded the first time."""
        torch.manual_seed(0)
        studio, scenes = Studio(Backdrops.load(self.backdrops)), photographed(photos)
        course = {"finder": self.finder, "reader": self.reader, "sentry": self.sentry}[network]
        schedule = Schedule(course.batch, course.pace, course.steps, decay=course.decay)
        if network == "finder":
            finder = FinderNet().to(best_device())
            tiles = FinderFeed(studio, scenes, course.real_share)
            train(FinderLesson(finder, tiles), schedule, checkpoint, report)
            return finder
        if network == "sentry":
            sentry = SentryNet().to(best_device())
            train(SentryLesson(sentry, SentryFeed(studio)), schedule, checkpoint, report)
            return sentry
        from huggingface_hub import hf_hub_download

        net = ReaderNet().to(best_device())
        net.start_from_imagenet(load_file(hf_hub_download(self.imagenet, "model.safetensors")))
        # Most of the real frames look steeply down, so every other one is turned any way up.
        scenes = [replace(scene, steep=k % 2 == 0) for k, scene in enumerate(scenes)]
        lesson = ReaderLesson(net, ReaderFeed(studio, scenes, course.real_share))
        train(lesson, schedule, checkpoint, report, gentle=net.resnet)
        return net
