"""What each network is asked, and how wrong its answers are."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.networks import heads
from vision.networks.crops import standardised
from vision.training.crop_dataset import UNKNOWN, Crop
from vision.training.nets import ClassifierNet, DetectorNet
from vision.training.speed import quickest
from vision.training.tile_dataset import Tile

_DRIFT = 3.0
_TEMPERATURE = 2


def tensor(net: nn.Module, values: object) -> Tensor:
    return torch.from_numpy(np.asarray(values, np.float32)).to(next(net.parameters()).device)


def detector_loss(net: DetectorNet, tiles: Sequence[Tile]) -> dict[str, Tensor]:
    """Ultralytics' own."""
    pictures = tensor(net, [tile.pixels for tile in tiles]).permute(0, 3, 1, 2) / 255
    truth = {
        "batch_idx": tensor(net, [k for k, tile in enumerate(tiles) for _ in tile.boxes]),
        "cls": tensor(net, [number for tile in tiles for number in tile.classes]),
        "bboxes": tensor(net, np.vstack([tile.boxes for tile in tiles])),
    }
    with quickest(net):
        found = net(pictures)
    found |= {"boxes": found["boxes"].float(), "scores": found["scores"].float()}
    found["feats"] = [maps.float() for maps in found["feats"]]
    parts = net.yolo.init_criterion()(found, truth)[0] / len(tiles)
    return dict(zip(("box", "class", "edges"), parts, strict=True))


def classifier_loss(
    net: ClassifierNet, crops: Sequence[Crop], teacher: ClassifierNet | None = None
) -> dict[str, Tensor]:
    """On crops that are not the user's `own`, the network is also held to a `teacher`'s answers."""
    pictures = tensor(net, standardised(np.array([crop.pixels for crop in crops])))
    known = tensor(net, [[crop.known] for crop in crops])
    if echoes := [k for k, crop in enumerate(crops) if crop.echo]:
        with torch.no_grad():
            drawn = _masks(net.eval()(pictures[echoes], known[echoes])[1])
        known[echoes] = drawn[:, :1].sigmoid()
        net.train()
    with quickest(net):
        whole, cells = (output.float() for output in net(pictures, known))
    kinds = tensor(net, [crop.kind for crop in crops]).long()
    cues = tensor(net, [crop.cue for crop in crops]).long()
    wrong_cue = functional.cross_entropy(whole[:, heads.CUE], cues, reduction="none")
    losses = {"kind": 2.5 * kind_loss(whole[:, heads.KIND], kinds), "cue": 2.5 * wrong_cue.mean()}
    if net.knows_mirrors:
        losses["mirror"] = _mirror_loss(whole, kinds, tensor(net, [c.mirrored for c in crops]))
    if solid := [k for k, crop in enumerate(crops) if crop.solid]:
        losses |= _shape_losses(net, whole[solid], cells[solid], [crops[k] for k in solid])
    if teacher and (usual := [k for k, crop in enumerate(crops) if not crop.own]):
        with torch.no_grad(), quickest(teacher):
            answers = [output.float() for output in teacher(pictures[usual], known[usual])]
        drift = _drift(whole[usual], cells[usual], *answers)
        losses["drift"] = _DRIFT * len(usual) / len(crops) * drift
    return losses


def _drift(whole: Tensor, cells: Tensor, whole_before: Tensor, cells_before: Tensor) -> Tensor:
    """Li and Hoiem's learning without forgetting: distillation from the starting weights."""
    drift = functional.smooth_l1_loss(cells, cells_before)
    for head in heads.KIND, heads.CUE:
        now, before = (one[:, head] / _TEMPERATURE for one in (whole, whole_before))
        divergence = functional.kl_div(now.log_softmax(1), before.softmax(1), reduction="batchmean")
        drift = drift + _TEMPERATURE**2 * divergence
    return drift


def kind_loss(logits: Tensor, kinds: Tensor) -> Tensor:
    wrong = functional.cross_entropy(logits, kinds, reduction="none", label_smoothing=0.01)
    # A pig of unknown pose is still a pig.
    no_pig = logits.softmax(1)[:, heads.NO_PIG]
    return (wrong - (kinds == UNKNOWN) * torch.log(1.001 - no_pig)).mean()


def _mirror_loss(whole: Tensor, kinds: Tensor, mirrored: Tensor) -> Tensor:
    """Only the true pose's logit is asked, so that pose and mirroring have a joint chance."""
    posed = (kinds >= 0) & (kinds < heads.LEANING)
    logits = whole[:, heads.MIRRORED].gather(1, (kinds * posed)[:, None])[:, 0]
    wrong = functional.binary_cross_entropy_with_logits(logits, mirrored, reduction="none")
    return 1.5 * (wrong * posed).mean()


def _shape_losses(
    net: nn.Module, whole: Tensor, cells: Tensor, crops: Sequence[Crop]
) -> dict[str, Tensor]:
    up, axes, landmarks, masks = (
        tensor(net, [getattr(crop, name) for crop in crops])
        for name in ("up", "axes", "landmarks", "masks")
    )
    wrong_mask = functional.binary_cross_entropy_with_logits(_masks(cells), masks, reduction="none")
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
