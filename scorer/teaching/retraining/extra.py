"""Whether an extra is installed, found out without importing it."""

from importlib.util import find_spec
from pathlib import Path

from vision.common.errors import SwineherdError
from vision.common.invocation import pip_install

_MODULES = ("torch", "ultralytics", "numba", "mujoco", "scipy", "skimage")


def missing_extra() -> str | None:
    """A message with the command that installs it into this very environment, if need be."""
    if all(map(_present, _MODULES)):
        return None
    command = install_command("train")
    return f"training needs the train extra, which brings PyTorch. Install it with:\n  {command}"


def require(extra: str, purpose: str, *modules: str) -> None:
    """Without importing them. Raises SwineherdError."""
    if missing := [module for module in modules if not _present(module)]:
        raise SwineherdError(
            f"{purpose} needs {', '.join(missing)}, which the {extra} extra brings. "
            f"Install it with:\n  {install_command(extra)}"
        )


def install_command(extra: str) -> str:
    """What to type to add that extra to this very environment."""
    checkout = Path(__file__).resolve().parents[3]
    if (pins := checkout / "constraints.txt").is_file() and (checkout / "pyproject.toml").is_file():
        return pip_install("-c", str(pins), "-e", f"{checkout}[{extra}]")
    return pip_install(f"swineherd[{extra}]")


def _present(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except (ImportError, ValueError):
        return False
