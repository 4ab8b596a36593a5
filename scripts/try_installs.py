"""Installs Swineherd in each of the ways that people do, and tries it.

python scripts/try_installs.py pythons             the wheel on each Python, pinned and not
python scripts/try_installs.py oldest [PYTEST...]  tests, on the oldest libraries allowed
python scripts/try_installs.py windows [PYTEST...] the Windows download, then tests, under Wine

Needs uv, which the dev extra brings, and micromamba. `windows` needs Debian's wine, wine64 and
binutils-mingw-w64-x86-64; `windows tests --ignore tests/training` runs all that can run there.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from build_windows import PACKAGES, UV, add_packages, build, build_wheel, conda_python
from start import NEWEST, OLDEST, PINS, ROOT

TEST_TOOLS = ("httpx", "httpx2", "hypothesis", "pytest", "pytest-xdist")
EVERY_LIBRARY = (
    "tests/cameras/test_video_file.py",
    "tests/pictures",
    "tests/platforms/test_doctor.py",
    "tests/stats/test_tallies.py",
    "tests/web/test_api.py",
    "tests/web/test_hosting.py",
)
"""Quick tests that between them use every library."""
FILES_AND_LOCKS = (
    "tests/live/test_durability.py",
    "tests/platforms/test_launchers.py",
    "tests/storage",
    "tests/test_atomic.py",
    "tests/test_models.py",
    "tests/web/test_hosting.py",
)
"""Quick tests of what Windows does in its own way."""
WINE = "setarch", "--addr-no-randomize", "wine"
"""Debian's Wine has no preloader, so a heap placed at random may take an address that it needs."""
_FOR_ANY_TEST = ("hatchling", "pandas", "mujoco", "numba", "scikit-image")
_OWN_RUNTIME = "ucrtbase,vcruntime140,vcruntime140_1,msvcp140,msvcp140_1,concrt140,vcomp140"


def run(*command: str | Path, **variables: str) -> None:
    if status := subprocess.call(command, cwd=ROOT, env=os.environ | variables):
        sys.exit(status)


def installed(prefix: Path, minor: int, *wanted: str | Path) -> Path:
    """The folder of programs of a new Python that has these packages."""
    conda_python(prefix, f"3.{minor}")
    run(*UV, "pip", "install", "--python", prefix, "--only-binary", ":all:", *wanted)
    return prefix / "bin"


def try_commands(programs: dict[str, list[str]]) -> None:
    workers = "--numprocesses", str(min(2, len(programs)))
    tests = "-m", "pytest", "-q", *workers, "tests/platforms/test_installed.py"
    run(sys.executable, *tests, SWINEHERD_INSTALLS=json.dumps(programs))


def pythons(scratch: Path, _: list[str]) -> None:
    """The newest Python has the pins in the whole suite, so here it has the newest releases."""
    wheel, pinned = build_wheel(scratch), ["--constraints", PINS.name]
    ways = {f"3.{minor}": (minor, pinned) for minor in range(OLDEST, NEWEST)}
    ways[f"3.{NEWEST}-unpinned"] = NEWEST, []
    try_commands(
        {
            name: [str(installed(scratch / name, minor, wheel, *options) / "swineherd")]
            for name, (minor, options) in ways.items()
        }
    )


def oldest(scratch: Path, tests: list[str]) -> None:
    """Old releases have wheels only for the oldest Python."""
    prefix = scratch / "oldest"
    python = installed(prefix, OLDEST, "--resolution=lowest-direct", "--editable", ".") / "python"
    run(*UV, "pip", "install", "--python", python, *TEST_TOOLS)
    # What old libraries are warned of has been mended in the new ones.
    run(python, "-m", "pytest", "-q", "-o", "filterwarnings=", *(tests or EVERY_LIBRARY))


def windows(scratch: Path, tests: list[str]) -> None:
    folder = scratch / "Мои игры (豚) & co"
    build(scratch / "download.zip")
    shutil.unpack_archive(scratch / "download.zip", folder)
    try:
        start_wine(scratch)
        try_commands({"windows": [*WINE, "cmd", "/c", "call", str(folder / "Play-Windows.bat")]})
        add_packages(folder, *TEST_TOOLS, *(_FOR_ANY_TEST if tests else ()))
        for ours in "scorer", "swineherd", "vision":  # The tests are of the checkout's code.
            shutil.rmtree(folder / PACKAGES / ours)
        # The tests copy folders, which Python does by a function that Wine 8 lacks.
        start_up = f"Z:{ROOT}\nimport _winapi; vars(_winapi).pop('CopyFile2', None)\n"
        (folder / PACKAGES / "checkout.pth").write_text(start_up, "utf-8")
        pytest = folder / "python" / "python.exe", "-m", "pytest", "-q"
        # Under Wine, Python's standard streams can be pipes, but not files.
        piped = 'set -o pipefail; : | "$@" 2>&1 | cat'
        run("bash", "-c", piped, "-", *WINE, *pytest, *(tests or FILES_AND_LOCKS))
    finally:
        subprocess.call(["wineserver", "--kill"])


def start_wine(scratch: Path) -> None:
    """A new Windows 10, without a C++ runtime: Wine's own would hide a download that lacks one."""
    prefix = scratch / "wine"
    os.environ.update(WINEPREFIX=str(prefix), WINEDEBUG="-all", LC_ALL="C.UTF-8")
    prefix.mkdir()
    run("wineserver", "--persistent")
    run(*WINE, "winecfg", "-v", "win10", WINEDLLOVERRIDES="mscoree,mshtml=")
    # Wine 8's WMI crashes `platform`, which does without it if it cannot be loaded.
    os.environ["WINEDLLOVERRIDES"] = "_wmi.pyd="
    for library in _OWN_RUNTIME.split(","):
        key = r"HKCU\Software\Wine\AppDefaults\python.exe\DllOverrides"
        run(*WINE, "reg", "add", key, "/v", library, "/d", "native", "/f")
    # Rust's source of random bytes is missing too. An older function of Windows does the same.
    exports = scratch / "bcryptprimitives.def"
    exports.write_text("EXPORTS ProcessPrng=advapi32.SystemFunction036\n")
    made = prefix / "drive_c/windows/system32/bcryptprimitives.dll"
    run("x86_64-w64-mingw32-ld", "--dll", "--entry=0", "--output", made, exports)


if __name__ == "__main__":
    trial = {"pythons": pythons, "oldest": oldest, "windows": windows}.get("".join(sys.argv[1:2]))
    if trial is None:
        sys.exit(__doc__)
    with TemporaryDirectory() as folder:
        trial(Path(folder), sys.argv[2:])
