"""Checkpoints for ultralytics, of stock layers only, so that they load anywhere."""

import io
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import torch
from torch import nn

from vision.networks.crops import CROP
from vision.networks.heads import POSES
from vision.networks.manifest import READER, Manifest
from vision.training.nets import ClassifierNet, DetectionModel, PoseDetectorNet, architecture, build
from vision.training.weights import load_into, load_pose_detector

_LEVELS, _SIDE = 4, 640
_CAUTION = 0.9
"""Off every logit. Most rendered throws are right at a score of 0.45; ultralytics cuts at 0.25."""
_EPSILON = (14 / 255) ** 2
"""With this, group norm is close to `crops.standardised` on crops of usual contrast."""

POSE_CLASSIFIER = {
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
    """Of the six poses: one level's layers, for each level of an image pyramid."""
    level, layers = PoseDetectorNet(), architecture("poses.yaml")
    load_pose_detector(level, manifest)
    norm, *own = layers["backbone"]
    backbone, each = [norm], 1 + len(own)
    for k in range(_LEVELS):
        backbone += [[0, 1, "nn.AvgPool2d", [2**k]], *deepcopy(own)]
    head = [[[each * (k + 1) for k in range(_LEVELS)], 1, "Detect", ["nc"]]]
    pyramid = build(DetectionModel, layers | {"backbone": backbone, "head": head})
    first, *rest, detect = level.yolo.model
    detect.cv3[0][-1].bias.data -= _CAUTION
    copies = [(pyramid.model[0], first)]
    for k in range(_LEVELS):
        copies += zip(pyramid.model[2 + k * each : 1 + (k + 1) * each], rest, strict=True)
        copies += (
            (pyramid.model[-1].cv2[k], detect.cv2[0]),
            (pyramid.model[-1].cv3[k], detect.cv3[0]),
        )
    for copy, original in copies:
        copy.load_state_dict(original.state_dict())
    return _checkpoint(pyramid, "detect", POSES, _SIDE)


def classifier_checkpoint(manifest: Manifest) -> bytes:
    """Its classes are in alphabetical order, as ultralytics numbers a dataset's folders."""
    net = ClassifierNet()
    load_into(net, manifest, READER)
    _fold_in_known_bias(net)
    resnet, _, _, conv, bottleneck, *_, classify = net.yolo.model
    rows = [POSES.index(pose) for pose in sorted(POSES)]
    classify.linear.weight = nn.Parameter(classify.linear.weight[rows])
    classify.linear.bias = nn.Parameter(classify.linear.bias[rows])
    stock = build(type(net.yolo), dict(POSE_CLASSIFIER))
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
