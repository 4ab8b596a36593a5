"""Whether the `train` extra is installed, found out without importing it."""

import os
import shlex
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

_MODULES = ("torch", "ultralytics", "onnx", "numba", "mujoco", "scipy", "skimage", "filelock")


def missing_extra() -> str | None:
    """A message with the command that installs it into this very environment, if need be."""
    if all(map(_present, _MODULES)):
        return None
    command = install_command("train")
    return f"training needs the train extra, which brings PyTorch. Install it with:\n  {command}"


def install_command(extra: str) -> str:
    """What to type to add that extra to this very environment."""
    checkout = Path(__file__).resolve().parents[2]
    editable = ["-e"] if (checkout / "pyproject.toml").is_file() else []
    wanted = f"{checkout if editable else 'swineherd'}[{extra}]"
    if _present("pip"):
        words = [sys.executable, "-m", "pip", "install", *editable]
    else:  # Such an environment was made by uv.
        words = ["uv", "pip", "install", "--python", sys.executable, *editable]
    if os.name == "nt":
        return f'{subprocess.list2cmdline(words)} "{wanted}"'
    return shlex.join([*words, wanted])


def _present(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except (ImportError, ValueError):
        return False
