"""Muon: momentum made orthogonal, which learns more from each picture than AdamW alone."""

import torch
from torch import Tensor, nn


def _orthogonal(matrix: Tensor) -> Tensor:
    """Through the small Gram matrix: on a CPU that is quicker than Newton-Schulz steps."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-12)
    gram = (matrix @ matrix.T).cpu()  # Apple's GPUs have no eigh.
    values, vectors = torch.linalg.eigh(gram + 0.02 / len(gram) * torch.eye(len(gram)))
    whitening = (vectors * values.clamp_min(1e-8).rsqrt()) @ vectors.T
    result: Tensor = whitening.to(matrix.device) @ matrix
    return result


class Muon:
    """Moves each hidden convolution by `pace` times its own norm. AdamW takes the rest."""

    def __init__(self, net: nn.Module, pace: float, gentle: nn.Module | None = None) -> None:
        """`gentle` is a part that has been trained already, and moves at a third of the pace."""
        hidden = [
            layer.weight
            for layer in net.modules()
            if isinstance(layer, nn.Conv2d) and layer.bias is None and layer.weight.requires_grad
        ]
        slow = set(gentle.parameters()) if gentle else set()
        self._paces = {weight: pace / 3 if weight in slow else pace for weight in hidden}
        self._momenta = {weight: torch.zeros_like(weight) for weight in hidden}
        self._rate = pace / 6
        rest = [p for p in net.parameters() if p.requires_grad and p not in self._paces]
        self._adam = torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.01)

    @torch.no_grad()
    def step(self, share: float) -> None:
        """Take `share` of a full step, and clear the gradients."""
        for weight, pace in self._paces.items():
            if weight.grad is None:
                continue
            ahead = weight.grad.lerp(self._momenta[weight].lerp_(weight.grad, 0.1), 0.9)
            way = _orthogonal(ahead.flatten(1)).reshape(weight.shape)
            weight -= way * (share * pace * weight.norm() / (way.norm() + 1e-12))
            weight.grad = None
        self._adam.param_groups[0]["lr"] = share * self._rate
        self._adam.step()
        self._adam.zero_grad()
