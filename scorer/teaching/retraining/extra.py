"""Whether an extra is installed, found out without importing it."""

import hashlib
import sys
import sysconfig
from importlib import metadata
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from scorer.storage.home import home
from vision.common.errors import SwineherdError
from vision.common.invocation import pip_install

_MODULES = ("torch", "ultralytics", "numba", "mujoco", "scipy", "skimage")
_CHECKOUT = Path(__file__).resolve().parents[3]


def can_train() -> bool:
    return not _missing(_MODULES)


def require_training() -> None:
    """Raises SwineherdError."""
    require("train", "training", *_MODULES)


def require(extra: str, purpose: str, *modules: str) -> None:
    """Lets this process import them, without doing so. Raises SwineherdError."""
    if missing := _missing(modules):
        raise SwineherdError(
            f"{purpose} needs {', '.join(missing)}, which the {extra} extra brings. Press Train on "
            f"the Teach page, which offers it, or install it with:\n  {install_command(extra)}"
        )
    # Last of all, so that whatever the game runs on comes first.
    sys.path += [place for place in libraries_in(own_folder()) if place not in sys.path]


def install_command(extra: str) -> str:
    """What to type to add that extra to this very environment."""
    if pins := pins_file():
        return pip_install("-c", str(pins), "-e", f"{_CHECKOUT}[{extra}]")
    return pip_install(f"swineherd[{extra}]")


def pins_file() -> Path | None:
    pins = _CHECKOUT / "constraints.txt"
    return pins if pins.is_file() and (_CHECKOUT / "pyproject.toml").is_file() else None


def train_requirements() -> list[str]:
    wanted = (line.partition(";") for line in metadata.requires("swineherd") or ())
    return [name.strip() for name, _, marker in wanted if "train" in marker]


def own_folder() -> Path:
    """Where the Teach page installs the extra. Another Python, or other needs, get another."""
    suits = sys.implementation.cache_tag, sysconfig.get_platform(), train_requirements()
    # numba works with only some versions of NumPy.
    key = hashlib.sha256(repr((suits, metadata.version("numpy"))).encode())
    return home() / "train-extra" / key.hexdigest()[:8]


def libraries_in(prefix: Path) -> list[str]:
    """Systems lay a prefix out in different ways."""
    found = (prefix.glob(f"{'*/' * depth}*-packages") for depth in (1, 2, 3))
    return next(filter(None, (sorted(map(str, places)) for places in found)), [])


def _missing(modules: tuple[str, ...]) -> list[str]:
    absent = [module for module in modules if not _present(module)]
    own = libraries_in(own_folder()) if absent else []
    return [module for module in absent if not PathFinder.find_spec(module, own)]


def _present(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except (ImportError, ValueError):
        return False
