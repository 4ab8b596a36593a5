"""The training loop: resumable, on a budget of steps or of time."""

import time
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import cv2
import numpy as np
import torch
from safetensors.torch import load, save
from torch import Tensor, nn
from torch.utils import data

from vision.common.atomic import write_atomically
from vision.common.errors import SwineherdError
from vision.synth.studio import Rng
from vision.training.muon import Muon

_SAVE_EVERY = 20
"""Seconds."""
_WARM_UP = 20
"""Steps."""
_USUAL_KERNEL = 0.15

Net = TypeVar("Net", bound=nn.Module)
Item = TypeVar("Item")
Item_co = TypeVar("Item_co", covariant=True)
Loss = Callable[[Net, Sequence[Item]], dict[str, Tensor]]
"""Named parts, whose sum training lowers."""


class Dataset(Protocol[Item_co]):
    def draw(self, rng: Rng) -> Item_co: ...


@dataclass(frozen=True)
class Schedule:
    """Training ends at `steps` or after `seconds`, whichever comes first."""

    batch: int
    learning_rate: float
    """AdamW's."""
    turn: float = 0.0
    """Radians by which Muon turns a kernel in a step. With none, AdamW trains the kernels too."""
    steps: float = float("inf")
    seconds: float = float("inf")
    decay: float = 0.5
    """The last share of training, over which both rates fall to nothing."""
    seed: int = 0
    workers: int = 0
    """Processes that draw the batches."""


@dataclass(frozen=True)
class Progress(Generic[Net]):
    done: float
    step: int
    seconds: float
    losses: dict[str, float]
    mean: Net
    """The network as it would be if training ended now."""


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
    net: Net,
    dataset: Dataset[Item],
    loss: Loss[Net, Item],
    schedule: Schedule,
    checkpoint: Path,
    report: Callable[[Progress[Net]], None],
) -> None:
    """Goes on from `checkpoint` if it exists. The network ends as a running mean of itself."""
    if not next(net.parameters()).is_mps:  # There this layout gives wrong numbers.
        net.to(memory_format=torch.channels_last)
    mean = deepcopy(net).eval()
    both = nn.ModuleDict({"net": net, "mean": mean})
    step, spent = _resume(checkpoint, both)
    pairs = list(zip(mean.state_dict().values(), net.state_dict().values(), strict=True))
    descend = _optimiser(net.train(), schedule)
    batches = data.DataLoader(
        _Batches(dataset, schedule),
        batch_size=None,
        sampler=count(step),
        num_workers=schedule.workers,
        collate_fn=list,
        worker_init_fn=_keep_to_one_core,
    )
    first, began, saved = step, time.monotonic() - spent, time.monotonic()
    done = max(step / schedule.steps, spent / schedule.seconds)
    for batch in batches if done < 1 else ():
        losses = loss(net, batch)
        torch.stack(list(losses.values())).sum().backward()  # type: ignore[no-untyped-call]
        step += 1
        descend(min((step - first) / _WARM_UP, 1, (1.01 - done) / schedule.decay))
        for average, tensor in pairs:
            if tensor.is_floating_point():
                average.lerp_(tensor, max(0.015, 12 / (step + 11)))
        spent = time.monotonic() - began
        done = min(max(step / schedule.steps, spent / schedule.seconds), 1)
        report(Progress(done, step, spent, {k: part.item() for k, part in losses.items()}, mean))
        if done == 1 or time.monotonic() > saved + _SAVE_EVERY:
            _save(checkpoint, both, step, spent)
            saved = time.monotonic()
        if done == 1:
            break
    net.load_state_dict(mean.state_dict())
    net.eval()


@dataclass
class _Batches(data.Dataset[Any]):
    """Each step has its own seed, so a resumed run draws what an unbroken one would."""

    dataset: Dataset[Any]
    schedule: Schedule

    def __getitem__(self, step: int) -> list[Any]:
        rng = np.random.default_rng([self.schedule.seed, step])
        return [self.dataset.draw(rng) for _ in range(self.schedule.batch)]


def _keep_to_one_core(_: int) -> None:
    cv2.setNumThreads(0)


def _optimiser(net: nn.Module, schedule: Schedule) -> Callable[[float], None]:
    """Takes a step, at a share of the schedule's rates."""
    learning = [weights for weights in net.parameters() if weights.requires_grad]
    kernels = {w for w in learning if schedule.turn and w.shape[2:] == (3, 3) and w.shape[1] > 3}
    groups = [{"params": w, "scale": _step_scale(w)} for w in learning if w not in kernels]
    adam, muon = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01), Muon(kernels)

    def descend(share: float) -> None:
        nn.utils.clip_grad_norm_(learning, 20)
        for group in adam.param_groups:
            group["lr"] = share * schedule.learning_rate * group["scale"]
        adam.step()
        muon.step(share * schedule.turn)
        net.zero_grad()

    return descend


def _step_scale(weights: Tensor) -> float:
    """Under batch norm only a kernel's direction counts, so a large one needs large steps."""
    return max(1.0, float(weights.detach().std()) / _USUAL_KERNEL) if weights.ndim == 4 else 1.0


def seconds_spent(checkpoint: Path) -> float:
    return float(load(checkpoint.read_bytes())["progress"][1]) if checkpoint.exists() else 0.0


def _save(checkpoint: Path, both: nn.Module, step: int, spent: float) -> None:
    tensors = {**both.state_dict(), "progress": torch.tensor([step, spent], dtype=torch.float64)}
    write_atomically(checkpoint, save({k: t.cpu().contiguous() for k, t in tensors.items()}))


def _resume(checkpoint: Path, both: nn.Module) -> tuple[int, float]:
    """Momenta are not kept: a short warm-up builds them again."""
    if not checkpoint.exists():
        return 0, 0.0
    tensors = load(checkpoint.read_bytes())
    step, spent = tensors.pop("progress").tolist()
    both.load_state_dict(tensors)
    return int(step), spent
