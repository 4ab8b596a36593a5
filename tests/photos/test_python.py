import doctest
import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import scorer
import swineherd
from tests.painted import SIZE, paint, painting

ROOT = Path(__file__).parents[2]


def test_the_examples_in_the_docs_hold(monkeypatch):
    pytest.importorskip("pandas")
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile("docs/reference/python.md", False, encoding="utf-8")
    assert (failed, tried > 0) == (0, True)


def test_both_names_give_the_same_api():
    assert dir(swineherd) == sorted(scorer.__all__)
    for name in scorer.__all__:
        assert getattr(swineherd, name) is getattr(scorer, name)


@pytest.mark.usefixtures("reader")
def test_files_and_images_mix_and_keep_their_order(tmp_path):
    image, file = painting("side_dot", "trotter"), paint(tmp_path / "a.png", "snouter", "snouter")
    found = swineherd.score_photos([image, file, (b"no picture", np.asarray(image))], tmp_path)
    assert [record.points for record in found] == [5, 40, None, 5, 40]
    bgr = np.asarray(image)[..., ::-1]
    assert swineherd.score_photo(bgr, bgr=True).pigs == swineherd.score_photo(image).pigs
    with pytest.raises(TypeError, match="score_photos takes many"):
        swineherd.score_photo([image])


@pytest.mark.usefixtures("reader")
def test_a_notebook_shows_the_picture_or_else_the_repr(tmp_path):
    file = paint(tmp_path / "a.png", "trotter", "trotter", "snouter")
    record = swineherd.score_photo(file, any_number=True)
    width, height = Image.open(io.BytesIO(record._repr_jpeg_())).size
    assert width / height == pytest.approx(SIZE[0] / SIZE[1], rel=0.2)
    file.unlink()
    assert (record._repr_jpeg_(), repr(record)) == (None, f"<Record {file}: 3 pigs>")
    with pytest.raises(swineherd.SwineherdError, match="no such file"):
        record.plot()
