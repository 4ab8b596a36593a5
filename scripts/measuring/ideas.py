"""Ways to learn the poses, compared by short runs of equal cost on the recipe's shards."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any
from unittest.mock import patch

import numpy as np
import torch
import typer
from torch import Tensor

from measuring.common import ROOT, heading, row
from rebuilding.rebuild import Rebuild
from rebuilding.recipe import Recipe
from rebuilding.runs import Run
from rebuilding.validation import Scores, detections
from vision.networks import heads
from vision.networks.crops import standardised
from vision.training.checkpoints import POSE_CLASSIFIER
from vision.training.crop_dataset import Crop
from vision.training.loop import Schedule
from vision.training.losses import classifier_loss, detector_loss, kind_loss, tensor
from vision.training.nets import (
    ClassificationModel,
    ClassifierNet,
    DetectorNet,
    Net,
    PoseDetectorNet,
    build,
)
from vision.training.speed import quickest

IDEAS = {
    "ours": "our classifier, as the recipe trains it",
    "adamw": "with AdamW alone",
    "stem": "with the stem unfrozen",
    "wide": "with a crop 1.6 times the box, for the shadow",
    "resnet": "its pose path alone, of stock layers",
    "yolo26n-cls": "stock `yolo26n-cls`, from nothing",
    "poses": "the exported six-pose detector",
    "yolo26n": "stock `yolo26n` with six classes, from nothing",
}
_PATCHES: dict[str, Callable[[], Any]] = {
    "stem": lambda: patch("vision.training.nets._freeze"),
    "wide": lambda: patch("vision.training.crop_dataset.MARGIN", 1.6),
}


def ideas(
    data: Path,
    only: Annotated[list[str] | None, typer.Argument(help=", ".join(IDEAS))] = None,
    minutes: float = 3,
    share: float = 0.1,
    work: Path = ROOT / "runs",
) -> None:
    """Each on one core, from public weights. DATA and --share are as for rebuild_model.py."""
    torch.set_num_threads(1)
    recipe = Recipe.load(ROOT / "models" / "recipe.yaml").shortened(share)
    rebuild = Rebuild(recipe, data, None, work, lambda _: None)
    heading("model", "pictures seen", "poses right", "from overhead")
    for name in only or IDEAS:
        torch.manual_seed(0)
        with _PATCHES.get(name, nullcontext)():
            net, dataset, loss, validate = _entrant(name, rebuild)
            stage = recipe.poses if isinstance(net, DetectorNet) else recipe.classifier
            schedule = Schedule(**stage.model_dump(exclude={"steps", "real_share"}))
            turn = 0 if name == "adamw" else schedule.turn
            schedule = replace(schedule, seconds=60 * minutes, turn=turn)
            run = Run(work / "ideas" / name, {"scenes": dict(recipe.scenes)}, lambda _: None, 1)
            last = run.train(net, dataset, loss, schedule, validate)
        shares = (f"{last[f'val/{part}']:.1%}" for part in ("poses", "overhead"))
        row(IDEAS[name], f"{last['step'] * stage.batch:,.0f}", *shares)


def _entrant(name: str, rebuild: Rebuild) -> tuple[Any, Any, Any, Callable[[Any], Scores]]:
    from ultralytics.nn.tasks import yaml_model_load

    crops = rebuild.on_crops()
    if name in ("poses", "yolo26n"):
        stock = yaml_model_load("yolo26n.yaml") | {"nc": len(heads.POSES), "end2end": False}
        detector = PoseDetectorNet() if name == "poses" else DetectorNet(stock)
        if isinstance(detector, PoseDetectorNet):
            rebuild.from_imagenet(detector)

        def best_boxes(net: DetectorNet) -> Scores:
            return crops.of_poses(lambda some: detections(net, some)[:, 4:].amax(2))

        return detector, rebuild.pose_tiles(), detector_loss, best_boxes
    ours = ClassifierNet()
    rebuild.from_imagenet(ours)
    if name not in ("resnet", "yolo26n-cls"):
        return ours, rebuild.crops(), classifier_loss, crops
    layers = POSE_CLASSIFIER if name == "resnet" else yaml_model_load("yolo26n-cls.yaml")
    plain = Net()
    plain.yolo = build(ClassificationModel, layers | {"nc": heads.KIND.stop})
    if name == "resnet":
        plain.yolo.model[1].m = ours.resnet
    return plain, rebuild.crops(), _pose_loss, lambda n: crops.of_poses(partial(_logits, n))


def _logits(net: Any, crops: Sequence[Crop]) -> Tensor:
    logits = net.yolo(tensor(net, standardised(np.array([crop.pixels for crop in crops]))))
    return logits if isinstance(logits, Tensor) else logits[1]


def _pose_loss(net: Any, crops: Sequence[Crop]) -> dict[str, Tensor]:
    """A stock classifier cannot be told of a known pig."""
    plain = [crop for crop in crops if not (crop.echo or crop.known.any())]
    with quickest(net):
        logits = _logits(net, plain).float()
    return {"kind": kind_loss(logits, tensor(net, [crop.kind for crop in plain]).long())}
