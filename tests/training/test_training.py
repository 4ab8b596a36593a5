import csv
import subprocess
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load

from rebuilding.calibration_fitting import fit_evidence, fit_temperature
from rebuilding.export import export
from rebuilding.judge_fitting import fit_judge
from rebuilding.runs import Run
from rebuilding.shards import Shards, write_shard
from rebuilding.validation import Scores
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
from vision.training.losses import classifier_loss, detector_loss
from vision.training.nets import ClassifierNet, DetectorNet
from vision.training.scenes import rendered_on_demand
from vision.training.speed import Winograd
from vision.training.tile_dataset import TileDataset
from vision.training.weights import load_into, replace_in

STUDIO = LivingRoom(seeds=range(3))
SOURCES = rendered_on_demand(STUDIO)


@pytest.mark.parametrize(("kind", "name"), [(DetectorNet, FINDER), (ClassifierNet, READER)])
def test_shipped_weights_load_back_into_ultralytics_with_the_same_outputs(tmp_path, kind, name):
    manifest, net = Manifest.load(bundled("models")), kind()
    load_into(net, manifest, name)
    shapes = [(1, 3, 96, 96), (1, 1, 48, 48)][: 2 if kind is ClassifierNet else 1]
    batch = [np.random.default_rng(0).random(shape, np.float32) for shape in shapes]
    with torch.no_grad():
        wanted = net.eval()(*map(torch.from_numpy, batch))[0].numpy()
    assert replace_in(manifest, name, net) == manifest.read(name)
    for content in (manifest.read(name), export(net)):
        source = Manifest.write(tmp_path, {name: content}, "")
        np.testing.assert_allclose(Session(source, name, 1).run(*batch)[0], wanted, atol=0.01)


def test_a_crops_landmarks_lie_on_its_mask_however_it_is_turned():
    dataset, rng = CropDataset(SOURCES, [], 0), np.random.default_rng(0)
    crops = [dataset.draw(rng) for _ in range(25)]
    assert any(crop.kind == NO_PIG for crop in crops)
    for crop in filter(lambda crop: crop.solid, crops):
        inner = crop.landmarks[8:12].mean(axis=0)
        column, row = (inner * len(crop.masks[0])).astype(int)
        assert crop.masks[0, row, column] > 0.9
        snout_from_rump = crop.landmarks[0] - crop.landmarks[13]
        assert snout_from_rump @ crop.axes[:2, 0] > -0.01


def test_a_mirrored_crop_is_labelled_as_it_appears():
    crops, rng = CropDataset(SOURCES, [], 0, mirrors=False), np.random.default_rng(1)
    crop = next(c for c in iter(lambda: crops.draw(rng), None) if c.solid and c.kind == 0)
    mirrored = crop.in_a_mirror()
    assert (POSES[crop.kind], POSES[mirrored.kind]) == (Pose.SIDE_DOT, Pose.SIDE_NO_DOT)
    assert np.linalg.det(mirrored.axes) == pytest.approx(1, abs=0.01)
    # A pig with the dot up lies on its left flank, and seems in a mirror to lie on its right.
    assert crop.axes[:, 1] @ crop.up < -0.8
    assert mirrored.axes[:, 1] @ mirrored.up > 0.8
    np.testing.assert_allclose(mirrored.in_a_mirror().landmarks, crop.landmarks, atol=1e-6)


def test_a_tiles_boxes_lie_inside_it():
    dataset, rng = TileDataset(STUDIO, SOURCES, [], 0), np.random.default_rng(0)
    boxes = np.vstack([dataset.draw(rng).boxes for _ in range(12)])
    assert len(boxes) > 5
    assert (np.abs(boxes[:, :2] - 0.5) + boxes[:, 2:] / 2 < 0.5001).all()


class Noise:
    def draw(self, rng):
        return rng.standard_normal((4, 4, 4), np.float32)


def copier():
    """A network that learns in milliseconds to give back its input."""
    torch.manual_seed(0)
    first = torch.nn.Conv2d(4, 8, 3, padding=1, bias=False)
    return torch.nn.Sequential(first, torch.nn.Conv2d(8, 4, 1))


def copy_loss(net, batch):
    pictures = torch.from_numpy(np.array(batch))
    return {"copy": (net(pictures) - pictures).square().mean()}


@pytest.mark.parametrize("turn", [0, 0.05], ids=["AdamW", "Muon"])
def test_training_learns_and_resumes_where_it_stopped(tmp_path, turn):
    checkpoint, first, second, net = tmp_path / "net.safetensors", [], [], copier()
    train(copier(), Noise(), copy_loss, Schedule(8, 0.1, turn, 60), checkpoint, first.append)
    train(net, Noise(), copy_loss, Schedule(8, 0.1, turn, 120), checkpoint, second.append)
    assert (first[-1].step, second[0].step, second[-1].step) == (60, 61, 120)
    assert second[0].losses["copy"] < first[0].losses["copy"] / 3
    assert torch.equal(load(checkpoint.read_bytes())["mean.0.weight"], net[0].weight)


