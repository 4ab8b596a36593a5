"""Set Swineherd up in .venv and run it. Finds a Python that suits, and installs pinned wheels.

python3 scripts/start.py play --demo    any swineherd command
python3 scripts/start.py test           the test suite, with everything that it needs

SWINEHERD_PYTHON names the Python to use, even one that is thought not to suit.
"""

# This file must run on an old Python too, such as macOS's own 3.9, to find a newer one.
from __future__ import annotations

import hashlib
import itertools
import json
import os
import re
import shlex
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PINS = ROOT / "constraints.txt"
EXTRAS = {"test": "[train,dev]", "train": "[train]", "render": "[render]"}
OLDEST, NEWEST = 11, 14
"""Minor versions of Python 3. onnxruntime's wheels come months after each new one."""

_PROBE = """
import json, platform, sys, sysconfig
# On Windows, platform.machine() is the processor's, even for an emulated Python.
machine = sysconfig.get_platform() if sys.platform == "win32" else platform.machine()
usual = platform.python_implementation() == "CPython" and sys.maxsize > 2**32
usual = usual and not sysconfig.get_config_var("Py_GIL_DISABLED")
macos = int(platform.mac_ver()[0].split(".")[0] or 0)
print(json.dumps([sys.version_info[1], machine, macos, usual]))
"""


class Interpreter(NamedTuple):
    minor: int
    machine: str
    macos: int = 0
    """Its major version, or 0 on another system."""
    is_usual: bool = True
    """64-bit CPython with the GIL: nothing else has the wheels."""

    @property
    def minors(self) -> range:
        """The Pythons that have every wheel on this system. `pin.py` checks these."""
        if self.macos and (self.machine == "x86_64" or self.macos < 14):
            return range(OLDEST, 14)
        return range(12 if self.machine == "win-arm64" else OLDEST, NEWEST + 1)

    @property
    def suits(self) -> bool:
        return self.is_usual and self.minor in self.minors

    @property
    def has_pins(self) -> bool:
        """On an older Mac, pip may yet find older wheels."""
        return not 0 < self.macos < 13


def describe(python: list[str]) -> Interpreter | None:
    """None if that command is no working Python, as Windows' Store shortcut is not."""
    try:
        said = subprocess.check_output([*python, "-c", _PROBE], stderr=subprocess.DEVNULL)
        return Interpreter(*json.loads(said))
    except (OSError, subprocess.CalledProcessError, ValueError):
        return None


def suitable_pythons() -> Iterator[list[str]]:
    """This one first, then those on the PATH or known to Windows' launcher, newest first."""
    commands = [[sys.executable]]
    for minor in range(NEWEST, OLDEST - 1, -1):
        commands += [[f"python3.{minor}"], *([["py", f"-3.{minor}"]] if os.name == "nt" else [])]
    for command in commands:
        found = describe(command)
        if found and found.suits:
            yield command


def environment() -> Interpreter | None:
    """The Python in .venv, if it works and is one that is wanted."""
    present, chosen = describe([str(PYTHON)]), os.environ.get("SWINEHERD_PYTHON")
    is_wanted = present == describe([chosen]) if chosen else present and present.suits
    return present if is_wanted else None


def make_environment() -> None:
    """Exits with advice if none can be made."""
    if HOME.is_dir() and any(HOME.iterdir()) and not (HOME / "pyvenv.cfg").exists():
        sys.exit(f"{HOME} is not a virtual environment. Move it out of the way.")
    chosen, failure = os.environ.get("SWINEHERD_PYTHON"), None
    for python in [[chosen]] if chosen else suitable_pythons():
        # Unlike venv.create, this links the interpreter. A copy of uv's or Homebrew's aborts.
        failure = _failure([*python, "-m", "venv", "--clear", str(HOME)], "Setting Python up")
        if failure is None:
            return
    this = describe([sys.executable]) or Interpreter(sys.version_info[1], "")
    oldest, newest = this.minors[0], this.minors[-1]
    if shutil.which("uv") and not chosen:
        fetch = ["uv", "venv", "--clear", "--seed", "--python", f"3.{newest}", str(HOME)]
        if _failure(fetch, f"Asking uv for Python 3.{newest}") is None:
            return
    if failure is None:
        kind = "" if this.is_usual else " (32-bit, free-threaded or not CPython)"
        sys.exit(
            f"Swineherd needs 64-bit Python 3.{oldest} to 3.{newest} on this computer, which has "
            f"3.{this.minor}{kind}.\n"
            f"Install https://www.python.org/downloads/latest/python3.{newest}/ and start again."
        )
    if package := re.search(r"apt install (\S+-venv)", failure):  # Debian's own advice.
        sys.exit(
            "This Python lacks a part that Swineherd needs. Install it, and start again:\n"
            f"sudo apt install {package[1]}"
        )
    sys.exit(f"{failure}\nCannot make {HOME}; the cause is above.")


def install(extras: str) -> None:
    """Does nothing if this was installed here from the same pins before."""
    if _is_installed(extras):
        return
    with _one_at_a_time():
        if _is_installed(extras):
            return
        if not (environment() and _has_pip()):
            make_environment()
        size = "up to several GB" if extras else "a download of 200 MB, and 750 MB of disk"
        _say(f"Installing Swineherd{extras} in {HOME}. This happens once: {size}.")
        python = environment()
        pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--no-compile"]
        pip += ["--constraint", PINS.name] if python and python.has_pins else []
        # Without this, pip would try to compile a library that has no wheel here.
        pip += ["--only-binary", ":all:", "--editable", f".{extras}"]
        if (failure := _failure(pip, "Starting")) is not None:
            sys.exit(
                f"{failure}\npip could not install Swineherd; its message is above. Check the "
                "internet connection and the free disk space, and start again.\n"
                "docs/reference/platforms.md lists the computers that it suits."
            )
        _stamp(python, extras).touch()
        _say("Installed.")


