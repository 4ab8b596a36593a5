import sys
import threading
from importlib import metadata

import pytest

from scorer.teaching.retraining import extra, installing
from scorer.teaching.retraining.installing import Download, InstallError, install
from scorer.teaching.retraining.job import TrainingJob
from tests.teaching.retraining.wheels import wheel_shelf, write_wheel
from vision.common.errors import SwineherdError

SMALL = Download(megabytes=1, disk_megabytes=2)


def installed(download=SMALL):
    install(download, lambda *_: None, threading.Event())


def test_it_goes_in_a_folder_of_its_own_that_only_training_imports_from(monkeypatch, tmp_path):
    monkeypatch.setenv("PIP_FIND_LINKS", str(wheel_shelf(monkeypatch, tmp_path)))
    monkeypatch.setattr(sys, "path", sys.path.copy())
    before = sys.path.copy()
    (outdated := extra.own_folder().with_name("0123abcd")).mkdir(parents=True)
    installed()
    assert (extra.can_train(), sys.path, outdated.exists()) == (True, before, False)
    extra.require_training()
    assert sys.path[: len(before)] == before
    assert [one.name for one in metadata.distributions(path=sys.path[len(before) :])] == ["piglet"]


def test_it_fails_rather_than_replace_a_library_that_the_game_uses(monkeypatch, tmp_path):
    shelf = wheel_shelf(monkeypatch, tmp_path, needs=["segno>=99"])
    write_wheel(shelf, "segno", "99")
    monkeypatch.setenv("PIP_FIND_LINKS", str(shelf))
    version = metadata.version("segno")
    with pytest.raises(InstallError, match=r"(?i)cannot install"):
        installed()
    assert (metadata.version("segno"), extra.can_train()) == (version, False)
    assert not list(filter(lambda path: path.is_dir(), extra.own_folder().parent.iterdir()))


def test_a_full_disk_is_named_before_anything_is_fetched():
    with pytest.raises(InstallError, match="MB free"):
        installed(Download(megabytes=1, disk_megabytes=10**12))


def test_nothing_is_installed_without_leave(monkeypatch, tmp_path):
    wheel_shelf(monkeypatch, tmp_path)
    with pytest.raises(SwineherdError, match="train extra"):
        TrainingJob().start()


def test_if_the_small_pytorch_is_out_of_reach_the_large_one_is_only_offered(monkeypatch, tmp_path):
    write_wheel(shelf := wheel_shelf(monkeypatch, tmp_path), "setuptools", "999")
    monkeypatch.setenv("PIP_FIND_LINKS", str(shelf))
    monkeypatch.setattr(extra, "train_requirements", lambda: ["torchvision>=99"])
    monkeypatch.setattr(installing, "_pins", list)
    job = TrainingJob()
    job.download = SMALL.model_copy(update={"torch_index": (tmp_path / "none").as_uri()})
    job.start(install=True)
    status = job.wait()
    assert (status.state, status.stage) == ("failed", "installing")
    assert "could not be reached" in status.message
    assert job.download == installing.WITH_CUDA
    assert metadata.version("setuptools") != "999"


@pytest.mark.parametrize(
    ("system", "has_gpu", "index", "is_large"),
    [
        ("Linux", False, installing.PROCESSOR_INDEX, False),
        ("Linux", True, None, True),
        ("Windows", False, None, False),
    ],
)
def test_without_a_gpu_it_fetches_the_processors_pytorch(
    monkeypatch, system, has_gpu, index, is_large
):
    monkeypatch.setattr("platform.system", lambda: system)
    monkeypatch.setattr("platform.machine", lambda: "AMD64")
    monkeypatch.setattr("shutil.which", lambda _: has_gpu)
    download = installing.usual_download()
    assert (download.torch_index, download.megabytes > 1000) == (index, is_large)


def test_the_extra_is_asked_for_by_its_libraries():
    names = " ".join(extra.train_requirements())
    assert all(name in names for name in ("torch", "ultralytics", "mujoco"))
    assert "swineherd" not in names
