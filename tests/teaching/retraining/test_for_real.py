import json
import shutil

import pytest

from scorer.teaching.retraining.extra import can_train
from tests.painted import swineherd
from vision.common.bundled import bundled
from vision.networks.manifest import FINDER, READER, Manifest


@pytest.mark.skipif(not can_train(), reason="the train extra is not installed")
def test_import_export_train_and_score_with_the_real_networks(tmp_path, capsys):
    assert swineherd(capsys, "examples", "import", bundled("samples"))[0] == 0
    assert swineherd(capsys, "examples", "export", tmp_path / "yolo")[0] == 0
    archive = shutil.make_archive(tmp_path / "yolo", "zip", tmp_path / "yolo")

    model = tmp_path / "model"
    status, out, errors = swineherd(
        capsys, "train", archive, "--out", model, "--minutes", 0.02, "--format", "json"
    )
    assert status == 0, errors
    assert json.loads(out)["photos"] == len(list(bundled("samples").glob("*.jpg")))
    shipped, trained = Manifest.load(bundled("models")), Manifest.load(model)
    assert all(shipped.checksums[name] != trained.checksums[name] for name in (FINDER, READER))

    status, out, _ = swineherd(capsys, "score", "--samples", "--model", model, "--format", "jsonl")
    assert status == 0
    assert all(json.loads(line)["pigs"] for line in out.splitlines())
