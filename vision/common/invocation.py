"""How this user starts Swineherd, for messages that name a command."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path


def _typed(words: Sequence[str]) -> str:
    """One command line, quoted for this system's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def pip_install(*words: str) -> str:
    """What to type to install something into this very environment."""
    if find_spec("pip"):
        return _typed([sys.executable, "-m", "pip", "install", *words])
    return _typed(["uv", "pip", "install", "--python", sys.executable, *words])  # uv made it.


def _shortest(program: str) -> str:
    """Its bare name, if that is what the PATH finds."""
    name = Path(program).name.removesuffix(".exe")
    found = shutil.which(name)
    return name if found and Path(found).parent == Path(program).parent else program


def _program() -> str:
    if given := os.environ.get("SWINEHERD_COMMAND"):  # By a launcher.
        return given
    if {("-m", "swineherd"), ("-m", "scorer")} & set(pairwise(sys.orig_argv)):
        return _typed([_shortest(sys.executable), "-m", "swineherd"])
    if sys.argv and Path(sys.argv[0]).stem == "swineherd":
        return _typed([_shortest(sys.argv[0])])
    return "swineherd"


PROGRAM = _program()
"""What stands for `swineherd` in a command that works as typed."""
