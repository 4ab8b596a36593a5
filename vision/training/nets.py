"""The detector and the classifier as ultralytics models."""

from importlib.resources import files
from types import SimpleNamespace
from typing import Any, Self

import torch
import yaml
from PIL import Image
from torch import Tensor, nn

from vision.networks import heads

_open_picture = Image.open

from ultralytics.nn.modules import Conv  # noqa: E402
from ultralytics.nn.tasks import ClassificationModel, DetectionModel  # noqa: E402

# Importing ultralytics replaces this for the whole process, with one that runs pip on a bad file.
Image.open = _open_picture

__all__ = ["ClassificationModel", "DetectionModel"]  # For others to import, with that undone.

_FROZEN_STAGES = 5
"""ResNet's stem and first stage stay as ImageNet left them: real photos taught them, for free."""
_IMAGENET = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def architecture(name: str) -> dict[str, Any]:
    return dict(yaml.safe_load((files(__package__) / "architectures" / name).read_text("utf-8")))


def build(kind: Any, layers: dict[str, Any]) -> Any:
    usual = Conv.default_act
    try:
        return kind(layers, verbose=False)
    finally:
        Conv.default_act = usual  # A YAML's activation is set for every later model.


def _freeze(resnet: Any) -> None:
    resnet[:_FROZEN_STAGES].requires_grad_(False)


class Net(nn.Module):
    """What is frozen keeps its batch statistics too."""

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        for layer in self.modules():
            if isinstance(layer, nn.BatchNorm2d) and not layer.weight.requires_grad:
                layer.eval()
        return self

    def freeze_batch_norm(self) -> None:
        """Statistics that followed one family's photos would no longer suit anyone else's."""
        for layer in self.modules():
            if isinstance(layer, nn.BatchNorm2d):
                layer.requires_grad_(False)


class DetectorNet(Net):
    """Takes RGB from 0 to 1. In play it gives rows of centre, size and each class's score."""

    def __init__(self, layers: dict[str, Any] | None = None) -> None:
        super().__init__()
        self.yolo = build(DetectionModel, layers or architecture("detector.yaml"))
        self.yolo.args = SimpleNamespace(box=5.0, cls=1.0, dfl=1.0)

    def forward(self, pictures: Tensor) -> Any:
        return self.yolo.predict(pictures)


class PoseDetectorNet(DetectorNet):
    def __init__(self) -> None:
        super().__init__(architecture("poses.yaml"))
        self.yolo.args.box = 2.5
        norm, (mean, deviation) = self.yolo.model[0].requires_grad_(False), _IMAGENET
        norm.running_mean, norm.running_var = torch.tensor(mean), torch.tensor(deviation) ** 2
        _freeze(self.resnet)

    @property
    def resnet(self) -> Any:
        return self.yolo.model[1].m


class ClassifierNet(Net):
    """Takes standardised crops and the `known` pig of each, and gives `whole` and `cells`."""

    def __init__(self) -> None:
        super().__init__()
        self.yolo = build(ClassificationModel, architecture("classifier.yaml"))
        _freeze(self.resnet)
        self.known = nn.Conv2d(1, 128, 8, stride=4, padding=2)

    @property
    def resnet(self) -> Any:
        return self.yolo.model[0].m

    @property
    def knows_mirrors(self) -> bool:
        return bool(self.yolo.model[-1].linear.out_features >= heads.MIRRORED.stop)

    def resize_whole(self, outputs: int) -> None:
        """A classifier from format 3 has fewer. Those that are kept keep their weights."""
        old = self.yolo.model[-1].linear
        new, kept = nn.Linear(old.in_features, outputs), min(outputs, old.out_features)
        with torch.no_grad():
            new.weight.zero_()[:kept] = old.weight[:kept]
            new.bias.zero_()[:kept] = old.bias[:kept]
        self.yolo.model[-1].linear = new

    def _stages(self, crops: Tensor, known: Tensor) -> list[Tensor]:
        """As the YAML's first layer, with the known pig added just past what is frozen."""
        stages = [crops]
        for stage in self.resnet[:_FROZEN_STAGES]:
            stages.append(stage(stages[-1]))
        (first, second), last = self.resnet[_FROZEN_STAGES:]
        stages.append(second(first(stages[-1]) + self.known(known)))
        return [*stages, last(stages[-1])]

    def forward(self, crops: Tensor, known: Tensor) -> tuple[Tensor, Tensor]:
        _, *layers, classify = self.yolo.model
        seen: list[Any] = [crops, self._stages(crops, known)]
        for layer in layers:
            sources = [layer.f] if isinstance(layer.f, int) else layer.f
            inputs = [seen[k if k < 0 else k + 1] for k in sources]
            seen.append(layer(inputs[0] if isinstance(layer.f, int) else inputs))
        # Classify's own softmax would run over the directions too.
        pooled = classify.pool(classify.conv(seen[classify.f + 1]))
        return classify.linear(torch.flatten(pooled, 1)), seen[-1]
