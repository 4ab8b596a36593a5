"""Runs tests on the oldest releases that pyproject.toml allows, in an environment without PyTorch.

python scripts/try_oldest.py [PYTEST ARGUMENTS]

By default, a few quick tests that between them use every library. Needs uv, which the dev extra
brings, and the oldest supported Python: old releases have no wheels for new ones.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from start import OLDEST

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ("httpx", "hypothesis", "pytest")
QUICK_TESTS = (
    "tests/cameras/test_video_file.py",
    "tests/pictures",
    "tests/platforms/test_doctor.py",
    "tests/web/test_api.py",
    "tests/web/test_hosting.py",
)


def main() -> int:
    if sys.version_info[1] != OLDEST:
        print(f"Skipped: the oldest releases need Python 3.{OLDEST}.", file=sys.stderr)
        return 0
    uv = [sys.executable, "-m", "uv", "--quiet"]
    with tempfile.TemporaryDirectory() as folder:
        python = str(Path(folder, "Scripts/python.exe" if os.name == "nt" else "bin/python"))
        install = [*uv, "pip", "install", "--python", python, "--only-binary", ":all:"]
        for command in (
            [*uv, "venv", "--python", sys.executable, folder],
            [*install, "--resolution", "lowest-direct", "--editable", "."],
            [*install, *TOOLS],
            [python, "-m", "pytest", "-q", *(sys.argv[1:] or QUICK_TESTS)],
        ):
            if status := subprocess.call(command, cwd=ROOT):
                return status
    return 0


if __name__ == "__main__":
    sys.exit(main())
