"""Copies of the two networks in 8 bits, which a processor runs in about half the time."""

import logging
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnx
import onnxruntime
from onnxruntime import quantization

from vision.common.arrays import Floats
from vision.networks.crops import standardised
from vision.networks.manifest import FINDER, IN_8_BITS, READER
from vision.training.crop_dataset import CropDataset
from vision.training.tile_dataset import TileDataset


def quantised(
    files: Mapping[str, bytes], tiles: TileDataset, crops: CropDataset, samples: int
) -> dict[str, bytes]:
    """The range of each layer is measured on so many `samples`."""
    rng, numbers = np.random.default_rng(0), range(max(samples, 1))
    pictures = (tiles.draw(rng).pixels.transpose(2, 0, 1)[None] / np.float32(255) for _ in numbers)
    squares = (
        {"pixels": standardised(crop.pixels[None]), "known": np.array([[crop.known]], np.float32)}
        for crop in (crops.draw(rng) for _ in numbers)
    )
    return {
        IN_8_BITS[FINDER]: _in_8_bits(files[FINDER], ({"pixels": each} for each in pictures)),
        IN_8_BITS[READER]: _in_8_bits(files[READER], squares),
    }


def _in_8_bits(network: bytes, inputs: Iterator[Mapping[str, Floats]]) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        folded, small = Path(scratch, "folded.onnx"), Path(scratch, "small.onnx")
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(folded)
        onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        logging.disable(logging.WARNING)  # It advises the folding that has just been done.
        try:
            quantization.quantize_static(
                folded,
                small,
                SimpleNamespace(get_next=lambda: next(inputs, None)),
                activation_type=quantization.QuantType.QUInt8,
                per_channel=True,
                reduce_range=True,  # Without VNNI, products of whole bytes overflow.
                nodes_to_exclude=_last_layers(onnx.load(folded).graph),
                # The mean of the samples' extremes, so that one odd picture coarsens nothing.
                extra_options={"CalibMovingAverage": True},
            )
        finally:
            logging.disable(logging.NOTSET)
        return small.read_bytes()


def _last_layers(graph: onnx.GraphProto) -> list[str]:
    """Past the last ReLU, scores share tensors with pixels, which 8 bits cannot span."""
    needed: set[str] = set()
    last = []
    for node in reversed(graph.node):
        if node.op_type == "Relu" or needed & {*node.output}:
            needed |= {*node.input}
        else:
            last.append(node.name)
    return last
