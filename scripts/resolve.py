"""Resolves the dependencies, wheels only, for each system and Python. Prints a Markdown table.

python scripts/resolve.py [--why]

Needs uv, which the dev extra brings, and the package index. Nothing is installed, and a
resolution shows only that wheels exist. Exits with 1 where `start.py` believes otherwise.
"""

import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from start import NEWEST, OLDEST, Interpreter

PROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
MINORS = range(OLDEST, NEWEST + 2)


class Target(NamedTuple):
    name: str
    triple: str
    machine: str
    macos: int = 0


TARGETS = (
    Target("Windows", "x86_64-pc-windows-msvc", "win-amd64"),
    Target("Windows on ARM", "aarch64-pc-windows-msvc", "win-arm64"),
    Target("macOS 14, Apple silicon", "aarch64-apple-darwin", "arm64", 14),
    Target("macOS 13, Apple silicon", "aarch64-apple-darwin", "arm64", 13),
    Target("macOS 13, Intel", "x86_64-apple-darwin", "x86_64", 13),
    Target("Linux", "x86_64-manylinux_2_28", "x86_64"),
    Target("Raspberry Pi OS, 64-bit", "aarch64-manylinux_2_36", "aarch64"),
)


def obstacle(target: Target, minor: int, *extras: str) -> str | None:
    """uv's account of why there is no resolution. Exits if uv cannot tell."""
    line = [sys.executable, "-m", "uv", "pip", "compile", str(PROJECT), "--quiet"]
    line += ["--only-binary", ":all:", "--python", sys.executable]
    line += ["--python-platform", target.triple, "--python-version", f"3.{minor}"]
    line += [f"--extra={extra}" for extra in extras]
    macos = {"MACOSX_DEPLOYMENT_TARGET": f"{target.macos}.0"} if target.macos else {}
    done = subprocess.run(line, env=os.environ | macos, capture_output=True, text=True)
    if done.returncode and "No solution found" not in done.stderr:
        sys.exit(done.stderr)
    return " ".join(done.stderr.split()) if done.returncode else None


def row(target: Target, why: bool) -> tuple[list[int], list[int]]:
    """The Pythons that can play, and those that can train too."""
    play, train = [], []
    for minor in MINORS:
        if (cause := obstacle(target, minor)) is None:
            play.append(minor)
            if (cause := obstacle(target, minor, "train")) is None:
                train.append(minor)
        if cause and why:
            print(f"{target.name}, 3.{minor}: {cause}", file=sys.stderr)
    return play, train


def span(minors: list[int]) -> str:
    if len(minors) > 1 and minors == list(range(minors[0], minors[-1] + 1)):
        return f"3.{minors[0]}–3.{minors[-1]}"
    return ", ".join(f"3.{minor}" for minor in minors) or "none"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--why", action="store_true", help="say which wheels are missing")
    why, status = parser.parse_args().why, 0
    print("| system | Python to play | to train |\n|---|---|---|")
    with ThreadPoolExecutor(4) as pool:
        rows = pool.map(lambda target: row(target, why), TARGETS)
        for target, (play, train) in zip(TARGETS, rows, strict=True):
            print(f"| {target.name} | {span(play)} | {span(train)} |", flush=True)
            believed = list(Interpreter(OLDEST, target.machine, target.macos).minors)
            if play != believed:
                print(f"start.py believes {span(believed)} for {target.name}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
