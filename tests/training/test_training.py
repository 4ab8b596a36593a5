import subprocess
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load

from rebuilding.calibration_fitting import fit_evidence, fit_temperature
from rebuilding.export import export
from rebuilding.judge_fitting import fit_judge
from vision.common.bundled import bundled
from vision.networks.heads import NO_PIG, POSES
from vision.networks.manifest import FINDER, JUDGE, MANIFEST, READER, Manifest
from vision.networks.session import Session
from vision.pictures import Picture
from vision.reader import PigReader
from vision.reading import Contact, Pose
from vision.synth.living_room import LivingRoom
from vision.training.crop_dataset import CropDataset
from vision.training.loop import Schedule, train
from vision.training.losses import ClassifierLoss, DetectorLoss
from vision.training.nets import ClassifierNet, DetectorNet
from vision.training.tile_dataset import TileDataset
from vision.training.weights import load_into, replace_in

STUDIO = LivingRoom(seeds=range(3))


@pytest.mark.parametrize(("kind", "name"), [(DetectorNet, FINDER), (ClassifierNet, READER)])
def test_shipped_weights_load_back_into_ultralytics_with_the_same_outputs(tmp_path, kind, name):
    manifest, net = Manifest.load(bundled("models")), kind()
    load_into(net, manifest, name)
    shapes = [(1, 3, 96, 96), (1, 1, 48, 48)][: 2 if kind is ClassifierNet else 1]
    batch = [np.random.default_rng(0).random(shape, np.float32) for shape in shapes]
    with torch.no_grad():
        wanted = net.eval()(*map(torch.from_numpy, batch))[0].numpy()
    assert replace_in(manifest, name, net) == manifest.read(name)
    for source in (manifest, Manifest.write(tmp_path, {name: export(net)}, "")):
        np.testing.assert_allclose(Session(source, name, 1).run(*batch)[0], wanted, atol=0.01)


def test_a_crops_landmarks_lie_on_its_mask_however_it_is_turned():
    dataset, rng = CropDataset(STUDIO, [], 0), np.random.default_rng(0)
    crops = [dataset.draw(rng) for _ in range(25)]
    assert any(crop.kind == NO_PIG for crop in crops)
    for crop in filter(lambda crop: crop.solid, crops):
        inner = crop.landmarks[8:12].mean(axis=0)
        column, row = (inner * len(crop.masks[0])).astype(int)
        assert crop.masks[0, row, column] > 0.9
        snout_from_rump = crop.landmarks[0] - crop.landmarks[13]
        assert snout_from_rump @ crop.axes[:2, 0] > -0.01


def test_a_mirrored_crop_is_labelled_as_it_appears():
    crops, rng = CropDataset(STUDIO, [], 0), np.random.default_rng(1)
    crop = next(c for c in iter(lambda: crops.draw(rng), None) if c.solid and c.kind == 0)
    mirrored = crop.in_a_mirror()
    assert (POSES[crop.kind], POSES[mirrored.kind]) == (Pose.SIDE_DOT, Pose.SIDE_NO_DOT)
    assert np.linalg.det(mirrored.axes) == pytest.approx(1, abs=0.01)
    # A pig with the dot up lies on its left flank, and seems in a mirror to lie on its right.
    assert crop.axes[:, 1] @ crop.up < -0.8
    assert mirrored.axes[:, 1] @ mirrored.up > 0.8
    np.testing.assert_allclose(mirrored.in_a_mirror().landmarks, crop.landmarks, atol=1e-6)


def test_a_tiles_boxes_lie_inside_it():
    dataset, rng = TileDataset(STUDIO, [], 0), np.random.default_rng(0)
    boxes = np.vstack([dataset.draw(rng).boxes for _ in range(12)])
    assert len(boxes) > 5
    assert (np.abs(boxes[:, :2] - 0.5) + boxes[:, 2:] / 2 < 0.5001).all()


class Copying:
    """An objective that takes milliseconds: give back the input."""

    def __init__(self):
        torch.manual_seed(0)
        self.net = torch.nn.Sequential(
            torch.nn.Conv2d(3, 8, 1, bias=False), torch.nn.Conv2d(8, 3, 1)
        )

    def losses(self, rng, batch):
        pictures = torch.from_numpy(rng.standard_normal((batch, 3, 4, 4), np.float32))
        return {"copy": (self.net(pictures) - pictures).square().mean()}


