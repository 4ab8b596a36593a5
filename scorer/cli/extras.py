"""Names the extra to install, for a command that needs more than playing does."""

from importlib.util import find_spec

from scorer.teaching.retraining.extra import install_command
from vision.common.errors import SwineherdError


def require(extra: str, purpose: str, *modules: str) -> None:
    """Without importing them. Raises SwineherdError."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise SwineherdError(
            f"{purpose} needs {', '.join(missing)}, which the {extra} extra brings. "
            f"Install it with:\n  {install_command(extra)}"
        )
