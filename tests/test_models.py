import pytest

from scorer.storage.models import (
    ModelStore,
    ModelStoreError,
    active_model,
    checked_name,
    chosen_model,
)
from tests.painted import swineherd
from vision.common.atomic import folder_in_progress
from vision.networks.manifest import FINDER, JUDGE, READER, Manifest


@pytest.fixture
def store(tmp_path):
    Manifest.write(tmp_path / "model", dict.fromkeys((FINDER, READER, JUDGE), b"x"), "A test.")
    store = ModelStore()
    for name in ("Foam", "foam", "blue"):
        store.add(tmp_path / "model", name)
    return store


def test_models_are_listed_switched_and_rolled_back(store, capsys):
    for name in ("foam@1", "blue", "FOAM"):
        swineherd(capsys, "models", "use", name)
    assert "* foam@2" in swineherd(capsys, "models")[1]
    for name in ("blue@1", "foam@1", "bundled"):
        assert swineherd(capsys, "models", "rollback")[1] == f"{name} is active again.\n"
    assert swineherd(capsys, "models", "rollback")[0] == 1


def test_deleting_the_active_model_brings_back_the_one_before(store):
    store.use(store.find("blue"))
    store.use(store.find("foam"))
    assert len(store.delete("foam")) == 2
    assert active_model() == chosen_model("blue")


def test_a_damaged_model_is_refused_and_marked(store, capsys):
    (store.find("blue").folder / READER).write_bytes(b"y")
    status, _, errors = swineherd(capsys, "models", "use", "blue")
    assert (status, active_model()) == (1, None)
    assert "damaged: reader.onnx" in errors
    assert "damaged" in swineherd(capsys, "models")[1]


def test_a_damaged_choice_is_explained_and_can_be_mended(store):
    (store.folder / "active.json").write_text("{")
    with pytest.raises(ModelStoreError, match="models use"):
        active_model()
    store.use(None)
    assert active_model() is None


@pytest.mark.parametrize("name", ["../up", "a/b", "", "bundled", "NUL", "a@1", "x" * 41])
def test_names_that_cannot_be_folders_are_refused(name):
    with pytest.raises(ModelStoreError):
        checked_name(name)


def test_a_failed_write_leaves_the_old_folder(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model/old").touch()
    with pytest.raises(KeyboardInterrupt), folder_in_progress(tmp_path / "model") as draft:
        (draft / "new").touch()
        raise KeyboardInterrupt
    assert [file.name for file in tmp_path.rglob("*")] == ["model", "old"]
