"""The arrival classifier's layers, its loss and its export."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rebuilding.arrival.clips import FACTS, Clip, any_clip
from rebuilding.arrival.sprites import Sprites
from rebuilding.export import to_onnx
from vision.networks.arrival import BEARING, FRAMES, SIDE, WAYS, Way
from vision.synth.studio import Rng
from vision.training.pool import Pool
from vision.training.speed import quickest

_WIDTH = 96


def _block(inputs: int, outputs: int, stride: int) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class ArrivalNet(nn.Module):
    """A small encoder for each frame, then a GRU that goes back in time from the newest.

    Takes clips x frames x BGR x height x width, from 0 to 255.
    """

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(_block(8, 16, 2), _block(16, 24, 2), _block(24, 32, 2))
        self.context = _block(32, 32, 1)
        self.masks = nn.Conv2d(32, 3, 1)
        self.embed = nn.Sequential(
            _block(32, 48, 2), nn.Flatten(), nn.Linear(48 * 9, _WIDTH), nn.LayerNorm(_WIDTH)
        )
        self.facts = nn.Linear(_WIDTH, FACTS)
        self.memory = nn.GRU(_WIDTH, _WIDTH, batch_first=True)
        self.head = nn.Sequential(
            nn.Linear(2 * _WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, BEARING.stop)
        )

    def forward(self, clips: Tensor) -> Tensor:
        return self.with_hints(_channels(clips))[0]

    def with_hints(self, channels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        cells = self.stem(channels)
        cells = cells + self.context(cells)
        frames = self.embed(cells).reshape(-1, FRAMES, _WIDTH)
        with torch.autocast("cpu", enabled=False):
            frames = frames.float()
            states = self.memory(frames.flip(1))[0]
            summary = torch.cat([states[:, -1], states.max(dim=1).values], 1)
            return self.head(summary), self.masks(cells.float()), self.facts(frames)


def _channels(clips: Tensor) -> Tensor:
    """Each frame, how it differs from the last, and how much from the frames beside it."""
    logs = torch.log(clips + 12)
    logs = logs - logs[:, -1:].mean(dim=(3, 4), keepdim=True)
    # Faint changes are raised, for a pig or a hand of the table's own colour.
    from_last = torch.tanh(4 * (logs - logs[:, -1:]))
    steps = torch.tanh(2 * (logs[:, 1:] - logs[:, :-1]).abs().sum(dim=2, keepdim=True))
    none = 0 * steps[:, :1]
    channels = [2 * logs, from_last, torch.cat([none, steps], 1), torch.cat([steps, none], 1)]
    return torch.cat(channels, 2).reshape(-1, 8, SIDE, SIDE)


class ClipDataset:
    def __init__(self, sprites: Sprites) -> None:
        self._clips = Pool(partial(any_clip, sprites), uses=8, least=800)

    def draw(self, rng: Rng) -> Clip:
        clip = _turned(self._clips.draw(rng), rng)
        tinted = clip.pixels * np.exp(rng.normal(0, 0.12, 3)).astype(np.float32)
        return clip._replace(pixels=np.minimum(tinted, 255).astype(np.uint8))


def arrival_loss(net: ArrivalNet, clips: Sequence[Clip]) -> dict[str, Tensor]:
    channels = torch.empty(len(clips) * FRAMES, 8, SIDE, SIDE, memory_format=torch.channels_last)
    # Clip by clip, which stays in the processor's cache.
    for clip, part in zip(clips, torch.split(channels, FRAMES), strict=True):
        pixels = torch.from_numpy(clip.pixels.transpose(0, 3, 1, 2).copy())
        part.copy_(_channels(pixels[None]))
    with quickest(net):
        outputs, masks, facts = net.with_hints(channels)
    ways = torch.tensor([clip.way for clip in clips])
    throwers = torch.tensor([(clip.thrower.real, clip.thrower.imag) for clip in clips]).float()
    misses = (outputs[:, BEARING] - throwers).square().sum(dim=1)
    true_masks = torch.from_numpy(np.concatenate([clip.masks for clip in clips])) / 255
    # A pig fills only part of a cell.
    true_masks = (true_masks * torch.tensor([1, 3, 4]).reshape(3, 1, 1)).clamp(max=1)
    wrong = functional.binary_cross_entropy_with_logits(masks, true_masks, reduction="none")
    true_facts = torch.from_numpy(np.array([clip.facts for clip in clips]))
    untrue = functional.binary_cross_entropy_with_logits(facts, true_facts, reduction="none")
    return {
        "facts": 8 * (untrue.mean(dim=(1, 2)) * (ways != Way.CUT)).mean(),
        "way": functional.cross_entropy(outputs[:, WAYS], ways, label_smoothing=0.005),
        "bearing": (misses * (ways == Way.THROWN)).mean(),
        "masks": wrong.mean(dim=(0, 2, 3)) @ torch.tensor([1.0, 3.0, 10.0]),
    }


def _turned(clip: Clip, rng: Rng) -> Clip:
    """One of the square's eight symmetries. At this size a mirrored pig is just a pig."""
    pixels, way, thrower, masks, facts = clip
    if rng.random() < 0.5:
        pixels, masks, thrower = pixels[:, ::-1], masks[:, :, ::-1], thrower.conjugate()
    turns = int(rng.integers(4))
    pixels, masks = np.rot90(pixels, turns, (1, 2)), np.rot90(masks, turns, (2, 3))
    return Clip(pixels, way, thrower * (-1j) ** turns, masks, facts)


def export_arrival(net: ArrivalNet) -> bytes:
    return to_onnx(net, {"clips": torch.zeros(1, FRAMES, 3, SIDE, SIDE)}, ["outputs"], {})
