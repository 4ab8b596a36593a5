import json

import pytest

from vision.networks.manifest import FINDER, FORMAT, JUDGE, MANIFEST, READER, Manifest, ModelError
from vision.reader import PigReader


@pytest.fixture
def folder(tmp_path):
    Manifest.write(tmp_path, {FINDER: b"finder", READER: b"reader", JUDGE: b"{}"}, "for a test")
    return tmp_path


def test_a_written_folder_loads(folder):
    manifest = Manifest.load(folder)
    assert (manifest.about, manifest.read(READER)) == ("for a test", b"reader")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (READER, b"read", "reader.onnx does not match its checksum"),
        (FINDER, None, "finder.onnx is missing"),
        (MANIFEST, None, "manifest.json is missing"),
        (MANIFEST, b"\xff[", "not a model's manifest"),
        (MANIFEST, b"[]", "not a model's manifest"),
        (MANIFEST, json.dumps({"format": FORMAT + 1}).encode(), "newer release"),
        (MANIFEST, json.dumps({"format": 2}).encode(), "older than any release"),
        (MANIFEST, json.dumps({"format": 1}).encode(), "older than any release"),
    ],
)
def test_a_damaged_folder_is_refused_with_its_cause(folder, name, content, cause):
    (folder / name).unlink()
    if content:
        (folder / name).write_bytes(content)
    with pytest.raises(ModelError, match=cause):
        Manifest.load(folder)


def test_files_that_are_no_networks_are_refused(folder):
    with pytest.raises(ModelError, match="not a network"):
        PigReader(folder)
