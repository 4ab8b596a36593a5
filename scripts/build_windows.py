"""Builds the Windows download: a zip with its own Python, which needs nothing installed.

python scripts/build_windows.py [OUT.zip]

It runs on any system, and needs micromamba, uv (which the dev extra brings) and their indexes.
The Python is conda-forge's, since that comes with Microsoft's C++ runtime.
"""

import json
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from start import NEWEST, PINS, ROOT

VERSION = f"3.{NEWEST}"
UV = (sys.executable, "-m", "uv", "--quiet")
PACKAGES = Path("python", "Lib", "site-packages")
_UNUSED = (
    "**/*.pdb",
    "**/__pycache__",
    "conda-meta",
    "include",
    "libs",
    "Library",
    "Scripts",
    "Tools",
    "tcl*.dll",
    "tk*.dll",
    "DLLs/_tkinter.pyd",
    "DLLs/_test*.pyd",
    "Lib/idlelib",
    "Lib/test",
    "Lib/tkinter",
    "Lib/turtledemo",
    "Lib/site-packages/bin",
    "Lib/site-packages/cv2/data/*.xml",
    "Lib/site-packages/numpy/**/tests",
    # Its paths are also too long for Explorer to unzip.
    "Lib/site-packages/onnx/backend/test",
    # It names a folder of the computer that built the zip.
    "Lib/site-packages/*.dist-info/direct_url.json",
)
_READ_ME = """\
Swineherd, a camera scorer for Pass the Pigs

Double-click Play-Windows to start. The game opens in your browser.
To stop, choose Quit in its menu.

It needs 64-bit Windows 10 or 11, and no network. Your games are kept apart from
this folder, so a newer download finds them.

Swineherd is free software under the AGPL-3.0. Its source is in the folders scorer,
vision and swineherd, in python\\Lib\\site-packages. See licences\\Contents.txt.
"""
_LICENCES = """\
What this download holds, and the folders with the text of each licence.

av, opencv-python and pillow-heif bundle codecs under the LGPL and the GPL. Their
source, and the scripts that built them, are published by these projects:
  https://github.com/PyAV-Org/pyav-ffmpeg
  https://github.com/opencv/opencv-python
  https://github.com/bigcat88/pillow_heif
"""


def build_wheel(folder: Path) -> Path:
    subprocess.run([*UV, "build", "--wheel", "--out-dir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def conda_python(prefix: Path, version: str, *options: str) -> None:
    if not shutil.which("micromamba"):
        sys.exit("This needs micromamba on the PATH, to fetch Python from conda-forge.")
    line = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(prefix), *options]
    channel = ["--override-channels", "--channel", "conda-forge"]
    subprocess.run([*line, *channel, f"python={version}"], check=True)


def add_packages(folder: Path, *wanted: str | Path) -> None:
    """Windows' wheels, at the pinned versions."""
    line = [*UV, "pip", "install", "--python", sys.executable, "--target", str(folder / PACKAGES)]
    line += ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", VERSION]
    line += ["--only-binary", ":all:", "--link-mode", "copy", "--constraints", PINS.name]
    subprocess.run([*line, *wanted], cwd=ROOT, check=True)


def assemble(folder: Path, wheel: Path) -> None:
    python = folder / "python"
    conda_python(python, VERSION, "--platform", "win-64", "--always-copy")
    licences = _pythons_licences(python, folder / "licences")
    # Windows looks for libraries beside the program, and this Python is never activated.
    for library in python.glob("Library/bin/*.dll"):
        library.replace(python / library.name)
    add_packages(folder, wheel, "pip")
    for pattern in _UNUSED:
        for path in list(python.glob(pattern)):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    for package in metadata.distributions(path=[str(folder / PACKAGES)]):
        about = package.metadata
        name = (about.get_all("License-Expression") or about.get_all("License") or [""])[0]
        place = next(file.parent for file in package.files or () if file.name == "METADATA")
        known_as = name if name and len(name) < 80 else "see its folder"
        licences.append(f"{package.name} {package.version} ({known_as}): {PACKAGES / place}")
    contents = "\n".join([_LICENCES, *sorted(licences, key=str.lower), ""])
    shutil.copy(ROOT / "LICENSE", folder / "licences" / "Swineherd.txt")
    for name, text in {
        "licences/Contents.txt": contents,
        "Read me.txt": _READ_ME,
        "Play-Windows.bat": (ROOT / "Play-Windows.bat").read_text("ascii"),
    }.items():
        (folder / name).write_text(text, "utf-8", newline="\r\n")


def _pythons_licences(python: Path, licences: Path) -> list[str]:
    """Copies them from micromamba's cache, and returns a line about each."""
    lines = []
    for record in python.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        name, texts = package["name"], Path(package["extracted_package_dir"], "info", "licenses")
        where = ""
        if texts.is_dir():
            shutil.copytree(texts, licences / name)
            where = f": licences/{name}"
        if package["files"]:
            lines.append(f"{name} {package['version']} ({package['license']}){where}")
    return lines


def build(zipped: Path) -> None:
    with TemporaryDirectory() as scratch:
        # Explorer makes a folder of the zip's name, so the zip holds none of its own.
        folder = Path(scratch, "download")
        assemble(folder, build_wheel(Path(scratch)))
        draft = shutil.make_archive(str(folder), "zip", folder)
        unzipped = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
        zipped.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, zipped)
    print(f"{zipped}: {zipped.stat().st_size / 1e6:.0f} MB, and {unzipped / 1e6:.0f} MB unzipped")


if __name__ == "__main__":
    build(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "dist" / "Swineherd-Windows.zip")
