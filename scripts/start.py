"""Set Swineherd up in .venv and run it. Finds a Python that suits, and installs only wheels.

python scripts/start.py play --demo    any swineherd command
python scripts/start.py test           the test suite, with everything that it needs

SWINEHERD_PYTHON names the Python to use, even one that is thought not to suit.
"""

# This file must run on an old Python too, such as macOS's own 3.9, to find a newer one.
from __future__ import annotations

import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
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
        """The Pythons that have every wheel on this system. `resolve.py` checks these."""
        if self.macos and (self.machine == "x86_64" or self.macos < 14):
            return range(OLDEST, 14)
        return range(12 if self.machine == "win-arm64" else OLDEST, NEWEST + 1)

    @property
    def suits(self) -> bool:
        return self.is_usual and self.minor in self.minors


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


def make_environment() -> None:
    """Keeps one that works. Exits with advice if none can be made."""
    chosen = os.environ.get("SWINEHERD_PYTHON")
    present = describe([str(PYTHON)])
    if present and present.suits and not chosen and _has_pip():
        return
    if HOME.is_dir() and any(HOME.iterdir()) and not (HOME / "pyvenv.cfg").exists():
        sys.exit(f"{HOME} is not a virtual environment. Move it out of the way.")
    tried = False
    for python in [[chosen]] if chosen else suitable_pythons():
        tried = True
        # Unlike venv.create, this links the interpreter. A copy of uv's or Homebrew's aborts.
        if _runs([*python, "-m", "venv", "--clear", str(HOME)]):
            return
    if chosen:
        sys.exit(f"SWINEHERD_PYTHON is {chosen}, which cannot make {HOME}.")
    this = describe([sys.executable]) or Interpreter(sys.version_info[1], "")
    oldest, newest = this.minors[0], this.minors[-1]
    if shutil.which("uv"):
        _say(f"Asking uv for Python 3.{newest}.")
        if _runs(["uv", "venv", "--clear", "--seed", "--python", f"3.{newest}", str(HOME)]):
            return
    if tried:
        hint = " On Debian or Ubuntu, install python3-venv." if sys.platform == "linux" else ""
        sys.exit(f"Cannot make {HOME}; the cause is above.{hint}")
    kind = "" if this.is_usual else " (32-bit, free-threaded or not CPython)"
    sys.exit(
        f"On this computer Swineherd needs 64-bit Python 3.{oldest} to 3.{newest}, and this is "
        f"3.{this.minor}{kind}.\nInstall Python 3.{newest} from python.org, or install uv, which "
        "fetches one. Then run this again."
    )


def install(extras: str) -> None:
    """Does nothing if this was installed here from the same pyproject.toml before."""
    recipe = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    stamp = f"installed-{hashlib.sha256(recipe).hexdigest()[:12]}"
    enough = {extras, EXTRAS["test"], *([] if extras else EXTRAS.values())}
    if PYTHON.exists() and any((HOME / (stamp + done)).exists() for done in enough):
        return
    _say(f"[1/2] Making {HOME}. This happens once.")
    make_environment()
    size = "several GB, with PyTorch" if "train" in extras else "about 200 MB"
    _say(f"[2/2] Installing swineherd{extras}: {size}.")
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--no-compile"]
    # Where the newest release has no wheel, pip then takes an older one instead of compiling.
    if not _runs([*pip, "--only-binary", ":all:", "--editable", f".{extras}"]):
        sys.exit(
            "pip could not install Swineherd; its message is above. "
            "docs/reference/platforms.md lists the systems that have every wheel."
        )
    (HOME / (stamp + extras)).touch()


def _has_pip() -> bool:
    """uv makes environments without it."""
    asked = subprocess.run([str(PYTHON), "-c", "import pip"], stderr=subprocess.DEVNULL)
    return asked.returncode == 0 or _runs([str(PYTHON), "-m", "ensurepip"])


def _runs(command: list[str]) -> bool:
    """Its progress goes to standard error, which leaves the output to Swineherd's results."""
    try:
        return subprocess.call(command, cwd=ROOT, stdout=sys.stderr) == 0
    except OSError as error:
        _say(f"{command[0]}: {error.strerror}")
        return False


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def main() -> int:
    command, *rest = sys.argv[1:] or ["--help"]
    try:
        install(EXTRAS.get(command, ""))
    except KeyboardInterrupt:
        sys.exit("Stopped. Run this again to go on installing.")
    if command == "test":
        return subprocess.call([str(PYTHON), "-m", "pytest", *rest], cwd=ROOT)
    line = [str(PYTHON), "-m", "scorer", command, *rest]
    if os.name != "nt":
        os.execv(PYTHON, line)
    with subprocess.Popen(line) as child:
        try:
            return child.wait()
        except KeyboardInterrupt:  # The child has had it too, and is closing.
            return child.wait()


if __name__ == "__main__":
    sys.exit(main())