def _stamp(python: Interpreter | None, extras: str) -> Path:
    recipe = (ROOT / "pyproject.toml").read_bytes() + PINS.read_bytes() + os.fsencode(ROOT)
    digest = hashlib.sha256(recipe + str(python and python.minor).encode()).hexdigest()
    return HOME / f"installed-{digest[:12]}{extras}"


def _is_installed(extras: str) -> bool:
    python, enough = environment(), {extras, EXTRAS["test"], *([] if extras else EXTRAS.values())}
    return python is not None and any(_stamp(python, done).exists() for done in enough)


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """A second double-click waits for the first. SQLite is the standard library's portable lock."""
    try:
        lock = sqlite3.connect(str(ROOT / ".venv.lock"), timeout=1)
    except sqlite3.OperationalError:
        sys.exit(f"Cannot write in {ROOT}. Move it to a folder of your own, and start again.")
    with closing(lock):
        for attempt in itertools.count():
            try:
                lock.execute("BEGIN EXCLUSIVE")
                break
            except sqlite3.OperationalError as error:
                if "locked" not in str(error):
                    sys.exit(f"Cannot write in {ROOT}: {error}.")
                if not attempt:
                    _say("Another window is installing Swineherd. Waiting for it.")
        yield


def _has_pip() -> bool:
    """uv makes environments without it."""
    asked = subprocess.run([str(PYTHON), "-c", "import pip"], stderr=subprocess.DEVNULL)
    return asked.returncode == 0 or _failure([str(PYTHON), "-m", "ensurepip"], "Adding pip") is None


def _failure(command: list[str], doing: str) -> str | None:
    """Runs it behind a progress line. None if it went well, and otherwise all that it printed."""
    with ExitStack() as stack:
        folder = tempfile.mkdtemp()
        # On Windows, the child's own children may still have the log open.
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        log, began = Path(folder, "log"), time.monotonic()
        utf8 = {**os.environ, "PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": "1"}
        try:
            with log.open("wb") as out:
                child = subprocess.Popen(
                    command, cwd=ROOT, env=utf8, stdin=subprocess.DEVNULL, stdout=out, stderr=out
                )
        except OSError as error:
            return f"{command[0]}: {error.strerror}"
        with child, _progress_line() as show:
            while child.poll() is None:
                show(progress(log.read_text("utf-8", "replace")) or doing, time.monotonic() - began)
                time.sleep(0.2)
        return log.read_text("utf-8", "replace").strip() if child.returncode else None


def progress(said: str) -> str:
    """What pip is doing, by what it has printed so far."""
    if "Installing collected" in said:
        return "Unpacking"
    found = re.findall(r"^Collecting ([\w.-]+)", said, re.MULTILINE)
    fetched = re.findall(r"^(?:Downloading|Using cached) (\w+)-", said, re.MULTILINE)
    if fetched:
        return f"Downloading {len(fetched)} of {max(len(found), len(fetched))}: {fetched[-1]}"
    return f"Fetching {found[-1]}" if found else ""


@contextmanager
def _progress_line() -> Iterator[Callable[[str, float], None]]:
    """One line that is rewritten in a terminal, and a line for each stage anywhere else."""
    stages: set[str] = set()

    def show(doing: str, seconds: float) -> None:
        if sys.stderr.isatty():
            line = f"{int(seconds // 60)}:{int(seconds % 60):02}  {doing}"
            print(f"\r{line:<60.60}", end="", file=sys.stderr, flush=True)
        elif (stage := doing.split()[0]) not in stages:
            stages.add(stage)
            _say(f"{stage if stage in ('Fetching', 'Downloading') else doing}...")

    try:
        yield show
    finally:
        if sys.stderr.isatty():
            print(f"\r{'':60}\r", end="", file=sys.stderr, flush=True)


def as_typed() -> str:
    """The command that runs this file, for Swineherd's own advice."""
    python = Path(sys.executable)
    found = shutil.which(python.name)
    is_on_path = found and Path(found).resolve() == python.resolve()
    bare = "py" if os.name == "nt" and shutil.which("py") else is_on_path and python.name
    words = [bare or str(python), sys.argv[0]]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def main() -> int:
    command, *rest = sys.argv[1:] or ["--help"]
    try:
        install(EXTRAS.get(command, ""))
    except KeyboardInterrupt:
        sys.exit("Stopped. Start again to go on installing.")
    if command == "test":
        return subprocess.call([str(PYTHON), "-m", "pytest", *rest], cwd=ROOT)
    os.environ["SWINEHERD_COMMAND"] = as_typed()
    line = [str(PYTHON), "-P", "-m", "scorer", command, *rest]
    if os.name != "nt":
        os.execv(PYTHON, line)
    with subprocess.Popen(line) as child:
        try:
            return child.wait()
        except KeyboardInterrupt:  # The child has had it too, and is closing.
            return child.wait()


if __name__ == "__main__":
    sys.exit(main())
