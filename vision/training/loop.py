"""The training loop: resumable, on a budget of steps or of time."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load, save
from torch import Tensor, nn

from vision.atomic import write_atomically
from vision.training.lessons import Lesson
from vision.training.muon import Muon

_SAVE_EVERY = 20
"""Seconds."""


@dataclass(frozen=True)
class Schedule:
    """Training ends at `steps` or after `seconds`, whichever comes first."""

    batch: int
    pace: float
    steps: float = float("inf")
    seconds: float = float("inf")
    decay: float = 0.5
    """The last share of training, over which the pace falls to nothing."""
    seed: int = 0


@dataclass(frozen=True)
class Report:
    done: float
    step: int
    losses: dict[str, float]


def best_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def train(
    lesson: Lesson,
    schedule: Schedule,
    checkpoint: Path,
    report: Callable[[Report], None],
    gentle: nn.Module | None = None,
) -> None:
    """Goes on from `checkpoint` if it exists. The network ends as a running mean of itself."""
    net = lesson.net.to(memory_format=torch.channels_last).train()
    state = {name: t for name, t in net.state_dict().items() if t.is_floating_point()}
    mean = {name: tensor.clone() for name, tensor in state.items()}
    step, spent = _resume(checkpoint, state, mean)
    optimiser = Muon(net, schedule.pace, gentle)
    rng = np.random.default_rng([schedule.seed, step])
    first, began, saved = step, time.monotonic() - spent, time.monotonic()
    while (done := max(step / schedule.steps, spent / schedule.seconds)) < 1:
        losses = lesson.losses(rng, schedule.batch)
        torch.stack(list(losses.values())).sum().backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(net.parameters(), 20)
        step += 1
        optimiser.step(min((step - first) / 15, 1, (1.01 - done) / schedule.decay))
        for name, tensor in state.items():
            mean[name].lerp_(tensor, max(0.015, 12 / (step + 11)))
        spent = time.monotonic() - began
        report(Report(done, step, {name: loss.item() for name, loss in losses.items()}))
        if time.monotonic() > saved + _SAVE_EVERY:
            _save(checkpoint, state, mean, step, spent)
            saved = time.monotonic()
    _save(checkpoint, state, mean, step, spent)
    net.load_state_dict(mean, strict=False)
    net.eval()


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
