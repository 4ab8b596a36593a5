"""Trains the shipped networks from nothing but ImageNet, by the recipe in `models/`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

import torch
import yaml
from pydantic import BaseModel
from safetensors.torch import load_file

from vision.datasets import Example
from vision.synth.backdrops import Backdrops
from vision.synth.studio import Studio
from vision.training.finder_feed import FinderFeed
from vision.training.lessons import FinderLesson, ReaderLesson
from vision.training.loop import Report, Schedule, best_device, train
from vision.training.nets import FinderNet, ReaderNet
from vision.training.reader_feed import ReaderFeed
from vision.training.scenes import photographed

Network = Literal["finder", "reader"]


class Course(BaseModel):
    steps: int
    batch: int
    pace: float
    decay: float
    real_share: float


class Recipe(BaseModel):
    format: Literal[1]
    imagenet: str
    backdrops: list[Path]
    finder: Course
    reader: Course

    @classmethod
    def load(cls, file: Path) -> "Recipe":
        return cls.model_validate(yaml.safe_load(file.read_text("utf-8")))

    def follow(
        self,
        network: Network,
        photos: Sequence[Example],
        checkpoint: Path,
        report: Callable[[Report], None],
    ) -> None:
        """The reader's ImageNet weights are downloaded the first time."""
        torch.manual_seed(0)
        studio, scenes = Studio(Backdrops.load(self.backdrops)), photographed(photos)
        course = self.finder if network == "finder" else self.reader
        schedule = Schedule(course.batch, course.pace, course.steps, decay=course.decay)
        if network == "finder":
            tiles = FinderFeed(studio, scenes, course.real_share)
            train(FinderLesson(FinderNet().to(best_device()), tiles), schedule, checkpoint, report)
            return
        from huggingface_hub import hf_hub_download

        net = ReaderNet().to(best_device())
        net.start_from_imagenet(load_file(hf_hub_download(self.imagenet, "model.safetensors")))
        lesson = ReaderLesson(net, ReaderFeed(studio, scenes, course.real_share))
        train(lesson, schedule, checkpoint, report, gentle=net.resnet)
