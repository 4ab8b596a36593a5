"""Installs the train extra in a folder of its own, so that nothing that plays is ever touched."""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import invalidate_caches, metadata
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel

from scorer.teaching.retraining import extra
from vision.common.atomic import when_free
from vision.common.errors import SwineherdError

PROCESSOR_INDEX = "https://download.pytorch.org/whl/cpu"
"""PyTorch's own. On Linux, the build on PyPI brings NVIDIA's libraries with it."""
_PIP = sys.executable, "-m", "pip", "install"
_TORCH = "torch", "torchvision"
_SHADOWED = "setuptools"
"""PyTorch wants a newer one than Python 3.11 comes with, so it gets a copy of its own."""
_ALONE = "--no-deps", "--ignore-installed"
_WITHOUT_WHEELS = {("darwin", "x86_64"), ("win32", "ARM64")}
_FETCHING = 0.7
"""Of the progress bar."""
_UNREACHED = "connection", "from versions: none", "dns error", "timed out"


class Download(BaseModel, frozen=True):
    """Sizes are rough, since asking for the true ones would be reaching the network."""

    megabytes: int
    disk_megabytes: int
    """While it installs."""
    torch_index: str | None = None


WITH_CUDA = Download(megabytes=3000, disk_megabytes=9500)


class InstallError(SwineherdError):
    """The extra is not installed, and nothing has changed."""


class SmallTorchError(InstallError):
    """PyTorch's build for the processor could not be had, though `WITH_CUDA` may be."""


def usual_download() -> Download | None:
    """None on a computer that PyTorch has no build for."""
    if (sys.platform, platform.machine()) in _WITHOUT_WHEELS:
        return None
    if platform.system() != "Linux":
        return Download(megabytes=350, disk_megabytes=1700)
    if shutil.which("nvidia-smi"):
        return WITH_CUDA
    return Download(megabytes=450, disk_megabytes=2200, torch_index=PROCESSOR_INDEX)


def install(
    download: Download, progress: Callable[[float, str], None], stopping: threading.Event
) -> None:
    """Whole or not at all. Raises InstallError, also if it is stopped."""
    if not find_spec("pip"):  # As in an environment that uv has made.
        raise InstallError(f"this Python has no pip, so type: {extra.install_command('train')}")
    target = extra.own_folder().absolute()
    shelf = target.parent
    try:
        shelf.mkdir(parents=True, exist_ok=True)
        with FileLock(shelf / "lock", timeout=0):
            _clear(shelf, "draft-*")
            if (free := shutil.disk_usage(shelf).free // 10**6) < download.disk_megabytes:
                raise InstallError(
                    f"it needs {download.disk_megabytes:,} MB on the disk of {shelf}, "
                    f"which has {free:,} MB free"
                )
            try:
                draft = Path(tempfile.mkdtemp(prefix="draft-", dir=shelf))
                _Pip(draft, download, progress, stopping).install()
                _clear(shelf, "[0-9a-f]" * len(target.name))  # Those that no longer suit.
                when_free(lambda: (draft / "p").rename(target))
            finally:
                _clear(shelf, "draft-*")
    except Timeout:
        raise InstallError("another window is installing it already") from None
    except OSError as error:
        raise InstallError(f"{error.filename or shelf}: {error.strerror}") from error
    invalidate_caches()


class _Pip:
    def __init__(
        self,
        draft: Path,
        download: Download,
        progress: Callable[[float, str], None],
        stopping: threading.Event,
    ) -> None:
        self._download, self._progress, self._stopping = download, progress, stopping
        # Short names, as PyTorch's own come close to the longest path that Windows allows.
        self._prefix, self._temporary, self._log = draft / "p", draft / "t", draft / "log"
        self._pins = draft / "pins.txt"
        self._fetched = 0.0

    def install(self) -> None:
        self._temporary.mkdir()
        self._pins.write_text("\n".join(_pins()), "utf-8")
        wanted = extra.train_requirements()
        if torch := [line for line in wanted if _name(line) in _TORCH]:
            if failure := self._run([*_ALONE, _SHADOWED]):
                raise InstallError(failure)
            index = self._download.torch_index
            if index and (failure := self._run([*_ALONE, "--index-url", index, *torch])):
                raise SmallTorchError(f"PyTorch's small download failed: {failure}")
        if failure := self._run(wanted):
            raise InstallError(failure)

    def _run(self, words: Sequence[str]) -> str | None:
        """Why it failed, if it did."""
        command = [*_PIP, "--disable-pip-version-check", "--only-binary", ":all:"]
        command += ["--constraint", self._pins.name, "--prefix", str(self._prefix), *words]
        settings = {
            **dict.fromkeys(("TMPDIR", "TEMP"), str(self._temporary)),
            "PYTHONPATH": os.pathsep.join(extra.libraries_in(self._prefix)),
            "PYTHONIOENCODING": "utf-8",
            "PYTHONUNBUFFERED": "1",
            "PIP_USER": "no",
        }
        with self._log.open("wb") as log:
            pip = subprocess.Popen(
                command,
                cwd=self._pins.parent,
                env=os.environ | settings,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        with pip:
            earlier = self._fetched
            while pip.poll() is None:
                self._report(earlier)
                if self._stopping.wait(0.3):
                    pip.kill()
                    raise InstallError("it was stopped")
        return _cause(self._said()) if pip.returncode else None

    def _said(self) -> str:
        return self._log.read_text("utf-8", "replace")

    def _report(self, earlier: float) -> None:
        """By the files that arrive, since each version of pip reports differently."""
        wanted = self._download.megabytes
        with suppress(OSError):
            size = sum(file.stat().st_size for file in self._temporary.glob("*/*.whl"))
            self._fetched = max(self._fetched, min(earlier + size / 1e6, wanted))
        fetched = _FETCHING * self._fetched / wanted
        if listed := re.search(r"Installing collected packages: (.*)", self._said()):
            names = set(map(_name, listed[1].split(", ")))
            places = map(Path, extra.libraries_in(self._prefix))
            begun = (info.name for place in places for info in place.glob("*.dist-info"))
            done = names & {_name(name.partition("-")[0]) for name in begun}
            share = max(len(done) - 2, 0) / len(names)  # The first steps are of one or two.
            self._progress(fetched + (1 - fetched) * share, "Unpacking the download")
        else:
            sizes = f"{self._fetched:,.0f} of about {wanted:,} MB"
            self._progress(fetched, f"Downloading, {sizes}")


def _pins() -> list[str]:
    """What is installed stays as it is, or pip would remove it to make way for another version."""
    present = {
        _name(package.name): package.version
        for package in reversed([*metadata.distributions()])
        if package.name and package.name != _SHADOWED
    }
    file = extra.pins_file()
    lines = file.read_text("utf-8").splitlines() if file else []
    others = [line for line in lines if _name(line) not in present]
    return [f"{name}=={version}" for name, version in present.items()] + others


def _name(requirement: str) -> str:
    return re.sub(r"[_.]", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


def _cause(said: str) -> str:
    if any(sign in said.lower() for sign in _UNREACHED):
        return "the download could not be reached. Check the internet connection"
    lines = [line.strip() for line in said.splitlines() if line.strip()] or ["pip gave no reason"]
    cause = next((line for line in lines if line.lower().startswith("error")), lines[-1])
    return cause.removeprefix("ERROR: ").rstrip(".")


def _clear(shelf: Path, pattern: str) -> None:
    for folder in shelf.glob(pattern):
        shutil.rmtree(folder, ignore_errors=True)
