"""The training loop: resumable, on a budget of steps or of time."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load, save
from torch import Tensor, nn

from vision.common.atomic import write_atomically
from vision.common.errors import SwineherdError
from vision.training.losses import Objective

_SAVE_EVERY = 20
"""Seconds."""
_WARM_UP = 20
"""Steps."""
_USUAL_KERNEL = 0.15


@dataclass(frozen=True)
class Schedule:
    """Training ends at `steps` or after `seconds`, whichever comes first."""

    batch: int
    learning_rate: float
    steps: float = float("inf")
    seconds: float = float("inf")
    decay: float = 0.5
    """The last share of training, over which the learning rate falls to nothing."""
    seed: int = 0


@dataclass(frozen=True)
class Progress:
    done: float
    step: int
    losses: dict[str, float]


def best_device(named: str | None = None) -> torch.device:
    """Raises SwineherdError if the one that is `named` cannot be used."""
    if named:
        try:
            return torch.zeros(1, device=named).device
        except (RuntimeError, AssertionError) as error:
            cause = str(error).splitlines()[0]
            raise SwineherdError(f"PyTorch cannot train on {named!r}: {cause}") from error
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def train(
    objective: Objective, schedule: Schedule, checkpoint: Path, report: Callable[[Progress], None]
) -> None:
    """Goes on from `checkpoint` if it exists. The network ends as a running mean of itself."""
    net = objective.net.train()
    if not next(net.parameters()).is_mps:  # There this layout gives wrong numbers.
        net.to(memory_format=torch.channels_last)
    state = {name: t for name, t in net.state_dict().items() if t.is_floating_point()}
    mean = {name: tensor.clone() for name, tensor in state.items()}
    step, spent = _resume(checkpoint, state, mean)
    learning = [weights for weights in net.parameters() if weights.requires_grad]
    groups = [{"params": weights, "scale": _step_scale(weights)} for weights in learning]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01)
    rng = np.random.default_rng([schedule.seed, step])
    first, began, saved = step, time.monotonic() - spent, time.monotonic()
    while (done := max(step / schedule.steps, spent / schedule.seconds)) < 1:
        losses = objective.losses(rng, schedule.batch)
        torch.stack(list(losses.values())).sum().backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(learning, 20)
        step += 1
        share = min((step - first) / _WARM_UP, 1, (1.01 - done) / schedule.decay)
        for group in optimiser.param_groups:
            group["lr"] = share * schedule.learning_rate * group["scale"]
        optimiser.step()
        optimiser.zero_grad()
        for name, tensor in state.items():
            mean[name].lerp_(tensor, max(0.015, 12 / (step + 11)))
        spent = time.monotonic() - began
        report(Progress(done, step, {name: loss.item() for name, loss in losses.items()}))
        if time.monotonic() > saved + _SAVE_EVERY:
            _save(checkpoint, state, mean, step, spent)
            saved = time.monotonic()
    _save(checkpoint, state, mean, step, spent)
    net.load_state_dict(mean, strict=False)
    net.eval()


def _step_scale(weights: Tensor) -> float:
    """Under batch norm only a kernel's direction counts, so a large one needs large steps."""
    return max(1.0, float(weights.detach().std()) / _USUAL_KERNEL) if weights.ndim == 4 else 1.0


def seconds_spent(checkpoint: Path) -> float:
    return float(load(checkpoint.read_bytes())["progress"][1]) if checkpoint.exists() else 0.0


def _save(
    checkpoint: Path, state: dict[str, Tensor], mean: dict[str, Tensor], step: int, spent: float
) -> None:
    tensors = {**state, **{f"mean.{name}": tensor for name, tensor in mean.items()}}
    tensors["progress"] = torch.tensor([step, spent])
    write_atomically(checkpoint, save({k: t.cpu().contiguous() for k, t in tensors.items()}))


def _resume(
    checkpoint: Path, state: dict[str, Tensor], mean: dict[str, Tensor]
) -> tuple[int, float]:
    """Momenta are not kept: a short warm-up builds them again."""
    if not checkpoint.exists():
        return 0, 0.0
    tensors = load(checkpoint.read_bytes())
    for name in state:
        state[name].copy_(tensors[name])
        mean[name].copy_(tensors[f"mean.{name}"])
    step, spent = tensors["progress"].tolist()
    return int(step), spent
