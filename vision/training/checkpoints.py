"""The two networks as ultralytics checkpoints, of stock layers only, so that they load anywhere."""

import io
from collections.abc import Sequence
from typing import Any

import torch
from torch import nn

from vision.networks.crops import CROP
from vision.networks.heads import POSES
from vision.networks.manifest import FINDER, READER, Manifest
from vision.training.nets import ClassifierNet, DetectorNet
from vision.training.weights import load_into
from vision.yolo.metadata import DETECTOR_CLASSES, DETECTOR_SIDE

_EPSILON = (14 / 255) ** 2
"""With this, group norm is close to `crops.standardised` on crops of usual contrast."""

_POSE_CLASSIFIER = {
    "nc": len(POSES),
    "activation": "torch.nn.ReLU()",
    "backbone": [
        [-1, 1, "nn.GroupNorm", [1, 3, _EPSILON, False]],
        [-1, 1, "TorchVision", [256, "resnet18", None, True, 3]],
        [-1, 1, "Conv", [256, 3, 2]],
        [-1, 1, "Bottleneck", [256]],
    ],
    "head": [[-1, 1, "Classify", ["nc"]]],
}
"""The classifier's path from a crop to its pose, without landmarks and masks."""


def detector_checkpoint(manifest: Manifest) -> bytes:
    """Of one class. Raises ModelError."""
    net = DetectorNet()
    load_into(net, manifest, FINDER)
    return _checkpoint(net.yolo, "detect", DETECTOR_CLASSES, DETECTOR_SIDE)


def classifier_checkpoint(manifest: Manifest) -> bytes:
    """Its classes are in alphabetical order, as ultralytics numbers a dataset's folders."""
    net = ClassifierNet()
    load_into(net, manifest, READER)
    _fold_in_known_bias(net)
    resnet, _, _, conv, bottleneck, *_, classify = net.yolo.model
    rows = [POSES.index(pose) for pose in sorted(POSES)]
    classify.linear.weight = nn.Parameter(classify.linear.weight[rows])
    classify.linear.bias = nn.Parameter(classify.linear.bias[rows])
    stock = type(net.yolo)(dict(_POSE_CLASSIFIER), verbose=False)
    for layer, ours in zip(stock.model[1:], (resnet, conv, bottleneck, classify), strict=True):
        layer.load_state_dict(ours.state_dict())
    return _checkpoint(stock, "classify", sorted(POSES), CROP)


@torch.no_grad()
def _fold_in_known_bias(net: ClassifierNet) -> None:
    """With no pig known, that input adds a constant before one ResNet block.

    The block's batch norms can take it over: exactly on the shortcut, and on average over the
    crop in the convolution, whose padding lacks the constant.
    """
    block, bias = net.resnet[5][1], net.known.bias
    assert bias is not None
    constant = bias[None, :, None, None].expand(1, -1, CROP // 8, CROP // 8)
    block.bn1.running_mean -= block.conv1(constant).mean(dim=(0, 2, 3))
    block.bn2.bias += bias


def _checkpoint(model: Any, task: str, names: Sequence[str], side: int) -> bytes:
    arguments = {"task": task, "imgsz": side, "fliplr": 0.0}
    model.names, model.task, model.args = dict(enumerate(map(str, names))), task, arguments
    content = io.BytesIO()
    fields = {"model": model.eval(), "train_args": arguments, "epoch": -1, "license": "AGPL-3.0"}
    torch.save(fields, content)
    return content.getvalue()
