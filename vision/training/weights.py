"""Weights in and out of a model's files, where they have ultralytics' own names."""

import onnx
import torch
from onnx import numpy_helper
from safetensors.torch import load, save
from torch import nn

from vision.networks.manifest import POSE_DETECTOR, Manifest, damaged
from vision.training.nets import ClassifierNet, PoseDetectorNet

_WHOLE = "yolo.model.14.linear.bias"


def load_into(net: nn.Module, manifest: Manifest, name: str) -> None:
    """Raises ModelError if the file is not this network's."""
    graph = onnx.load_from_string(manifest.read(name)).graph
    tensors = {t.name: torch.tensor(numpy_helper.to_array(t)).float() for t in graph.initializer}
    for node in graph.node:  # The exporter keeps one copy of tensors that are equal.
        if node.op_type == "Identity" and node.input[0] in tensors:
            tensors[node.output[0]] = tensors[node.input[0]]
    if isinstance(net, ClassifierNet) and _WHOLE in tensors:
        net.resize_whole(len(tensors[_WHOLE]))
    try:
        net.load_state_dict({k: tensors[k] if t.ndim else t for k, t in net.state_dict().items()})
    except (KeyError, RuntimeError) as error:
        raise damaged(manifest.folder, f"{name} cannot be trained further") from error


def replace_in(manifest: Manifest, name: str, net: nn.Module) -> bytes:
    """The same file with the network's weights, which is far quicker than exporting afresh."""
    model, state = onnx.load_from_string(manifest.read(name)), net.state_dict()
    for tensor in model.graph.initializer:
        if tensor.name in state:
            values = state[tensor.name].cpu().numpy().astype(numpy_helper.to_array(tensor).dtype)
            tensor.CopyFrom(numpy_helper.from_array(values, tensor.name))
    return bytes(model.SerializeToString())


def load_pose_detector(net: PoseDetectorNet, manifest: Manifest) -> None:
    net.load_state_dict(load(manifest.read(POSE_DETECTOR)))


def stored_pose_detector(net: PoseDetectorNet) -> bytes:
    """Kernels in half precision. Batch norm's variances can be too small for that."""
    state = {name: tensor.cpu().contiguous() for name, tensor in net.state_dict().items()}
    return save({name: t.half() if t.ndim == 4 else t for name, t in state.items()})
