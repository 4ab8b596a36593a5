"""The quickest way that this processor has to run a training step."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

_FEWEST_CHANNELS = 96
"""With fewer, Winograd's transforms cost as much as they save."""
_POINTS = 0, 1, -1, 2, -0.5
"""Where the polynomials are evaluated. These keep float32's rounding small."""


def quickest(net: nn.Module) -> AbstractContextManager[object]:
    """bfloat16 only where the processor has it, since emulating it is far slower than float32."""
    if not next(net.parameters()).is_cpu:
        return nullcontext()
    if torch.cpu._is_avx512_bf16_supported():
        return torch.autocast("cpu", torch.bfloat16)
    return Winograd()


class Winograd(TorchFunctionMode):
    """Takes over wide 3 by 3 convolutions, in half the time. PyTorch does so only on a GPU."""

    def __torch_function__(
        self, function: Callable[..., Any], _: object, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        if function is torch.conv2d and args[2:] == (None, (1, 1), (1, 1), (1, 1), 1):
            maps, kernels = args[:2]
            _, channels, rows, columns = maps.shape
            fits = rows == columns and (rows % 4 == 0 or rows % 3 == 0) and rows > 3
            if fits and channels >= _FEWEST_CHANNELS and kernels.shape[2:] == (3, 3):
                return _convolved(maps, kernels)
        return function(*args, **kwargs or {})


def _convolved(maps: Tensor, kernels: Tensor) -> Tensor:
    """Lavin and Gray's minimal filtering: transform tiles, mix the channels, transform back."""
    batch, channels, side, _ = maps.shape
    into, of_kernel, back, points, tiles = _transforms(side)
    spread = into @ maps.permute(0, 2, 3, 1).reshape(batch, side, -1)
    spread = (into @ spread.view(-1, side, channels)).view(batch, points, tiles, points, tiles, -1)
    spread = spread.permute(1, 3, 0, 2, 4, 5).reshape(points**2, -1, channels)
    weights = (of_kernel @ kernels.permute(2, 3, 1, 0).reshape(9, -1)).view(points**2, channels, -1)
    mixed = (spread @ weights).view(points, points, batch, tiles, tiles, -1)
    mixed = back @ mixed.permute(2, 0, 3, 1, 4, 5).reshape(batch, points * tiles, -1)
    mixed = back @ mixed.view(batch * side, points * tiles, -1)
    return mixed.view(batch, side, side, -1).permute(0, 3, 1, 2)


@cache
def _transforms(side: int) -> tuple[Tensor, Tensor, Tensor, int, int]:
    """Toom and Cook's matrices. The first and last span a whole row, with its padding."""
    step = 4 if side % 4 == 0 else 3
    points, tiles = step + 2, side // step

    def powers(count: int) -> Any:
        return np.vstack([np.vander(_POINTS[: points - 1], count, True), np.eye(count)[-1]])

    into, back = np.zeros((points, tiles, side + 2)), np.zeros((tiles, step, points, tiles))
    for tile in range(tiles):
        into[:, tile, tile * step : tile * step + points] = np.linalg.inv(powers(points)).T
        back[tile, :, :, tile] = powers(step).T
    whole = into[..., 1:-1].reshape(-1, side), np.kron(powers(3), powers(3)), back.reshape(side, -1)
    first, second, third = (torch.tensor(matrix, dtype=torch.float32) for matrix in whole)
    return first, second, third, points, tiles
