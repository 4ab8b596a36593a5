"""Swineherd's public API, under the name that it is installed by. `scorer` has the same names.

>>> import swineherd
>>> swineherd.Throw("trotter", "snouter").points
15
"""

from typing import TYPE_CHECKING

import scorer

if TYPE_CHECKING:
    from scorer import *  # noqa: F403
else:
    __all__ = scorer.__all__

    def __getattr__(name: str) -> object:
        if name not in {*__all__, "__version__"}:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(scorer, name)

    def __dir__() -> list[str]:
        return list(__all__)
