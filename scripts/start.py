"""Set Swineherd up in .venv and run it. Needs only Python 3.11 or later.

python scripts/start.py play --demo    any swineherd command
python scripts/start.py test           the test suite, with everything that it needs
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = {"test": "[train,dev]", "train": "[train]"}


def install(extras: str) -> None:
    """Does nothing if this was installed from the same pyproject.toml before."""
    version = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()[:12]
    done = HOME / f"installed-{version}{extras}"
    if done.exists() or (HOME / f"installed-{version}{EXTRAS['test']}").exists():
        return
    print(f"Installing swineherd{extras} in {HOME}; this happens once.", file=sys.stderr)
    try:
        venv.create(HOME, with_pip=True)
    except (OSError, subprocess.CalledProcessError, SystemExit):
        sys.exit(f"Cannot make {HOME}. On Debian or Ubuntu, install python3-venv first.")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("pip could not install Swineherd; its message is above.")
    done.touch()


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Swineherd needs Python 3.11 or later.")
    command, *rest = sys.argv[1:] or ["--help"]
    install(EXTRAS.get(command, ""))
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
