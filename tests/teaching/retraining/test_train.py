"""All of `swineherd train` but the learning, for which a model here is a word in a manifest."""

import json
import re
import sys
from types import SimpleNamespace

import pytest

import swineherd as library
from scorer.storage.models import ModelStore
from scorer.teaching.retraining import extra, retrain, run
from scorer.teaching.retraining.summary import latest_report
from tests.painted import ColourReader, paint, scattered, swineherd
from vision.datasets import Example, LabelledPig
from vision.networks.manifest import FINDER, JUDGE, READER, Manifest
from vision.reading import Contact, Pose

MISTAKES = {
    "shipped": {Pose.TROTTER: Pose.SNOUTER},
    "better": {},
    "forgetful": {Pose.SIDE_DOT: Pose.SIDE_NO_DOT},
}


def write_model(folder, kind):
    Manifest.write(folder, dict.fromkeys((FINDER, READER, JUDGE), kind.encode()), kind)
    return folder


@pytest.fixture
def trainer(tmp_path, monkeypatch):
    trainer = SimpleNamespace(result="better", runs=[], interrupt_at=None)

    def fine_tune(examples, start, out, *, seconds, work, progress, device):
        progress(0.5, "halfway")
        if len(trainer.runs) == trainer.interrupt_at:
            trainer.interrupt_at = None
            raise KeyboardInterrupt
        trainer.runs.append(
            SimpleNamespace(examples=examples, start=start, seconds=seconds, device=device)
        )
        write_model(out, trainer.result)

    def reader(model, _):
        return ColourReader(mistakes=MISTAKES[Manifest.load(model).about])

    sider = paint(tmp_path / "general.png", "side_dot", "side_dot")
    general = [Example(sider, (LabelledPig(Pose.SIDE_DOT),) * 2, Contact.APART)]
    shipped = write_model(tmp_path / "shipped", "shipped")
    monkeypatch.setitem(
        sys.modules, "vision.training.finetune", SimpleNamespace(fine_tune=fine_tune)
    )
    monkeypatch.setattr(extra, "_MODULES", ())
    monkeypatch.setattr(run, "general_set", lambda _: general)
    monkeypatch.setattr(run, "PigReader", reader)
    monkeypatch.setattr(retrain, "PigReader", reader)
    monkeypatch.setattr(retrain, "bundled", lambda _: shipped)
    pytest.importorskip("filelock", reason="the train extra is not installed")
    return trainer


def photos(folder, count=12):
    for number in range(count):
        paint(
            folder / f"photos/trotter/{number}.png", "trotter", "trotter", boxes=scattered(number)
        )
    return folder / "photos"


def train(capsys, *arguments):
    status, out, errors = swineherd(capsys, "train", *arguments, "--format", "json")
    assert status == 0, errors
    return json.loads(out)


def test_a_better_model_learns_from_every_photo_and_becomes_active(trainer, tmp_path, capsys):
    report = train(
        capsys, photos(tmp_path), "--minutes", 2, "--name", "Blue pigs", "--device", "CPU"
    )
    trial, final = trainer.runs
    assert (len(trial.examples), len(final.examples), final.start.name) == (9, 12, "trial")
    assert all(pig.box for example in final.examples for pig in example.pigs)
    assert trial.seconds < final.seconds < 120
    held = report["comparisons"][0]
    assert (held["basis"], held["before"]["errors"], held["after"]["errors"]) == ("held_out", 6, 0)
    assert report["activated"]
    assert str(ModelStore().active()) == report["model"] == "blue pigs@1"
    assert trial.device == final.device == "cpu"
    assert report["summary"]["headline"] == "It helped!"
    assert latest_report(ModelStore()) == report


@pytest.mark.parametrize("insist", [False, True])
def test_a_worse_model_is_kept_but_only_used_if_the_user_insists(trainer, tmp_path, capsys, insist):
    trainer.result = "forgetful"
    report = train(capsys, photos(tmp_path, 2), *["--force"] * insist)
    assert "worse: mistakes on other pigs and tables went from 0 to 2" in report["verdict"]
    assert report["summary"]["headline"] == "It did not help."
    assert report["activated"] == insist == (ModelStore().active() is not None)
    assert len(ModelStore().all()) == 1


def test_a_model_must_match_the_active_one_too(trainer, tmp_path, capsys):
    train(capsys, photos(tmp_path))
    trainer.result = "shipped"
    assert not train(capsys, tmp_path / "photos")["activated"]


