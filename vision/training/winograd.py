"""3 by 3 convolutions with a fifth of the multiplications, for training on a CPU.

This is Winograd's F(6, 3). PyTorch has none with gradients, and the reader's small, deep maps
are where it pays. Arrays are (pictures, rows, columns, channels).
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from vision.arrays import Floats
from vision.synth.kernels import compiled

_TILE, _POINTS = 6, 8
_WIDE = 96
"""Channels. With fewer, moving the tiles about costs what the method saves."""


def _evaluation(terms: int) -> Floats:
    """Takes a polynomial's terms to its values at seven points and at infinity."""
    return np.vstack([np.vander([0, 1, -1, 2, -2, 0.5, -0.5], terms, True), np.eye(terms)[-1]])


_INPUT, _KERNEL, _OUTPUT = (
    np.ascontiguousarray(matrix, np.float32)
    for matrix in (np.linalg.inv(_evaluation(_POINTS)).T, _evaluation(3), _evaluation(_TILE))
)


@compiled
def _add(total: Floats, weight: float, row: Floats) -> None:
    if weight != 0:
        for channel in range(len(total)):
            total[channel] += weight * row[channel]


@compiled
def _spread(maps: Floats, matrix: Floats, pad: int) -> Floats:
    """Each tile's 64 values, as (values, tiles, channels)."""
    count, side, _, channels = maps.shape
    across, reach = max(side // _TILE, 1), matrix.shape[1]
    values = np.zeros((_POINTS * _POINTS, count * across * across, channels), np.float32)
    half = np.empty((_POINTS, channels), np.float32)
    for tile in range(values.shape[1]):
        picture = maps[tile // across**2]
        top, left = tile // across % across * _TILE - pad, tile % across * _TILE - pad
        for i in range(_POINTS):
            half[:] = 0
            for x in range(max(0, -left), min(reach, side - left)):
                for y in range(max(0, -top), min(reach, side - top)):
                    _add(half[x], matrix[i, y], picture[top + y, left + x])
            for j in range(_POINTS):
                for x in range(reach):
                    _add(values[i * _POINTS + j, tile], matrix[j, x], half[x])
    return values


@compiled
def _gather(values: Floats, matrix: Floats, pad: int, side: int) -> Floats:
    """The transpose of `_spread`."""
    _, tiles, channels = values.shape
    across, reach = max(side // _TILE, 1), matrix.shape[1]
    maps = np.zeros((tiles // across**2, side, side, channels), np.float32)
    half = np.empty((_POINTS, channels), np.float32)
    for tile in range(tiles):
        picture = maps[tile // across**2]
        top, left = tile // across % across * _TILE - pad, tile % across * _TILE - pad
        for i in range(_POINTS):
            half[:] = 0
            for j in range(_POINTS):
                for x in range(reach):
                    _add(half[x], matrix[j, x], values[i * _POINTS + j, tile])
            for x in range(max(0, -left), min(reach, side - left)):
                for y in range(max(0, -top), min(reach, side - top)):
                    _add(picture[top + y, left + x], matrix[i, y], half[x])
    return maps


def _array(tensor: Tensor) -> Floats:
    return np.ascontiguousarray(tensor.detach().permute(0, 2, 3, 1).numpy())


def _tensor(array: Floats) -> Tensor:
    return torch.from_numpy(array).permute(0, 3, 1, 2)


class _Convolution(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, maps: Tensor, weight: Tensor) -> Tensor:
        ctx.tiles = _spread(_array(maps), _INPUT, 1)
        ctx.kernels = _spread(_array(weight), _KERNEL, 0)
        return _tensor(_gather(ctx.tiles @ ctx.kernels.mT, _OUTPUT, 0, maps.shape[-1]))

    @staticmethod
    def backward(ctx: Any, *slopes: Tensor) -> tuple[Tensor, Tensor]:
        slope = _spread(_array(slopes[0]), _OUTPUT, 0)
        maps = _gather(slope @ ctx.kernels, _INPUT, 1, slopes[0].shape[-1])
        return _tensor(maps), _tensor(_gather(slope.mT @ ctx.tiles, _KERNEL, 0, 3))


def _forward(layer: nn.Conv2d, maps: Tensor) -> Tensor:
    rows, columns = maps.shape[2:]
    if maps.is_cpu and rows == columns and rows % _TILE == 0:
        return _Convolution.apply(maps, layer.weight)  # type: ignore[no-any-return]
    return nn.Conv2d.forward(layer, maps)


@contextmanager
def quickened(net: nn.Module) -> Iterator[None]:
    """Meanwhile the network's wide 3 by 3 layers work this way, where their maps allow."""
    layers = [
        layer
        for layer in net.modules()
        if isinstance(layer, nn.Conv2d)
        and (layer.kernel_size, layer.stride, layer.padding) == ((3, 3), (1, 1), (1, 1))
        and (layer.groups, layer.dilation, layer.bias) == (1, (1, 1), None)
        and layer.in_channels >= _WIDE
    ]
    for layer in layers:
        vars(layer)["forward"] = partial(_forward, layer)
    try:
        yield
    finally:
        for layer in layers:
            del vars(layer)["forward"]
