"""What each network is asked, and how wrong its answers are."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.networks import heads
from vision.networks.crops import standardised
from vision.synth.studio import Rng
from vision.training.crop_dataset import UNKNOWN, Crop, CropDataset
from vision.training.nets import ClassifierNet, DetectorNet
from vision.training.precision import quickest
from vision.training.tile_dataset import TileDataset


class Objective(Protocol):
    @property
    def net(self) -> nn.Module: ...

    def losses(self, rng: Rng, batch: int) -> dict[str, Tensor]:
        """On a fresh batch. Their sum is what training lowers."""


def _tensor(net: nn.Module, values: object) -> Tensor:
    return torch.from_numpy(np.asarray(values, np.float32)).to(next(net.parameters()).device)


class DetectorLoss:
    def __init__(self, net: DetectorNet, dataset: TileDataset) -> None:
        self.net, self._dataset = net, dataset
        self._criterion = net.yolo.init_criterion()

    def losses(self, rng: Rng, batch: int) -> dict[str, Tensor]:
        tiles = [self._dataset.draw(rng) for _ in range(batch)]
        pictures = _tensor(self.net, [tile.pixels for tile in tiles]).permute(0, 3, 1, 2) / 255
        owners = _tensor(self.net, [k for k, tile in enumerate(tiles) for _ in tile.boxes])
        boxes = _tensor(self.net, np.vstack([tile.boxes for tile in tiles]))
        truth = {"batch_idx": owners, "cls": torch.zeros_like(owners), "bboxes": boxes}
        with quickest(self.net):
            found = self.net(pictures)
        found |= {"boxes": found["boxes"].float(), "scores": found["scores"].float()}
        found["feats"] = [maps.float() for maps in found["feats"]]
        parts = self._criterion(found, truth)[0] / batch
        return dict(zip(("box", "pig", "edges"), parts, strict=True))


class ClassifierLoss:
    def __init__(self, net: ClassifierNet, dataset: CropDataset) -> None:
        self.net, self._dataset = net, dataset

    def losses(self, rng: Rng, batch: int) -> dict[str, Tensor]:
        crops = [self._dataset.draw(rng) for _ in range(batch)]
        if self.net.knows_mirrors:
            crops = [c.in_a_mirror() if rng.random() < heads.MIRRORED_SHARE else c for c in crops]
        pictures = _tensor(self.net, standardised(np.array([crop.pixels for crop in crops])))
        known = _tensor(self.net, [[crop.known] for crop in crops])
        if echoes := [k for k, crop in enumerate(crops) if crop.echo]:
            with torch.no_grad():
                drawn = _masks(self.net.eval()(pictures[echoes], known[echoes])[1])
            known[echoes] = drawn[:, :1].sigmoid()
            self.net.train()
        with quickest(self.net):
            whole, cells = (output.float() for output in self.net(pictures, known))
        kinds = _tensor(self.net, [crop.kind for crop in crops]).long()
        cues = _tensor(self.net, [crop.cue for crop in crops]).long()
        wrong_kind = functional.cross_entropy(
            whole[:, heads.KIND], kinds, reduction="none", label_smoothing=0.01
        )
        # A pig of unknown pose is still a pig.
        no_pig = whole[:, heads.KIND].softmax(1)[:, heads.NO_PIG]
        wrong_kind = wrong_kind - (kinds == UNKNOWN) * torch.log(1.001 - no_pig)
        wrong_cue = functional.cross_entropy(whole[:, heads.CUE], cues, reduction="none")
        losses = {"kind": 2.5 * wrong_kind.mean(), "cue": 2.5 * wrong_cue.mean()}
        if self.net.knows_mirrors:
            losses["mirror"] = self._mirror_loss(whole, kinds, crops)
        if solid := [k for k, crop in enumerate(crops) if crop.solid]:
            losses |= self._shape_losses(whole[solid], cells[solid], [crops[k] for k in solid])
        return losses

    def _mirror_loss(self, whole: Tensor, kinds: Tensor, crops: Sequence[Crop]) -> Tensor:
        """Only the true pose's logit is asked, so that pose and mirroring have a joint chance."""
        posed = (kinds >= 0) & (kinds < heads.LEANING)
        logits = whole[:, heads.MIRRORED].gather(1, (kinds * posed)[:, None])[:, 0]
        mirrored = _tensor(self.net, [crop.mirrored for crop in crops])
        wrong = functional.binary_cross_entropy_with_logits(logits, mirrored, reduction="none")
        return 1.5 * (wrong * posed).mean()

    def _shape_losses(
        self, whole: Tensor, cells: Tensor, crops: Sequence[Crop]
    ) -> dict[str, Tensor]:
        up, axes, landmarks, masks = (
            _tensor(self.net, [getattr(crop, name) for crop in crops])
            for name in ("up", "axes", "landmarks", "masks")
        )
        drawn = _masks(cells)
        wrong_mask = functional.binary_cross_entropy_with_logits(drawn, masks, reduction="none")
        return {
            "up": (whole[:, heads.UP] - up).norm(dim=1).mean(),
            "axes": 0.6 * (whole[:, heads.AXES] - axes.flatten(1)).norm(dim=1).mean(),
            "mask": 4 * wrong_mask[:, 0].mean() + 2 * wrong_mask[:, 1].mean(),
            **_landmark_losses(cells, landmarks * heads.GRID),
        }


def _masks(cells: Tensor) -> Tensor:
    return functional.pixel_shuffle(cells[:, heads.MASKS], heads.MASK // heads.GRID)


def _landmark_losses(cells: Tensor, landmarks: Tensor) -> dict[str, Tensor]:
    """Cells near a landmark should claim it, point at it, and know how far off they are."""
    along = torch.arange(heads.GRID, device=cells.device) + 0.5
    centres = torch.stack(torch.meshgrid(along, along, indexing="xy")).flatten(1)
    wanted = landmarks[..., None] - centres
    near = (-wanted.square().sum(2) / 0.7).softmax(-1)
    cells = cells.flatten(2)
    heat = functional.kl_div(cells[:, heads.HEAT].log_softmax(-1), near, reduction="none")
    off = (cells[:, heads.OFFSET].reshape(wanted.shape) - wanted).abs().mean(2)
    spread = cells[:, heads.SPREAD].clamp(-3, 2)
    return {
        "heat": heat.sum(-1).mean(),
        # The gap between two pigs is only as good as their landmarks.
        "offset": 2 * (near * (off * torch.exp(-spread) + spread)).sum(-1).mean(),
    }