def test_out_always_gets_the_model_and_leaves_the_active_one(trainer, tmp_path, capsys):
    for trainer.result in ("better", "forgetful"):
        status, out, _ = swineherd(capsys, "train", photos(tmp_path, 2), "--out", tmp_path / "out")
        assert status == 0
        assert "too few photos to keep any aside" in out
        assert Manifest.load(tmp_path / "out").about == trainer.result
    assert ModelStore().all() == []


def test_no_map_is_reported_against_boxes_that_the_model_drew(trainer, tmp_path, capsys):
    for comparison in train(capsys, photos(tmp_path))["comparisons"]:
        assert comparison["before"]["map50"] is comparison["after"]["map50"] is None


def test_python_trains_as_the_command_does(trainer, tmp_path):
    steps = []
    report = library.train(
        photos(tmp_path), out=tmp_path / "out", minutes=2, progress=lambda _, w: steps.append(w)
    )
    assert (report["summary"]["headline"], report["activated"]) == ("It helped!", False)
    assert Manifest.load(tmp_path / "out").about == "better"
    assert "Testing the new model" in steps
    for wrong, cause in ({"minutes": 0}, "minutes must be"), ({}, "no kept examples"):
        with pytest.raises(library.SwineherdError, match=cause):
            library.train(**wrong)


def test_out_never_replaces_other_files(trainer, tmp_path, capsys):
    status, _, errors = swineherd(capsys, "train", photos(tmp_path, 1), "--out", tmp_path)
    assert (status, trainer.runs) == (1, [])
    assert "holds other things" in errors


def test_an_interrupted_training_resumes_where_it_was(trainer, tmp_path, capsys, home):
    trainer.interrupt_at = 1
    status, _, errors = swineherd(capsys, "train", photos(tmp_path))
    assert (status, ModelStore().all()) == (130, [])
    assert "resumes" in errors
    status, _, errors = swineherd(capsys, "train", tmp_path / "photos")
    assert "Resuming" in errors
    assert [len(one.examples) for one in trainer.runs] == [9, 12]
    assert list((home / "training").iterdir()) == []


def test_a_broken_photo_is_named_before_any_learning(trainer, tmp_path, capsys):
    file = photos(tmp_path, 2) / "trotter/1.png"
    file.write_bytes(file.read_bytes()[:300])
    status, _, errors = swineherd(capsys, "train", tmp_path / "photos")
    assert (status, trainer.runs) == (1, [])
    assert "1.png: the PNG file is cut off" in errors


def test_a_stock_model_is_refused_with_the_way_to_train_it(trainer, tmp_path, capsys):
    (tmp_path / "best.onnx").touch()
    status, _, errors = swineherd(
        capsys, "train", photos(tmp_path, 1), "--from", tmp_path / "best.onnx"
    )
    assert (status, trainer.runs) == (1, [])
    assert "stock ultralytics model" in errors
    assert "fliplr=0" in errors


def test_the_printed_report_speaks_plainly(trainer, tmp_path, capsys):
    out = swineherd(capsys, "train", photos(tmp_path))[1]
    assert "It helped!" in out
    assert "my-pigs@1 is now active" in out
    assert not re.search("held.out|general set", out, re.IGNORECASE)


def test_without_the_extra_it_says_how_to_install_it(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(extra, "_MODULES", ("no_such_module",))
    status, _, errors = swineherd(capsys, "train", tmp_path)
    assert status == 1
    assert "pip install" in errors
    assert "[train]" in errors


@pytest.mark.parametrize(
    "option", ["--minutes=0", "--minutes=nan", "--device=tpu", "--map=x", "--map=x=flying"]
)
def test_wrong_usage(tmp_path, capsys, option):
    assert swineherd(capsys, "train", tmp_path, option)[0] == 2


def test_a_model_that_is_no_better_is_not_put_to_use(trainer, tmp_path, capsys):
    trainer.result = "shipped"
    report = train(capsys, photos(tmp_path))
    assert (report["no_worse"], report["summary"]["result"]) == (True, "same")
    assert ModelStore().active() is None


def test_it_names_what_it_most_disagrees_with_and_shows_what_changed(trainer, tmp_path, capsys):
    _, out, errors = swineherd(capsys, "train", photos(tmp_path), "--name", "Tom’s pigs")
    looks = errors.partition("Learning")[0].count("It takes a Trotter for a Snouter.")
    assert looks == 6
    assert out.count("before, Snouter, Snouter (wrong); now, Trotter, Trotter (right)") == 3
    assert (ModelStore().find("tom's pigs").folder / "before-after.jpg").is_file()
