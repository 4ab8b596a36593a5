"""Muon, which steps a kernel by the nearest orthogonal matrix to its momentum."""

from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM = 0.9
_QUINTIC = 3.4445, -4.775, 2.0315
"""Keller Jordan's coefficients for the Newton-Schulz iteration."""


class Muon:
    """PyTorch's own takes no convolutions, and works in bfloat16, which most processors lack."""

    def __init__(self, kernels: Iterable[Tensor]) -> None:
        self._momenta = {kernel: torch.zeros_like(kernel) for kernel in kernels}

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Under batch norm only a kernel's direction counts, so it turns and keeps its length."""
        for kernel, momentum in self._momenta.items():
            if kernel.grad is not None:
                momentum.lerp_(kernel.grad, 1 - _MOMENTUM)
                turn = _orthogonal(kernel.grad.lerp(momentum, _MOMENTUM).flatten(1))
                length = kernel.norm()
                kernel -= turn.view(kernel.shape) * (rate * length / (turn.norm() + 1e-9))
                kernel *= length / kernel.norm()


def _orthogonal(matrix: Tensor) -> Tensor:
    a, b, c = _QUINTIC
    # Each iteration is a product with a small square, so the wide matrix is needed only twice.
    gram = matrix @ matrix.T
    gram = gram / (gram.norm() + 1e-20)
    whitening = identity = torch.eye(len(gram), device=gram.device)
    for _ in range(4):
        factor = a * identity + b * gram + c * gram @ gram
        whitening, gram = factor @ whitening, factor @ gram @ factor
    return whitening @ matrix