def test_a_run_records_its_results_and_starts_afresh_only_when_its_settings_change(tmp_path):
    def run(rate, **settings):
        said, scores = [], Scores({"right": 0.5}, ["pig", "none"], np.array([[3, 1], [0, 2]]))
        run = Run(tmp_path / "copy", settings, said.append, epochs=4)
        run.train(copier(), Noise(), copy_loss, Schedule(8, rate, steps=8), lambda _: scores)
        return said

    assert len(run(0.1, scenes=1)) == 4
    rows = list(csv.DictReader((tmp_path / "copy" / "results.csv").read_text().splitlines()))
    assert [(float(row["step"]), row["val/right"]) for row in rows] == [
        (step, "0.5") for step in (2, 4, 6, 8)
    ]
    for name in ("results.png", "confusion_matrix.png"):
        assert min(Picture.open(tmp_path / "copy" / name).size) > 200
    assert run(0.1, scenes=1) == []
    afresh, *epochs = run(0.2, scenes=2)
    assert "starts afresh, because of a change in learning_rate, scenes" in afresh
    assert len(epochs) == 4
    assert (tmp_path / "copy-before" / "checkpoint.safetensors").exists()


@pytest.mark.parametrize("side", [6, 12, 16])
def test_winograds_convolution_gives_the_same_numbers_and_gradients(side):
    torch.manual_seed(0)
    layer = torch.nn.Conv2d(96, 40, 3, padding=1, bias=False)
    maps = torch.randn(2, 96, side, side, requires_grad=True)
    with Winograd():
        quick = layer(maps)
    usual, inputs = layer(maps), (maps, layer.weight)
    assert not torch.equal(quick, usual)
    gradients = (torch.autograd.grad(y.square().sum(), inputs) for y in (quick, usual))
    for one, other in (quick, usual), *zip(*gradients, strict=True):
        assert (one - other).abs().max() < 1e-4 * other.abs().max()


def test_a_scene_comes_back_from_its_shard_with_its_truth(tmp_path):
    rng = np.random.default_rng(0)
    scene = SOURCES["pairs"].draw(rng)
    write_shard(tmp_path / "pairs-0.zip", [scene])
    back = Shards([tmp_path / "pairs-0.zip"], 1).draw(rng)
    assert np.abs(back.pixels.astype(int) - scene.pixels).mean() < 3
    for pig, same in zip(scene.subjects, back.subjects, strict=True):
        assert (pig.box, pig.kind, pig.cue) == (same.box, same.kind, same.cue)
        for name, truth in vars(pig.solid).items():
            np.testing.assert_allclose(getattr(same.solid, name), truth)


def test_a_loaders_workers_draw_the_batches_that_one_process_would(tmp_path):
    rng = np.random.default_rng(0)
    for kind, source in SOURCES.items():
        write_shard(tmp_path / kind, [source.draw(rng) for _ in range(3)])
    crops = CropDataset({kind: Shards([tmp_path / kind], 3) for kind in SOURCES}, [], 0)
    drawn = {0: [], 1: []}
    for workers, seen in drawn.items():

        def loss(net, batch, seen=seen):
            seen.extend(crop.pixels for crop in batch)
            return {"size": net.weight.square().sum()}

        schedule = Schedule(4, 0.1, steps=3, workers=workers)
        train(torch.nn.Linear(2, 2), crops, loss, schedule, tmp_path / str(workers), print)
    assert len(drawn[0]) == 12
    np.testing.assert_array_equal(*drawn.values())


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
        (DetectorNet(), FINDER, detector_loss, TileDataset(STUDIO, SOURCES, [], 0)),
        (ClassifierNet(), READER, classifier_loss, CropDataset(SOURCES, [], 0)),
    ):
        load_into(net, released, name)
        assert replace_in(released, name, net) == released.read(name)
        train(
            net,
            dataset,
            loss,
            Schedule(4, 0.01, steps=1),
            tmp_path / f"{name}.state",
            lambda _: None,
        )
        assert replace_in(released, name, net) != released.read(name)


def test_a_released_model_reads_the_same_once_training_has_written_it_anew(released, tmp_path):
    """Training keeps a classifier of format 3 as it is, in a folder of today's format."""
    files = {name: released.read(name) for name in (FINDER, READER, JUDGE)}
    anew = Manifest.write(tmp_path / "anew", files, "")
    throw = Picture.open(bundled("samples") / "throw_1.jpg")
    assert PigReader(anew.folder).read(throw) == PigReader(released.folder).read(throw)