def test_training_learns_and_resumes_where_it_stopped(tmp_path):
    checkpoint, first, second = tmp_path / "net.safetensors", [], []
    train(Copying(), Schedule(8, 0.1, steps=60), checkpoint, first.append)
    objective = Copying()
    train(objective, Schedule(8, 0.1, steps=120), checkpoint, second.append)
    assert (first[-1].step, second[0].step, second[-1].step) == (60, 61, 120)
    assert second[0].losses["copy"] < first[0].losses["copy"] / 3
    assert torch.equal(load(checkpoint.read_bytes())["mean.0.weight"], objective.net[0].weight)


def test_the_judge_learns_and_ignores_the_order_of_the_pigs():
    measures = np.random.default_rng(0).normal(size=(300, 2, 4))
    contacts = np.digitize(measures[:, :, 0].mean(axis=1), (-0.4, 0.4))
    judge = fit_judge(measures, contacts)
    assert (judge.chances(measures).argmax(axis=1) == contacts).mean() > 0.9
    np.testing.assert_allclose(judge.chances(measures), judge.chances(measures[:, ::-1]))


@pytest.mark.parametrize("power", [0.6, 1.5])
def test_calibration_undoes_too_much_or_too_little_confidence(power):
    rng = np.random.default_rng(0)
    true = rng.dirichlet([0.4] * 6, 4000)
    poses = (true.cumsum(axis=1) < rng.random((4000, 1))).sum(axis=1)
    blurred = np.arange(4000) % 2
    stated = true ** (1 / (power / 2**blurred))[:, None]
    fitted = fit_temperature(stated, 0.03 * 2.0**blurred, poses)
    assert fitted == pytest.approx((power, 1), abs=0.21)


def test_the_verifier_is_fitted_to_the_evidence_that_tells():
    rng, weights = np.random.default_rng(0), np.array([-3, 1.5, 0.5, -2, -2, 5, -3])
    rows = np.c_[np.ones(20000), rng.normal(size=(20000, 6))]
    truths = rng.random(20000) < 1 / (1 + np.exp(-rows @ weights))
    assert fit_evidence(rows, truths.astype(float)) == pytest.approx(weights, abs=0.25)


@pytest.fixture(params=["77e43d1", "ecfa26a"], ids=["format 3", "format 4"])
def released(request, tmp_path):
    """The model folder that a release shipped."""
    for name in (FINDER, READER, JUDGE, MANIFEST):
        command = ["git", "show", f"{request.param}:models/{name}"]
        shown = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, check=False)
        if shown.returncode:
            pytest.skip("this copy lacks the git history with the released models")
        (tmp_path / name).write_bytes(shown.stdout)
    return Manifest.load(tmp_path)


def test_a_released_model_still_reads_and_trains(released, tmp_path):
    throw = Picture.open(bundled("samples") / "throw_1.jpg")
    oinker = Picture.open(bundled("samples") / "throw_7.jpg")
    reader = PigReader(released.folder)
    assert {pig.pose for pig in reader.read(throw).pigs} == {Pose.TROTTER, Pose.SNOUTER}
    assert reader.read(oinker).contact is Contact.TOUCHING
    for net, name, loss, dataset in (
        (DetectorNet(), FINDER, DetectorLoss, TileDataset),
        (ClassifierNet(), READER, ClassifierLoss, CropDataset),
    ):
        load_into(net, released, name)
        assert replace_in(released, name, net) == released.read(name)
        objective = loss(net, dataset(STUDIO, [], 0))
        train(objective, Schedule(4, 0.01, steps=1), tmp_path / f"{name}.state", lambda _: None)
        assert replace_in(released, name, net) != released.read(name)


def test_a_released_model_reads_the_same_once_training_has_written_it_anew(released, tmp_path):
    """Training keeps a classifier of format 3 as it is, in a folder of today's format."""
    files = {name: released.read(name) for name in (FINDER, READER, JUDGE)}
    anew = Manifest.write(tmp_path / "anew", files, "")
    throw = Picture.open(bundled("samples") / "throw_1.jpg")
    assert PigReader(anew.folder).read(throw) == PigReader(released.folder).read(throw)
