import os
import shutil

import pytest

from scorer.photos.cache import Entry, ResultCache
from scorer.photos.scoring import score_photos
from tests.painted import LEFT, RIGHT, label, paint
from vision.common.bundled import bundled
from vision.datasets import LabelledPig
from vision.reading import Pose


@pytest.fixture
def reads(reader, monkeypatch):
    """The name of each file that the model is given."""
    names, read = [], reader.read
    monkeypatch.setattr(
        reader, "read", lambda picture, **_: names.append(picture.source.name) or read(picture)
    )
    return names


def test_a_second_run_reads_only_what_is_new_or_changed(tmp_path, score, reads):
    for name, pose in ("a.bmp", "snouter"), ("b.bmp", "trotter"):
        os.utime(paint(tmp_path / name, "trotter", pose), (9, 9))
    first = score(tmp_path)
    reads.clear()
    assert (score(tmp_path), reads) == (first, [])

    (tmp_path / "a.bmp").rename(tmp_path / "c.bmp")
    paint(tmp_path / "new.bmp", "snouter", "snouter").replace(tmp_path / "b.bmp")
    os.utime(tmp_path / "b.bmp", (9, 9))  # Of the same size and time as before.
    paint(tmp_path / "d.bmp", "razorback", "side_dot")
    assert [record["points"] for record in score(tmp_path)[1]] == [40, 15, 5]
    assert sorted(reads) == ["b.bmp", "d.bmp"]


@pytest.mark.parametrize("option", ["--no-cache", "--pigs=any", "--mirror"])
def test_other_options_read_again(tmp_path, score, reads, option):
    file = paint(tmp_path / "a.png", "trotter", "snouter")
    score(file)
    score(file, option)
    assert len(reads) == 2


def test_another_model_has_results_of_its_own(tmp_path):
    def known(model):
        cache = ResultCache.of(model)
        found = cache.get("photo")
        cache.put("photo", [Entry(None)])
        cache.close()
        return found is not None

    (model := tmp_path / "pigs.onnx").write_bytes(b"one")
    assert [known(model), known(model), known(None)] == [False, True, False]
    model.write_bytes(b"two")
    assert not known(model)


def test_a_cached_photo_is_still_corrected_and_annotated(tmp_path, score, reads):
    file = paint(tmp_path / "a.png", "trotter", "trotter")
    score(file)
    pigs = [LabelledPig(Pose.SNOUTER, LEFT), LabelledPig(Pose.SNOUTER, RIGHT)]
    label(file, pigs)
    _, [record], _ = score(file, "--annotate", tmp_path / "out")
    assert (record["points"], reads) == (40, ["a.png"])
    assert (tmp_path / "out" / "a.scored.jpg").is_file()


def test_a_damaged_or_unwritable_cache_is_done_without(tmp_path, score, reads, home):
    file = paint(tmp_path / "a.png", "trotter", "snouter")
    first = score(file)
    [database] = (home / "cache").glob("*.sqlite")
    database.write_bytes(b"not a database" * 100)
    assert [score(file) for _ in range(3)] == [first] * 3
    assert len(reads) == 3  # It has started afresh.
    shutil.rmtree(home / "cache")
    (home / "cache").touch()
    assert score(file) == first


def test_the_real_models_whole_reading_comes_back():
    photo = bundled("samples") / "throw_7.jpg"
    [fresh], [_], [kept] = (score_photos(photo, cache=on) for on in (False, True, True))
    assert kept == fresh
