"""Networks as ONNX: unfused, in half precision, under ultralytics' own names."""

import io
import warnings
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import nn

from vision.networks.crops import CROP
from vision.networks.heads import MASK
from vision.training.nets import ClassifierNet, DetectorNet
from vision.yolo.metadata import stamped_detector


def export(net: DetectorNet | ClassifierNet) -> bytes:
    if isinstance(net, DetectorNet):
        head = net.yolo.model[-1]
        head.export, head.dynamic, head.format = True, True, "onnx"
        free = {"pixels": {2: "height", 3: "width"}, "boxes": {2: "anchors"}}
        inputs = {"pixels": torch.zeros(1, 3, 160, 160)}
        return stamped_detector(to_onnx(net, inputs, ["boxes"], free))
    inputs = {"pixels": torch.zeros(1, 3, CROP, CROP), "known": torch.zeros(1, 1, MASK, MASK)}
    outputs = ["whole", "cells"]
    return to_onnx(net, inputs, outputs, {name: {0: "crops"} for name in (*inputs, *outputs)})


def to_onnx(
    net: nn.Module,
    inputs: dict[str, torch.Tensor],
    outputs: list[str],
    dynamic_axes: dict[str, dict[int, str]],
) -> bytes:
    """Batch norm stays unfolded, so that the file can be trained again. ONNX Runtime folds it."""
    net.cpu().eval()
    stream: Any = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            net,
            tuple(inputs.values()),
            stream,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=dynamic_axes,
            opset_version=17,
            do_constant_folding=False,
            dynamo=False,
        )
    model = onnx.load_from_string(stream.getvalue())
    _halve(model.graph)
    return bytes(model.SerializeToString())


def _halve(graph: onnx.GraphProto) -> None:
    """Vectors stay whole: batch norm's variances can be too small for half precision."""
    large = {tensor.name for tensor in graph.initializer if len(tensor.dims) > 1}
    for tensor in graph.initializer:
        if tensor.name in large:
            half = numpy_helper.to_array(tensor).astype(np.float16)
            tensor.CopyFrom(numpy_helper.from_array(half, tensor.name))
    for node in graph.node:
        node.input[:] = [f"{name}/whole" if name in large else name for name in node.input]
        node.doc_string = ""
    for name in sorted(large):
        cast = helper.make_node("Cast", [name], [f"{name}/whole"], to=TensorProto.FLOAT)
        graph.node.insert(0, cast)
