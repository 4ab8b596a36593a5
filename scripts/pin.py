"""Pins the newest wheels for each system and Python in constraints.txt, which start.py installs.

python scripts/pin.py [--why] [REQUIREMENT...]

A requirement, such as "torch<2.15", holds a library back. Run .ci/run before committing the pins.
It prints the table in docs/reference/platforms.md, and exits with 1 where start.py believes
otherwise. Needs uv, which the dev extra brings, and the package index.
"""

import argparse
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from start import NEWEST, OLDEST, PINS, ROOT, Interpreter

MINORS = range(OLDEST, NEWEST + 1)
HEADING = "# The versions that scripts/start.py installs. Written by: python scripts/pin.py"

_APPLE = "sys_platform == 'darwin' and platform_machine == 'arm64'"
_VENTURA = "'Darwin Kernel Version 22.' {} platform_version"


class Target(NamedTuple):
    name: str
    triple: str
    machine: str
    marker: str
    macos: int = 0


TARGETS = (
    Target("Windows", "x86_64-pc-windows-msvc", "win-amd64",
           "sys_platform == 'win32' and platform_machine != 'ARM64'"),
    Target("Windows on ARM", "aarch64-pc-windows-msvc", "win-arm64",
           "sys_platform == 'win32' and platform_machine == 'ARM64'"),
    Target("macOS 14, Apple silicon", "aarch64-apple-darwin", "arm64",
           f"{_APPLE} and {_VENTURA.format('not in')}", 14),
    Target("macOS 13, Apple silicon", "aarch64-apple-darwin", "arm64",
           f"{_APPLE} and {_VENTURA.format('in')}", 13),
    Target("macOS 13, Intel", "x86_64-apple-darwin", "x86_64",
           "sys_platform == 'darwin' and platform_machine == 'x86_64'", 13),
    Target("Linux", "x86_64-manylinux_2_28", "x86_64",
           "sys_platform == 'linux' and platform_machine == 'x86_64'"),
    Target("Raspberry Pi OS, 64-bit", "aarch64-manylinux_2_36", "aarch64",
           "sys_platform == 'linux' and platform_machine == 'aarch64'"),
)  # fmt: skip


class Resolution(NamedTuple):
    target: Target
    minor: int
    versions: dict[str, str]
    """Empty if playing lacks a wheel."""
    trains: bool


def resolve(
    target: Target, minor: int, held: list[str], why: bool, preferred: dict[str, str]
) -> Resolution:
    """With training and the tests, if they have their wheels. Exits if uv cannot tell."""
    line = [sys.executable, "-m", "uv", "pip", "compile", str(ROOT / "pyproject.toml")]
    line += ["--no-header", "--no-annotate", "--only-binary", ":all:"]
    line += ["--python", sys.executable, "--python-version", f"3.{minor}"]
    line += ["--python-platform", target.triple, "--constraints=held.txt", "--output-file=pins.txt"]
    macos = {"MACOSX_DEPLOYMENT_TARGET": f"{target.macos}.0"} if target.macos else {}
    with TemporaryDirectory() as folder:
        Path(folder, "held.txt").write_text("\n".join(held))
        # uv keeps what its output file already pins, where it can.
        Path(folder, "pins.txt").write_text("\n".join(map("==".join, preferred.items())))
        for extras in ["--all-extras"], []:
            done = subprocess.run(
                line + extras, cwd=folder, env=os.environ | macos, capture_output=True, text=True
            )
            if done.returncode == 0:
                versions = dict(pin.split("==") for pin in done.stdout.split())
                return Resolution(target, minor, versions, trains=bool(extras))
            if "No solution found" not in done.stderr:
                sys.exit(done.stderr)
            if why:
                print(f"{target.name}, 3.{minor}: {' '.join(done.stderr.split())}", file=sys.stderr)
    return Resolution(target, minor, {}, trains=False)


def pins(name: str, resolutions: list[Resolution]) -> Iterator[str]:
    """Of one library, with a marker only for what its version depends on."""
    using = [found for found in resolutions if name in found.versions]
    pairs = {(found.minor, found.versions[name]) for found in using}
    by_python_alone = len(pairs) == len({found.minor for found in using})
    groups: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for found in using:
        system = "" if by_python_alone else found.target.marker
        groups[system][found.versions[name]].add(found.minor)
    for system, versions in groups.items():
        for version, minors in versions.items():
            pythons = " ".join(f"3.{minor}" for minor in sorted(minors))
            markers = [system, f"python_version in '{pythons}'" if len(versions) > 1 else ""]
            yield f"{name}=={version}; {' and '.join(filter(None, markers))}".removesuffix("; ")


def span(minors: list[int]) -> str:
    if len(minors) > 1 and minors == list(range(minors[0], minors[-1] + 1)):
        return f"3.{minors[0]}–3.{minors[-1]}"
    return ", ".join(f"3.{minor}" for minor in minors) or "none"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("held", nargs="*", metavar="REQUIREMENT")
    parser.add_argument("--why", action="store_true", help="say which wheels are missing")
    asked, status = parser.parse_args(), 0
    cases = [(target, minor) for target in TARGETS for minor in MINORS]
    resolving = partial(resolve, held=asked.held, why=asked.why)
    # The whole suite runs on Linux, so the others get its versions wherever those have wheels.
    linux = next(target for target in TARGETS if target.name == "Linux")
    tested = resolving(linux, NEWEST, preferred={}).versions
    with ThreadPoolExecutor(4) as pool:
        resolutions = list(pool.map(lambda case: resolving(*case, preferred=tested), cases))
    names = sorted({name for found in resolutions for name in found.versions})
    heading = " ".join([HEADING, *(f'"{held}"' for held in asked.held)])
    lines = [heading, *(pin for name in names for pin in pins(name, resolutions)), ""]
    PINS.write_text("\n".join(lines), "utf-8", newline="\n")

    print("| system | Python to play | to train |\n|---|---|---|")
    for target in TARGETS:
        play = [found.minor for found in resolutions if found.target == target and found.versions]
        train = [found.minor for found in resolutions if found.target == target and found.trains]
        print(f"| {target.name} | {span(play)} | {span(train)} |")
        believed = list(Interpreter(OLDEST, target.machine, target.macos).minors)
        if play != believed:
            print(f"start.py believes {span(believed)} for {target.name}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
