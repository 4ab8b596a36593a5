"""The change classifier's layers, its loss and its export."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from rebuilding.change.views import COARSE, Views
from rebuilding.export import to_onnx
from vision.networks.change import HANDS, PLACE, SIDE
from vision.training.losses import tensor

_LAYERS = ((24, 4, 2, 1), (40, 3, 2, 1), (40, 3, 1, 1), (64, 3, 2, 1), (64, 3, 1, 1), (96, 3, 2, 1))
"""Channels, kernel, stride and padding."""
_WIDTH = 160


class ChangeNet(nn.Module):
    """Takes two views in six channels, from 0 to 255."""

    def __init__(self) -> None:
        super().__init__()
        layers, inputs = nn.Sequential(), 9
        for outputs, *shape in (*_LAYERS, (_WIDTH, 3, 1, 0)):
            kernel, stride, padding = shape
            layers.append(nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False))
            layers.extend([nn.BatchNorm2d(outputs), nn.ReLU()])
            inputs = outputs
        self.layers, self.answers = layers, nn.Linear(_WIDTH, HANDS.stop + 2 * COARSE**2)

    def forward(self, views: Tensor) -> Tensor:
        logs = torch.log(views + 12)
        own, other = (logs - logs.mean(dim=(2, 3), keepdim=True)).chunk(2, dim=1)
        # Faint changes are raised, for a pig or a hand of the table's own colour.
        faint = torch.tanh(6 * (own - other))
        inputs = torch.cat([2 * (logs - logs[:, :3].mean(dim=(1, 2, 3), keepdim=True)), faint], 1)
        answers: Tensor = self.answers(self.layers(inputs).flatten(1))
        return answers


def change_loss(net: ChangeNet, batch: Sequence[Views]) -> dict[str, Tensor]:
    views, place, hands, masks = (tensor(net, part) for part in zip(*batch, strict=True))
    answers = net(views.permute(0, 3, 1, 2))
    wrong = functional.binary_cross_entropy_with_logits
    return {
        "place": functional.cross_entropy(answers[:, PLACE], place),
        "hands": 2 * wrong(answers[:, HANDS], hands),
        "masks": 3 * wrong(answers[:, HANDS.stop :], masks.flatten(1)),
    }


def export_change(net: ChangeNet) -> bytes:
    free = {name: {0: "pairs"} for name in ("views", "answers")}
    return to_onnx(net, {"views": torch.zeros(1, 6, SIDE, SIDE)}, ["answers"], free)
