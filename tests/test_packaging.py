"""The wheel carries what it needs, and the README's example runs."""

import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

import scorer
from vision.common.bundled import bundled

ROOT = Path(__file__).parents[1]


def test_a_wheel_scores_a_photo_outside_the_checkout(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        assert {"scorer", "swineherd", "vision"} == {
            n.split("/")[0] for n in archive.namelist() if "-info" not in n
        }
    [photo] = (tmp_path / "site").rglob("throw_1.jpg")
    line = [sys.executable, "-m", "scorer", "score", str(photo), "--format", "jsonl"]
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    record = json.loads(subprocess.check_output(line, cwd=tmp_path, env=environment))
    assert (record["throw"], record["points"]) == ("mixed_combo", 15)
    assert list((tmp_path / "site").rglob("demo/*.mp4"))


def test_every_public_name_loads():
    assert all(getattr(scorer, name).__name__ == name for name in scorer.__all__)


def test_the_readmes_example_prints_what_it_says(monkeypatch, capsys):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)
    monkeypatch.chdir(bundled("samples").parents[1])
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)


@pytest.mark.parametrize("module", ["storage", "rules", "text.lines", "photos.records", "cli.app"])
def test_what_handles_no_pixels_loads_no_library_for_them(module):
    code = f"import sys, scorer.{module}; print(*{{'numpy', 'PIL', 'cv2'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).split() == []
