"""Follows the recipe, from public weights to a model folder."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file

from rebuilding import fitting
from rebuilding.arrival.network import ArrivalNet, ClipDataset, arrival_loss, export_arrival
from rebuilding.arrival.sprites import Sprites
from rebuilding.change.network import ChangeNet, change_loss, export_change
from rebuilding.change.views import ViewDataset
from rebuilding.export import export
from rebuilding.pose_tiles import PoseTiles
from rebuilding.recipe import Recipe, Stage
from rebuilding.rendering import Renderer
from rebuilding.runs import Run
from rebuilding.validation import CropValidation, Scores, TileValidation
from vision.common.bundled import bundled
from vision.common.cores import cores
from vision.common.errors import SwineherdError
from vision.datasets.loading import open_dataset
from vision.networks import heads
from vision.networks.arrival import ARRIVAL, THROW_ODDS
from vision.networks.change import CHANGE
from vision.networks.manifest import FINDER, JUDGE, POSE_DETECTOR, READER, Manifest
from vision.synth.living_room import LivingRoom
from vision.synth.studio import Studio
from vision.training.crop_dataset import CropDataset
from vision.training.loop import Dataset, Item, Loss, Net, Schedule, best_device
from vision.training.losses import classifier_loss, detector_loss
from vision.training.nets import ClassifierNet, DetectorNet, PoseDetectorNet
from vision.training.scenes import Scene, Sources, photographed
from vision.training.tile_dataset import TileDataset
from vision.training.weights import load_into, load_pose_detector, stored_pose_detector

ABOUT = "The bundled model: rendered pigs, sikatrain's training frames, real hands and tables."
PARTS = "reader", "poses", "watcher"


@dataclass
class Rebuild:
    """Each network goes on from its checkpoint in `work`. Raises SwineherdError."""

    recipe: Recipe
    data: Path
    """Holds `sikatrain`, `hands` and `surfaces`."""
    start: Manifest | None
    """Weights to go on from, in place of the public ones."""
    work: Path
    say: Callable[[str], None]

    def __post_init__(self) -> None:
        wanted = {self.data / "sikatrain": "*", self.data / "hands": "*.jpg"}
        wanted |= dict.fromkeys((self.data / "surfaces", *self.recipe.backdrops), "*.*")
        if lacking := [str(f) for f, files in wanted.items() if not any(f.rglob(files))]:
            raise SwineherdError(
                f"the recipe needs pictures in {', '.join(lacking)}, and there are none. "
                "models/README.md says where they come from"
            )

    def write(self, out: Path, parts: Collection[str] = PARTS) -> None:
        """The other `PARTS` stay as they are in the start, or else in the bundled model."""
        models = Manifest.load(bundled("models")), *filter(None, [self.start])
        files = {name: model.read(name) for model in models for name in model.checksums}
        if "reader" in parts:
            files |= {FINDER: self.detector(), READER: self.classifier()}
            studio = Studio(self.studio.backdrops)
            files[JUDGE] = fitting.judge(
                files, self.recipe, studio, self.start, self.work, self.say
            )
        if "poses" in parts:
            files[POSE_DETECTOR] = self.poses(Manifest.write(self.work / "model", files, ABOUT))
        if "watcher" in parts:
            files |= {CHANGE: self.change(), ARRIVAL: self.arrival()}
            files[THROW_ODDS] = fitting.throw_odds(files, self.recipe, self.work, self.say)
        Manifest.write(out, files, ABOUT)

    def detector(self) -> bytes:
        torch.manual_seed(0)
        net = DetectorNet()
        if self.start:
            load_into(net, self.start, FINDER)
        validate = self._on_tiles(TileDataset(self.studio, self.unseen, [], 0), ["pig"])
        self._train("detector", net, self.tiles(), detector_loss, validate)
        return export(net)

    def classifier(self) -> bytes:
        torch.manual_seed(0)
        net = ClassifierNet()
        if self.start:
            load_into(net, self.start, READER)
            net.resize_whole(heads.MIRRORED.stop)
        else:
            self.from_imagenet(net)
        self._train("classifier", net, self.crops(), classifier_loss, self.on_crops())
        return export(net)

    def poses(self, model: Manifest) -> bytes:
        """It starts from the classifier's ResNet, which knows pigs of about this size."""
        torch.manual_seed(0)
        net, classifier = PoseDetectorNet(), ClassifierNet()
        if self.start and POSE_DETECTOR in self.start.checksums:
            load_pose_detector(net, self.start)
        else:
            load_into(classifier, model, READER)
            net.resnet.load_state_dict(classifier.resnet.state_dict())
        validate = self._on_tiles(PoseTiles(self.studio, self.unseen, [], 0), heads.POSES)
        reader = model.checksums[READER]
        self._train("poses", net, self.pose_tiles(), detector_loss, validate, reader=reader)
        return stored_pose_detector(net)

    def change(self) -> bytes:
        torch.manual_seed(0)
        net = ChangeNet()
        self._train("change", net, ViewDataset(Studio(self.studio.backdrops)), change_loss)
        return export_change(net)

    def arrival(self) -> bytes:
        torch.manual_seed(0)
        net = ArrivalNet()
        self._train("arrival", net, ClipDataset(Sprites(self.studio)), arrival_loss)
        return export_arrival(net)

    def from_imagenet(self, net: ClassifierNet | PoseDetectorNet) -> None:
        from huggingface_hub import errors, hf_hub_download

        try:
            tensors = load_file(hf_hub_download(self.recipe.imagenet, "model.safetensors"))
        except (OSError, errors.EntryNotFoundError) as error:
            raise SwineherdError(f"{self.recipe.imagenet} cannot be fetched: {error}") from error
        places = {"conv1": 0, "bn1": 1, "layer1": 4, "layer2": 5, "layer3": 6}
        split = {tuple(name.split(".", 1)): tensor for name, tensor in tensors.items()}
        net.resnet.load_state_dict(
            {f"{places[stage]}.{rest}": t for (stage, rest), t in split.items() if stage in places}
        )

    def tiles(self) -> TileDataset:
        return TileDataset(self.studio, self.shards, self._photos, self.recipe.detector.real_share)

    def crops(self) -> CropDataset:
        return CropDataset(self.shards, self._turned_photos, self.recipe.classifier.real_share)

    def pose_tiles(self) -> PoseTiles:
        return PoseTiles(
            self.studio, self.shards, self._turned_photos, self.recipe.poses.real_share
        )

    def on_crops(self) -> CropValidation:
        return CropValidation(self.unseen, self.recipe.shard_size)

    @cached_property
    def studio(self) -> LivingRoom:
        return LivingRoom(self._renderer.pictures())

    @cached_property
    def shards(self) -> Sources:
        return self._renderer.sources(self.work, "train", dict(self.recipe.scenes), self.say)

    @cached_property
    def unseen(self) -> Sources:
        """One shard of each kind, of other moulds and tables."""
        counts = dict.fromkeys(dict(self.recipe.scenes), 1)
        return self._renderer.sources(self.work, "val", counts, self.say)

    @cached_property
    def _renderer(self) -> Renderer:
        recipe = self.recipe
        return Renderer(self.data, tuple(recipe.backdrops), recipe.renderer, recipe.shard_size)

    @cached_property
    def _photos(self) -> list[Scene]:
        with open_dataset(self.data / "sikatrain") as dataset:
            return photographed(e for e in dataset.examples if e.split == "train")

    @property
    def _turned_photos(self) -> list[Scene]:
        """Most of the real frames look steeply down, so every other one is turned any way up."""
        return [replace(scene, steep=k % 2 == 0) for k, scene in enumerate(self._photos)]

    def _on_tiles(self, tiles: TileDataset | PoseTiles, classes: Any) -> TileValidation:
        rng = np.random.default_rng(0)
        return TileValidation(
            [tiles.draw(rng) for _ in range(self.recipe.shard_size // 3)], classes
        )

    def _train(
        self,
        name: str,
        net: Net,
        dataset: Dataset[Item],
        loss: Loss[Net, Item],
        validate: Callable[[Net], Scores] | None = None,
        **more: str,
    ) -> None:
        stage: Stage = getattr(self.recipe, name)
        settings: dict[str, Any] = {"pictures": self._renderer.name, **more}
        device, workers = torch.device("cpu"), 0
        # The watcher's networks paint their own clips, which takes as long as learning from them.
        if validate:
            device = best_device()
            # On a processor, drawing a batch is a tenth of a step, and the cores are all busy.
            workers = 0 if device.type == "cpu" else min(cores() - 1, 12)
            start = dict(self.start.checksums) if self.start else self.recipe.imagenet
            settings |= {"start": start, "scenes": dict(self.recipe.scenes)}
            settings |= {"real_share": stage.real_share, "photos": len(self._photos)}
        schedule = Schedule(**stage.model_dump(exclude={"real_share"}), workers=workers)
        run = Run(self.work / name, settings, self.say)
        run.train(net.to(device), dataset, loss, schedule, validate)
